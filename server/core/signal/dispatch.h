/* Runs one phase of an action through the scripts that listen to it. docs/signals.md gives the rules. */
#pragma once

#include "core/script/vm_state.h"
#include "core/signal/plan.h"

/* One execution of a verb.
 *
 * A participant mask has bit i for the verb's role i, and bit MAX_ROLE_COUNT for the actor. */
typedef struct {
    Verb *verb;
    Object *actor;
    Object *room;
    Object *far_room; /* the room behind the exit that the action is about, or the room of a far role */
    CallContext context;
    const size_t *actor_output_length; /* grows when the actor gets output; nullptr if the actor has no session */
    /* Destroyed participants whose hooks still run, such as food after its last bite. */
    uint32_t destroyed_by_effect_mask;
    uint32_t destroyed_early_mask; /* participants that a script destroyed before the action had succeeded */
    Args args;
} Action;

/* Returns the participant mask of the destroyed participants of `action`. */
uint32_t action_get_destroyed_mask(const Action *action, const World *world);

/* The script that cancelled a phase. */
typedef struct {
    Name script_property; /* NAME_NONE if the phase was not cancelled */
    Object *object;       /* the object on which the script ran */
    SharedString *reason; /* may be nullptr; the caller releases it */
    bool has_failed;      /* the script failed, instead of returning false */
    bool has_output;      /* the script sent output to the actor */
} Cancellation;

/* A dispatch step that is queued to run. The fields after `step` are set only for a witness. */
typedef struct {
    DispatchStep step;
    int distance; /* of `room`, for TARGET_DISTANT_WITNESSES; otherwise 0 */
    Object *witness;
    Object *room;     /* where `witness` was when it was queued */
    const Hook *hook; /* if set, the witness's only script for `hook_name`; valid until any script is edited */
    Name hook_name;   /* the one of the step's hooks that `witness` listens to */
} QueuedStep;

typedef struct {
    Vm *vm;
    Array(QueuedStep) queued_steps; /* a stack of queues, because a script may start an action of its own */
} Dispatcher;

/* Returns whether any script could run in `phase` of `verb`. */
static inline bool dispatch_has_phase_listeners(const Dispatcher *dispatcher, Verb *verb, Phase phase) {
    return plan_get_steps(verb, dispatcher->vm->world, phase)->count;
}

/* Runs the scripts of `phase`, and returns the cancellation, if any. The post phase never returns one. */
Cancellation dispatch_phase(Dispatcher *dispatcher, Action *action, Phase phase);

/* Returns whether a participant has a `show` script for `action`. */
bool dispatch_has_show_scripts(const Dispatcher *dispatcher, Action *action);

/* Runs the `show` scripts, and returns the text that `viewer` reads in place of `text`. The caller releases it. Call
 * dispatch_has_show_scripts first, which updates the verb's plan. */
[[nodiscard]] SharedString *dispatch_run_show_scripts(Dispatcher *dispatcher, Action *action, const Object *viewer,
                                                      Slice text);

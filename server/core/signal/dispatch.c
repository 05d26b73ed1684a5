#include "core/signal/dispatch.h"

#include "core/script/vm.h"
#include "core/world/exits.h"
#include "core/world/hooks.h"

constexpr uint32_t ACTOR_MASK = 1U << MAX_ROLE_COUNT;
constexpr int MAX_SHOW_TARGET_COUNT = MAX_ROLE_COUNT + 2; /* the roles, the actor and the room */

/* The state of the dispatch of one phase. */
typedef struct {
    Dispatcher *dispatcher;
    World *world;
    Action *action;
    Phase phase;
    bool is_showing;         /* `show` scripts are running */
    bool is_stopped;         /* a script has refused the action, or a post script has stopped the current signal */
    bool is_evoke_signal;    /* the current step is for the signal `evoke`; set only for a secret verb */
    bool is_non_participant; /* the current object is a witness, the room, or the holder of a part */
    Cancellation cancellation;
    Call call;                                          /* reused for each script */
    uint64_t script_edit_count;                         /* the world's count when the witnesses were queued */
    uint32_t participant_count;                         /* 0 until `participants` is filled in */
    const Object *participants[2 * MAX_ROLE_COUNT + 1]; /* must be last: init_context does not clear it */
} DispatchContext;

static void init_context(DispatchContext *context, Dispatcher *dispatcher, Action *action, Phase phase) {
    memset(context, 0, offsetof(DispatchContext, participants));
    context->dispatcher = dispatcher;
    context->world = dispatcher->vm->world;
    context->script_edit_count = context->world->script_edit_count;
    context->action = action;
    context->phase = phase;
    context->call.signature = CALL_SIGNAL;
    context->call.actor = action->actor;
    context->call.args = &action->args;
    context->call.can_write_args = phase == PHASE_PRE;
    context->call.context = action->context;
}

/* Returns the index of the first entry of `hooks` for `hook_name`, or `hooks->count` if there is none. */
static uint32_t find_first_script(const Hooks *hooks, Name hook_name) {
    /* The search starts at the end, because a world's own hook names are interned after the built-in names, and so
     * sort after them. */
    uint32_t index = hooks->count;
    while (index && hooks->items[index - 1].hook_name >= hook_name) index--;
    return index < hooks->count && hooks->items[index].hook_name == hook_name ? index : hooks->count;
}

static bool has_hook(World *world, Object *object, Name hook_name) {
    const Hooks *hooks = world_get_hooks(world, object);
    return find_first_script(hooks, hook_name) < hooks->count;
}

/* Applies the `result` of a script: replaces the shown text, or stops the phase and records the cancellation. */
static void apply_result(DispatchContext *context, const Call *call, bool is_witness, CallResult result,
                         size_t previous_output_length) {
    const Action *action = context->action;
    if (context->is_showing) {
        if (result.status == CALL_PASSED && result.text)
            args_set_undoable(call->args, &context->world->undo, NAME_text,
                              value_from_shared_string(shared_string_retain(result.text)));
        return;
    }
    bool can_refuse = context->phase < PHASE_DESC;
    bool should_stop = result.status == CALL_REFUSED || (result.status == CALL_FAILED && can_refuse && !is_witness);
    if (!should_stop || context->cancellation.script_property || (can_refuse && action->verb->is_personal)) return;
    context->is_stopped = context->phase != PHASE_DESC;
    if (context->phase == PHASE_POST) return;
    bool has_output = action->actor_output_length && *action->actor_output_length > previous_output_length;
    context->cancellation = (Cancellation){.script_property = call->property,
                                           .object = call->self,
                                           .reason = shared_string_retain(result.text),
                                           .has_failed = result.status == CALL_FAILED,
                                           .has_output = has_output};
}

static inline void run_script(DispatchContext *context, Object *object, const Hook *hook, bool is_witness) {
    const Action *action = context->action;
    Vm *vm = context->dispatcher->vm;
    Call *call = &context->call;
    call->script = hook->script;
    call->property = hook->property_name;
    call->self = object;
    call->context.is_witness = action->context.is_witness || is_witness;
    if (G_UNLIKELY(hook->script->is_alias)) {
        call->script = vm_resolve_script(vm, object, &call->property);
        if (!call->script) return;
    }
    size_t output_length = action->actor_output_length ? *action->actor_output_length : 0;
    CallResult result = vm_call(vm, call);
    if (G_LIKELY(result.status == CALL_PASSED && !result.text)) return;
    apply_result(context, call, is_witness, result, output_length);
    shared_string_release(result.text);
}

/* Returns whether `hook` is a script that a zone has placed on the player `object`. */
static bool is_placed_on_player(const Object *object, const Hook *hook) {
    return object->flags & OBJECT_PLAYER && hook->script->zone && !hook->script->is_trusted &&
           object_get_own_property(object, hook->property_name);
}

/* Runs `hook`. If it may not read the text of a secret verb, `args.evoke` is removed meanwhile, any value that the
 * script puts in its place is discarded, and the script does not run for `evoke` or `show`. */
static void run_script_with_privacy(DispatchContext *context, Object *object, const Hook *hook, bool is_witness) {
    if (!context->action->verb->is_secret || !(context->is_non_participant || is_placed_on_player(object, hook))) {
        run_script(context, object, hook, is_witness);
        return;
    }
    if (context->is_evoke_signal || context->is_showing) return;
    Args *args = &context->action->args;
    Value secret = value_retain(args_get(args, NAME_evoke));
    args_set(args, NAME_evoke, NIL);
    context->call.has_fixed_roles = true;
    run_script(context, object, hook, is_witness);
    context->call.has_fixed_roles = false;
    args_set(args, NAME_evoke, secret);
}

/* Runs each script of `object` on `hook_name`, in order of property name. A script may change its object's scripts,
 * so the next one is looked up again each time. */
static void run_tagged_scripts(DispatchContext *context, Object *object, Name hook_name, bool is_witness) {
    World *world = context->world;
    bool did_exist = object_exists(object);
    for (Name last_property = NAME_NONE; !context->is_stopped && did_exist == object_exists(object);) {
        const Hooks *hooks = world_get_hooks(world, object);
        const Hook *hook = hooks->items + find_first_script(hooks, hook_name), *end = hooks->items + hooks->count;
        while (last_property && hook < end && hook->hook_name == hook_name &&
               slice_compare(world_get_name_string(world, hook->property_name),
                             world_get_name_string(world, last_property)) <= 0)
            hook++;
        if (hook == end || hook->hook_name != hook_name) return;
        last_property = hook->property_name;
        run_script_with_privacy(context, object, hook, is_witness);
    }
}

static void run_hook(DispatchContext *context, Object *object, Name hook_name, bool is_witness) {
    const Hooks *hooks = world_get_hooks(context->world, object);
    uint32_t index = find_first_script(hooks, hook_name);
    if (index == hooks->count || context->is_stopped) return;
    if (index + 1 < hooks->count && hooks->items[index + 1].hook_name == hook_name)
        run_tagged_scripts(context, object, hook_name, is_witness);
    else
        run_script_with_privacy(context, object, &hooks->items[index], is_witness);
}

/* Lists the objects that are not witnesses: the actor, each object in a role, and the holder of each part in a role. */
static void list_participants(DispatchContext *context) {
    const Action *action = context->action;
    context->participant_count = 0;
    context->participants[context->participant_count++] = action->actor;
    array_each (role, &action->verb->roles) {
        const Object *object = args_get_object(&action->args, context->world, role->name);
        if (object) context->participants[context->participant_count++] = object;
        if (object && object->flags & OBJECT_PART)
            context->participants[context->participant_count++] = object->location;
    }
}

static inline bool is_participant(DispatchContext *context, const Object *object) {
    /* The roles can change only in the pre phase. */
    if (!context->participant_count || context->phase == PHASE_PRE) list_participants(context);
    for (uint32_t i = 0; i < context->participant_count; i++)
        if (context->participants[i] == object) return true;
    return false;
}

/* Returns the object in the role `name`. Returns nullptr if the role is empty, or if its object is destroyed and is
 * not in `destroyed_by_effect_mask`. */
static Object *get_role_object(const DispatchContext *context, Name name) {
    const Action *action = context->action;
    Object *object = args_get_object(&action->args, context->world, name);
    if (!object || object_exists(object)) return object;
    ptrdiff_t role_index = verb_find_role(action->verb, name) - action->verb->roles.items;
    return action->destroyed_by_effect_mask & 1U << role_index ? object : nullptr;
}

uint32_t action_get_destroyed_mask(const Action *action, const World *world) {
    /* Every participant existed when the action began, and no destroyed object is freed before the chain ends. */
    if (!world->pending_free_ids.count) return 0;
    uint32_t mask = object_exists(action->actor) ? 0 : ACTOR_MASK;
    for (uint32_t i = 0; i < action->verb->roles.count; i++) {
        const Object *object = args_get_object(&action->args, world, action->verb->roles.items[i].name);
        if (object && !object_exists(object)) mask |= 1U << i;
    }
    return mask;
}

static Object *get_actor(const Action *action) {
    return object_exists(action->actor) || action->destroyed_by_effect_mask & ACTOR_MASK ? action->actor : nullptr;
}

static void run_step(DispatchContext *context, Object *object, const DispatchStep *step) {
    bool did_exist = object_exists(object);
    for (int i = 0; object && i < 2 && step->hooks[i] && did_exist == object_exists(object); i++)
        run_hook(context, object, step->hooks[i], false);
}

/* Runs `witness_hook` on `object`, or the hooks of `step` if `witness_hook` is NAME_NONE. */
static void run_non_participant(DispatchContext *context, Object *object, const DispatchStep *step, Name witness_hook) {
    context->is_non_participant = true;
    if (witness_hook)
        run_hook(context, object, witness_hook, true);
    else
        run_step(context, object, step);
    context->is_non_participant = false;
}

/* If the role's object is a part with neither hook, its holder's hooks run instead, with the part in `args.detail`. */
static void run_role_step(DispatchContext *context, const DispatchStep *step) {
    World *world = context->world;
    Object *object = get_role_object(context, step->role);
    if (!object || !(object->flags & OBJECT_PART) || !object->location || has_hook(world, object, step->hooks[0]) ||
        has_hook(world, object, step->hooks[1])) {
        run_step(context, object, step);
        return;
    }
    args_set(&context->action->args, NAME_detail, value_from_object(object));
    run_non_participant(context, object->location, step, NAME_NONE);
    args_set(&context->action->args, NAME_detail, NIL);
}

static Object *get_room(const Action *action) { return object_exists(action->room) ? action->room : nullptr; }

static void run_step_for_target(DispatchContext *context, QueuedStep queued) {
    const DispatchStep *step = &queued.step;
    Args *args = &context->action->args;
    const Verb *verb = context->action->verb;
    context->is_evoke_signal = verb->is_secret && verb->signals.items[step->signal_index] == NAME_evoke;
    if (queued.witness) {
        if (queued.distance) args_set(args, NAME_distance, value_from_integer(queued.distance));
        run_non_participant(context, queued.witness, step, queued.hook_name);
        if (queued.distance) args_set(args, NAME_distance, NIL);
    } else if (step->target == TARGET_ROLE) {
        run_role_step(context, step);
    } else if (step->target == TARGET_ROOM) {
        run_non_participant(context, get_room(context->action), step, NAME_NONE);
    } else {
        run_step(context, get_actor(context->action), step);
    }
}

static inline void run_queued_step(DispatchContext *context, const QueuedStep *queued) {
    if (queued->witness && (queued->witness->location != queued->room || is_participant(context, queued->witness)))
        return;
    if (queued->hook && context->script_edit_count == context->world->script_edit_count)
        run_script(context, queued->witness, queued->hook, true);
    else
        run_step_for_target(context, *queued);
}

/* Queues the listeners in `room` to the two hooks of `step`, merged in order of arrival in the room. */
static void queue_listeners(DispatchContext *context, const DispatchStep *step, Object *room, int distance) {
    if (!object_exists(room)) return;
    /* Whether the scripts can get `args` as it is, with no distance to add and no secret to remove. */
    bool has_unchanged_args = !distance && !context->action->verb->is_secret;
    uint32_t remaining_counts[2] = {};
    const Listener *next[2] = {world_get_listeners(context->world, room, step->hooks[0], &remaining_counts[0])};
    next[1] =
        step->hooks[1] ? world_get_listeners(context->world, room, step->hooks[1], &remaining_counts[1]) : next[0];
    while (remaining_counts[0] || remaining_counts[1]) {
        int i = !remaining_counts[0] || (remaining_counts[1] && next[1]->object->arrival < next[0]->object->arrival);
        const Hook *hook = has_unchanged_args && next[i]->has_single_script ? next[i]->first_hook : nullptr;
        array_push(&context->dispatcher->queued_steps, (QueuedStep){.step = *step,
                                                                    .distance = distance,
                                                                    .witness = next[i]->object,
                                                                    .room = room,
                                                                    .hook = hook,
                                                                    .hook_name = next[i]->hook_name});
        next[i]++;
        remaining_counts[i]--;
    }
}

static void queue_witnesses(DispatchContext *context, const DispatchStep *step) {
    const Action *action = context->action;
    if (step->target == TARGET_WITNESSES) queue_listeners(context, step, action->room, 0);
    if (step->target == TARGET_FAR_WITNESSES && action->far_room != action->room)
        queue_listeners(context, step, action->far_room, 0);
    if (step->target != TARGET_DISTANT_WITNESSES) return;
    ReachableRooms rooms = room_find_reachable_rooms(context->world, action->room, action->verb->audible_room_count);
    array_each (reachable, &rooms) queue_listeners(context, step, reachable->room, reachable->distance);
    array_free(&rooms);
}

/* `evoke` is raised only if the action has text. */
static bool is_signal_raised(const Action *action, const DispatchStep *step) {
    return action->verb->signals.items[step->signal_index] != NAME_evoke ||
           args_get(&action->args, NAME_evoke).type != VALUE_NIL;
}

Cancellation dispatch_phase(Dispatcher *dispatcher, Action *action, Phase phase) {
    DispatchContext context;
    init_context(&context, dispatcher, action, phase);
    /* Each participant that existed when the action succeeded gets the post phase, even if a later action has
     * destroyed it. */
    if (phase == PHASE_POST)
        action->destroyed_by_effect_mask =
            action_get_destroyed_mask(action, context.world) & ~action->destroyed_early_mask;
    uint32_t queue_start = dispatcher->queued_steps.count;
    array_each (step, plan_get_steps(action->verb, context.world, phase)) {
        if (!is_signal_raised(action, step)) continue;
        if (step->target >= TARGET_WITNESSES)
            queue_witnesses(&context, step);
        else
            array_push(&dispatcher->queued_steps, (QueuedStep){.step = *step});
    }
    for (uint32_t index = queue_start, signal_index = 0, end = dispatcher->queued_steps.count; index < end; index++) {
        const QueuedStep *queued = &dispatcher->queued_steps.items[index];
        if (queued->step.signal_index != signal_index && phase == PHASE_POST) context.is_stopped = false;
        signal_index = queued->step.signal_index;
        if (!context.is_stopped) run_queued_step(&context, queued);
    }
    dispatcher->queued_steps.count = queue_start;
    return context.cancellation;
}

/* Appends `object` to the `count` `targets`, unless it is nullptr or a duplicate. Returns the new count. */
static uint32_t add_show_target(Object **targets, uint32_t count, Object *object) {
    if (!object) return count;
    for (uint32_t i = 0; i < count; i++)
        if (targets[i] == object) return count;
    targets[count] = object;
    return count + 1;
}

/* The room's `show` scripts do not apply to a secret verb, nor to a private view of another object. Otherwise the
 * room's `show:look` would replace the description of everything in the room. */
static bool is_room_show_target(const DispatchContext *context) {
    const Verb *verb = context->action->verb;
    bool is_private_view = verb->others_message.type == VALUE_NIL && verb->roles.count &&
                           args_get_object(&context->action->args, context->world, verb->roles.items[0].name);
    return !is_private_view && !verb->is_secret;
}

/* Lists the objects whose `show` scripts apply: the actor, each role and the room, once each. Returns their count. */
static uint32_t list_show_targets(const DispatchContext *context, Object *targets[MAX_SHOW_TARGET_COUNT]) {
    const Action *action = context->action;
    uint32_t count = add_show_target(targets, 0, get_actor(action));
    array_each (role, &action->verb->roles)
        count = add_show_target(targets, count, get_role_object(context, role->name));
    return is_room_show_target(context) ? add_show_target(targets, count, get_room(action)) : count;
}

bool dispatch_has_show_scripts(const Dispatcher *dispatcher, Action *action) {
    plan_refresh(action->verb, dispatcher->vm->world);
    if (!action->verb->show_steps.count) return false;
    DispatchContext context = {.world = dispatcher->vm->world, .action = action};
    Object *targets[MAX_SHOW_TARGET_COUNT];
    array_each (step, &action->verb->show_steps)
        for (uint32_t i = list_show_targets(&context, targets); i && is_signal_raised(action, step); i--)
            if (has_hook(context.world, targets[i - 1], step->hooks[0])) return true;
    return false;
}

SharedString *dispatch_run_show_scripts(Dispatcher *dispatcher, Action *action, const Object *viewer, Slice text) {
    DispatchContext context;
    init_context(&context, dispatcher, action, PHASE_DESC);
    context.is_showing = true;
    Object *targets[MAX_SHOW_TARGET_COUNT];
    uint32_t target_count = list_show_targets(&context, targets);
    args_set(&action->args, NAME_viewer, value_from_object(viewer));
    args_set(&action->args, NAME_text, value_new_text(text));
    for (uint32_t index = 0; index < action->verb->show_steps.count; index++) {
        DispatchStep step = action->verb->show_steps.items[index];
        for (uint32_t i = 0; i < target_count && is_signal_raised(action, &step); i++)
            run_hook(&context, targets[i], step.hooks[0], false);
    }
    SharedString *shown_text = shared_string_new(value_as_slice(args_get(&action->args, NAME_text)));
    args_set(&action->args, NAME_viewer, NIL);
    args_set(&action->args, NAME_text, NIL);
    return shown_text;
}

/* Fires wires. A wire acts with the authority of its source's zone, whoever caused it to fire. A chain must be
 * running. */
#pragma once

#include "game/session/game_state.h"

/* The arguments of an output that fires. */
typedef struct {
    Object *activator;         /* may be nullptr */
    bool is_activator_granted; /* the script that fired the output could change the activator, so the wires can too */
    Value value;               /* borrowed; the parameter of each wire that has none of its own */
    CallContext call_context;
} OutputEvent;

/* Fires the wires of `source` on the lowercase `output`. The wires with no delay are delivered before this returns. */
void wire_dispatch_fire_output(Game *game, Object *source, Slice output, const OutputEvent *event);

/* Defers the firing of the wires that have the successful `action` as an output, on any object with a role in it. */
void wire_dispatch_queue_action(Game *game, Action *action);

/* Handles a due TIMER_WIRE of `source`. `data` is the timer's data. */
void wire_dispatch_deliver_delayed(Game *game, Object *source, const Table *data);

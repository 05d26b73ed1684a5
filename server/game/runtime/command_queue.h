/* An object's command queue: a sequence of steps, each a pause, a tween or a command. The queue is a property that
 * one timer advances, so it is saved, rolled back and charged like other state. Each `zone` parameter is the zone
 * whose quotas are charged. */
#pragma once

#include "core/world/engine_names.h"
#include "core/world/table.h"
#include "game/session/game_state.h"

static inline uint32_t command_queue_get_length(const Object *object) {
    return table_get_count(object_get_own_table(object, ENGINE_queue));
}

/* Appends a step of length `duration`. If `is_tween`, the following calls of command_queue_set_property take effect
 * gradually over that step. */
void command_queue_add_pause(Game *game, Object *object, Milliseconds duration, bool is_tween, Zone zone);

/* Appends `command`. If no earlier step delays it, it runs at the end of the running chain. */
void command_queue_add_command(Game *game, Object *object, Name command, Zone zone);

/* Sets `property` to `number`: gradually if the last step is a tween, and otherwise when the queue reaches this
 * step. */
void command_queue_set_property(Game *game, Object *object, Name property, Value number, Zone zone);

/* Empties the queue without running its commands. If `should_finish_tweens`, each tweened property gets its final
 * value. */
void command_queue_clear(Game *game, Object *object, bool should_finish_tweens, Zone zone);

/* Runs the steps that are due. A chain must be running. */
void command_queue_advance(Game *game, Object *object, Zone zone, CallContext call_context);

#include "game/runtime/input_state.h"

#include "core/world/property.h"

void input_state_set(Game *game, Object *being, InputStateField field, Value value) {
    if (object_exists(being) && !value_equals(input_state_get(being, field), value))
        world_set_property_entry(game->world, being, ENGINE_input, value_from_integer(field), value, being->zone);
    else
        value_release(value);
}

void input_state_schedule_frame(Game *game, Object *being, Milliseconds due) {
    Timer *old_timer = timer_queue_find_owned(game->timers, being->id, TIMER_INPUT_FRAME);
    if (!object_exists(being) || (old_timer && old_timer->due <= due)) return;
    if (old_timer) timer_queue_remove(game->timers, old_timer);
    timer_queue_add(game->timers,
                    (Timer){.kind = TIMER_INPUT_FRAME, .due = due, .zone = being->zone, .self = being->id});
}

void input_state_read_map(const Game *game, const Object *being, InputMap *map) {
    PressedInputs pressed_inputs = {};
    pressed_inputs_add_table(&pressed_inputs, &game->catalog->inputs,
                             input_state_get_table(being, INPUT_STATE_PRESSED));
    input_map_resolve(map, &game->catalog->inputs, &pressed_inputs, facing_get_bearing(being));
}

void input_state_clear_history(Game *game, Object *being) { input_state_set(game, being, INPUT_STATE_HISTORY, NIL); }

void input_state_reset(Game *game, Object *being) {
    if (object_get_own_property(being, ENGINE_input))
        world_set_property(game->world, being, ENGINE_input, NIL, being->zone);
}

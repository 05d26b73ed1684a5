#include "game/controller/input_source.h"

#include <assert.h>

#include "core/input/input_map.h"
#include "core/signal/hook_name.h"
#include "core/world/property.h"
#include "game/runtime/command_invocation.h"
#include "game/runtime/input_state.h"

void input_source_set_controller(Game *game, Object *being, Value controller) {
    static const InputStateField RESET_FIELDS[] = {INPUT_STATE_INJECTED, INPUT_STATE_QUEUED_TAPS,
                                                   INPUT_STATE_PLAYBACK_PRESSED, INPUT_STATE_PLAYBACK_COUNT};
    assert(controller.type == VALUE_NIL || controller.type == VALUE_BOOLEAN || controller.type == VALUE_OBJECT ||
           controller.type == VALUE_TABLE);
    for (size_t i = 0; i < G_N_ELEMENTS(RESET_FIELDS); i++) input_state_set(game, being, RESET_FIELDS[i], NIL);
    Object *player = world_resolve_object(game->world, controller);
    if (player) input_state_set(game, player, INPUT_STATE_CONTROLLED_BEING, value_from_object(being));
    input_state_set(game, being, INPUT_STATE_PLAYBACK_START,
                    controller.type == VALUE_TABLE ? value_from_integer(game->now) : NIL);
    if (controller.type == VALUE_TABLE || input_state_get(being, INPUT_STATE_PRESSED).type != VALUE_NIL)
        input_state_schedule_next_frame(game, being);
    input_state_set(game, being, INPUT_STATE_CONTROLLER, controller);
}

/* Returns the other being that `player` controls, or nullptr. The control applies only while both are in the same
 * room, where the player can see what the being does. */
static Object *get_other_controlled_being(const Game *game, Object *player) {
    Object *being = world_resolve_object(game->world, input_state_get(player, INPUT_STATE_CONTROLLED_BEING));
    if (!object_exists(being)) return nullptr;
    bool is_controller = value_equals(input_state_get(being, INPUT_STATE_CONTROLLER), value_from_object(player));
    return is_controller && object_get_room(being) == object_get_room(player) ? being : nullptr;
}

Object *input_source_get_controlled_being(const Game *game, const Session *session) {
    Object *character = session->character;
    if (G_LIKELY(!object_get_own_property(character, ENGINE_input))) return character;
    Value controller = input_state_get(character, INPUT_STATE_CONTROLLER);
    Object *player = world_resolve_object(game->world, controller);
    bool has_other_controller =
        player ? get_other_controlled_being(game, player) == character : controller.type != VALUE_NIL;
    if (has_other_controller) return nullptr;
    Object *other_being = get_other_controlled_being(game, character);
    return other_being ? other_being : character;
}

Session *input_source_get_controlling_session(const Game *game, const Object *being) {
    Session *other_session =
        session_find_by_character(world_resolve_object(game->world, input_state_get(being, INPUT_STATE_CONTROLLER)));
    if (other_session && input_source_get_controlled_being(game, other_session) == being) return other_session;
    Session *own_session = session_find_by_character(being);
    return own_session && input_source_get_controlled_being(game, own_session) == being ? own_session : nullptr;
}

void input_source_record_frame(Game *game, Object *being, Value pressed_inputs) {
    Table *recording = value_as_table(input_state_get(being, INPUT_STATE_RECORDING));
    if (!recording || table_get_count(recording) >= MAX_RECORDED_FRAME_COUNT) return;
    Milliseconds elapsed = game->now - value_as_integer(input_state_get(being, INPUT_STATE_RECORDING_START));
    Table *frame = table_new();
    table_set_by_text(frame, SLICE("at"), value_from_float((double)elapsed / 1000));
    table_set_by_text(frame, SLICE("facing"), value_new_text(bearing_get_name(facing_get_bearing(being))));
    table_set_by_text(frame, SLICE("pressed"),
                      pressed_inputs.type != VALUE_NIL ? value_copy(pressed_inputs) : value_from_table(table_new()));
    world_set_table_entry(game->world, recording, value_from_integer(table_get_count(recording) + 1),
                          value_from_table(frame), being->zone);
}

/* Returns the next frame of the recording that controls `being`, and sets `due` to its game time. Returns nullptr at
 * the end of the recording, or if no recording controls `being`. */
static const Table *get_next_recorded_frame(const Object *being, Milliseconds *due) {
    int played_count = (int)value_as_integer(input_state_get(being, INPUT_STATE_PLAYBACK_COUNT));
    const Table *frame = table_get_item_table(input_state_get_table(being, INPUT_STATE_CONTROLLER), played_count + 1);
    Milliseconds time_offset = 0;
    /* obj:hand_to has validated the frames. */
    if (frame) (void)value_to_duration(table_get_field(frame, "at"), &time_offset);
    *due = value_as_integer(input_state_get(being, INPUT_STATE_PLAYBACK_START)) + time_offset;
    return frame;
}

bool input_source_advance_playback(Game *game, Object *being) {
    Milliseconds due;
    const Table *frame = get_next_recorded_frame(being, &due);
    if (!frame || due > game->now || !object_exists(being)) return false;
    PressedInputs pressed_inputs = {};
    pressed_inputs_add_table(&pressed_inputs, &game->catalog->inputs,
                             value_as_table(table_get_field(frame, "pressed")));
    /* Directions are rotated by the change in facing, so that a recorded "forward" is still forward. */
    Bearing recorded_facing = bearing_from_direction(value_as_slice(table_get_field(frame, "facing")));
    if (recorded_facing != NO_BEARING)
        pressed_inputs_rotate(&pressed_inputs,
                              (facing_get_bearing(being) - recorded_facing + BEARING_COUNT) % BEARING_COUNT);
    input_state_set(game, being, INPUT_STATE_PLAYBACK_PRESSED,
                    pressed_inputs_to_table(&pressed_inputs, &game->catalog->inputs));
    input_state_set(game, being, INPUT_STATE_PLAYBACK_COUNT,
                    value_from_integer(value_as_integer(input_state_get(being, INPUT_STATE_PLAYBACK_COUNT)) + 1));
    return true;
}

void input_source_schedule_playback(Game *game, Object *being) {
    Milliseconds due;
    if (get_next_recorded_frame(being, &due)) {
        input_state_schedule_frame(game, being, MAX(due, game->now + 1));
    } else if (input_state_get(being, INPUT_STATE_CONTROLLER).type == VALUE_TABLE) {
        input_source_set_controller(game, being, NIL);
        invoke_command(game, being, &(CommandInvocation){.command = game_find_name(game, COMMAND_PREFIX "tapeended")});
    }
}

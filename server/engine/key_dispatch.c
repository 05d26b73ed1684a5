#include "engine/key_dispatch.h"

#include "core/input/input_registry.h"
#include "engine/line_dispatch.h"
#include "game/command/command.h"
#include "game/command/prompt.h"
#include "game/controller/input_frames.h"
#include "game/controller/input_source.h"
#include "game/login/logout.h"
#include "game/runtime/input_state.h"
#include "game/session/event.h"
#include "game/session/key_mode.h"
#include "game/session/key_state.h"
#include "game/session/output.h"

constexpr uint32_t MAX_HELD_KEY_COUNT = 32;
constexpr int PRESS_THRESHOLD = MAX_INPUT_VALUE / 2;

/* Handles Enter, Escape and "?", which ignore their bindings so that key mode can always be left. Returns whether
 * `key` is one of them. */
static bool handle_reserved_key(Game *game, Session *session, Slice key) {
    if (slice_equals_string(key, "enter") || slice_equals_string(key, "kpenter")) {
        session->key_state->is_typing_line = true;
        key_mode_update(game, session);
        output_write_prompt(game, session, SLICE("> "));
    } else if (slice_equals_string(key, "escape") || slice_equals_string(key, "?")) {
        command_run_player_line(game, session, slice_equals_string(key, "?") ? SLICE("bind") : SLICE("keys off"));
    } else {
        return false;
    }
    return true;
}

/* Appends the normalised `binding` to `combination`. Returns whether it names inputs, not commands. */
static bool parse_input_binding(const Game *game, Slice binding, Buffer *combination) {
    input_normalize_sequence(combination, binding);
    return input_registry_is_playable_combination(&game->catalog->inputs, buffer_get_slice(combination));
}

/* Handles a press of `key` that answers a prompt, runs commands or is unbound, and returns true. If `key` is bound
 * to inputs, appends them to `combination` and returns false. */
static bool handle_non_input_key(Game *game, Session *session, Slice key, Buffer *combination) {
    bool is_key_mode = session->key_state->is_client_sending_keys;
    bool is_pager_key = session->prompt && (slice_equals_string(key, "space") || slice_equals_string(key, "enter"));
    if ((is_pager_key && prompt_handle_input(game, session, SLICE(""), true)) ||
        (is_key_mode && handle_reserved_key(game, session, key)) || line_dispatch_answer_with_key(game, session, key))
        return true;
    prompt_close(session);
    g_autoptr(SharedString) binding = shared_string_new(key_state_get_binding(game, session, key));
    if (parse_input_binding(game, shared_string_get_slice(binding), combination)) return false;
    if (binding->length)
        line_dispatch_run_commands(game, session, shared_string_get_slice(binding));
    else if (is_key_mode)
        output_printf(game, session, "(Nothing is bound to %.*s. " KEY_MODE_HINT ")", SLICE_ARGS(key));
    return true;
}

static void handle_tap(Game *game, Session *session, Slice key) {
    g_auto(Buffer) combination = {};
    if (!line_dispatch_try_charge_commands(game, session, 1) || handle_non_input_key(game, session, key, &combination))
        return;
    Object *being = input_source_get_controlled_being(game, session);
    if (being)
        input_frames_run_tap(game, session, being, buffer_get_slice(&combination), true);
    else
        output_write_refusal(game, session->character, "NotInControl");
}

static HeldKey *find_held_key(const KeyInputState *key_state, Slice key) {
    array_each (held_key, &key_state->held_keys)
        if (slice_equals(shared_string_get_slice(held_key->key), key)) return held_key;
    return nullptr;
}

/* Returns the new held key, or nullptr if the press is ignored. Any `value` above 0 presses an input, but a command
 * needs PRESS_THRESHOLD. */
static HeldKey *handle_key_down(Game *game, Session *session, Slice key, int value) {
    KeyInputState *key_state = session->key_state;
    g_auto(Buffer) combination = {};
    if (value < PRESS_THRESHOLD && !parse_input_binding(game, key_state_get_binding(game, session, key), &combination))
        return nullptr;
    if (key_state->held_keys.count >= MAX_HELD_KEY_COUNT || !line_dispatch_try_charge_commands(game, session, 1))
        return nullptr;
    bool is_input = value < PRESS_THRESHOLD || !handle_non_input_key(game, session, key, &combination);
    const Object *being = session_is_playing(session) ? input_source_get_controlled_being(game, session) : nullptr;
    array_push(&key_state->held_keys,
               (HeldKey){.key = shared_string_new(key),
                         .combination = is_input ? shared_string_new(buffer_get_slice(&combination)) : nullptr,
                         .facing = being ? facing_get_bearing(being) : 0});
    return &key_state->held_keys.items[key_state->held_keys.count - 1];
}

static void handle_key_value(Game *game, Session *session, Slice key, int value) {
    HeldKey *held_key = find_held_key(session->key_state, key);
    if (!held_key && value) held_key = handle_key_down(game, session, key, value);
    if (!held_key || !session_is_playing(session)) return;
    held_key->value = value;
    held_key->peak_value = MAX(held_key->peak_value, value);
    Object *being = held_key->combination ? input_source_get_controlled_being(game, session) : nullptr;
    if (being)
        input_state_schedule_next_frame(game, being);
    else if (value < PRESS_THRESHOLD)
        key_state_remove_held_key(session->key_state, (uint32_t)(held_key - session->key_state->held_keys.items));
}

void key_dispatch_handle_key(Game *game, Session *session, Slice key, int64_t value) {
    if (!session_is_playing(session) || !input_is_key_name(key)) return;
    key_state_get_or_create(session);
    if (value == KEY_TAP)
        handle_tap(game, session, key);
    else
        handle_key_value(game, session, key, (int)CLAMP(value, 0, MAX_INPUT_VALUE));
    if (!line_dispatch_finish_first_slice(game, session)) return;
    key_mode_update(game, session);
    if (session->is_quitting) logout_close_session(game, session);
}

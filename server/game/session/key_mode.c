#include "game/session/key_mode.h"

#include <assert.h>

#include "core/text/control_codes.h"
#include "core/world/engine_names.h"
#include "game/session/key_state.h"
#include "game/session/output.h"

void key_mode_update(Game *game, Session *session) {
    assert(session->key_state);
    KeyInputState *key_state = session->key_state;
    bool should_send_keys = session_is_accepting_commands(session) &&
                            value_is_true(key_state_get_setting(session, "key_mode")) && !key_state->is_typing_line;
    if (should_send_keys != key_state->is_client_sending_keys)
        output_write_control_code(game, session,
                                  should_send_keys ? CONTROL_CODE_KEY_MODE_ON : CONTROL_CODE_KEY_MODE_OFF);
    key_state->is_client_sending_keys = should_send_keys;
}

void key_mode_restore(Game *game, Session *session) {
    if (!object_get_own_property(session->account, ENGINE_controls)) return;
    key_state_get_or_create(session);
    if (value_is_true(key_state_get_setting(session, "key_mode")))
        output_write_line(game, session, SLICE("Key mode is on. " KEY_MODE_HINT));
    key_mode_update(game, session);
}

void key_mode_finish_line(Game *game, Session *session) {
    session->key_state->is_typing_line = false;
    key_mode_update(game, session);
}

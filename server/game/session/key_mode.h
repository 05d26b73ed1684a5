/* Key mode, in which a client sends each key at once instead of whole lines. */
#pragma once

#include "game/session/builder_state.h"
#include "game/session/game_state.h"
#include "game/session/session.h"

/* Shown to a player as key mode begins. */
#define KEY_MODE_HINT "? lists the keys, Enter lets you type a line, and Escape ends key mode."

/* Restores the stored key mode of the account, at a login or after a @restart. */
void key_mode_restore(Game *game, Session *session);

/* Call after each line: returns the client to key mode, if that is on. `session` must have a key state. */
void key_mode_finish_line(Game *game, Session *session);

/* Tells the client to start or stop sending keys, if its mode is out of date. `session` must have a key state. */
void key_mode_update(Game *game, Session *session);

/* Returns whether the lines of `session` are commands, not passwords or text for the editor. */
static inline bool session_is_accepting_commands(const Session *session) {
    return session_is_playing(session) && !builder_state_is_editor_open(session);
}

/* Putting a player's character into the world. An offline character has no location; the account stores its last
 * room. */
#pragma once

#include "game/session/game_state.h"

/* Binds `session` to `account` and its character, and makes the session's address a known address of `account`. It
 * raises no signal and moves nothing. */
void login_attach_account(Game *game, Session *session, Object *account);

/* Logs `session` in to `account`. If the account already has a session, closes that one and takes over its
 * character. */
void login_enter_world(Game *game, Session *session, Object *account, bool is_new);

/* The login screen, and the password prompts during play. The driver verifies and hashes passwords, and returns each
 * result as an event. */
#pragma once

#include "game/session/game_state.h"

/* Shows the greeting and the name prompt, or closes `session` if its address is banned. */
void auth_show_login_screen(Game *game, Session *session);

/* Handles the trimmed `line` of a session that is at the name prompt or at a password prompt. */
void auth_handle_line(Game *game, Session *session, Slice line);

/* Handles an EVENT_PASSWORD_RESULT. It is ignored unless `session` is waiting for one. */
void auth_handle_password_result(Game *game, Session *session, bool has_succeeded, const char *hash);

/* Prompts the player of `session` for their current password, and then for a new one. Play resumes afterwards. */
void auth_begin_password_change(Game *game, Session *session);

/* Prompts the admin of `session` for a password for the account `name`, which is created if it does not exist. */
void auth_begin_password_reset(Game *game, Session *session, Slice name);

/* Ending a session, and taking its player's character out of the world. */
#pragma once

#include "game/session/game_state.h"

/* Closes `session` at its client's request, and takes its character, if any, out of the world. The session's next
 * output is its last. */
void logout_close_session(Game *game, Session *session);

/* Closes `session` in the same way when its client has not asked for that, and logs `cause`. */
void logout_force_disconnect(Game *game, Session *session, const char *cause);

/* Raises `linkdie` on each character that a crash or a restart left in the world with no session, and removes it.
 * Called at boot. */
void logout_remove_orphaned_characters(Game *game);

/* The commands that an alias, a key's binding or a speedwalk has expanded to, and that have not run. Each event runs at
 * most one of them, so that the driver can serve other sessions in between. */
#pragma once

#include "game/session/game_state.h"

/* Gives `session`, which must have no pending commands, the non-empty `commands`, each of which ends with a line feed.
 * Takes ownership of the buffer's memory, and leaves it empty. */
void pending_commands_add_list(const Game *game, Session *session, Buffer *commands);

/* Puts the `step_count` moves of the speedwalk `line` before any other pending commands of `session`. Copies `line`. */
void pending_commands_add_speedwalk(const Game *game, Session *session, Slice line, int64_t step_count);

/* Returns whether the next pending command of `session` is a move of a speedwalk. */
bool pending_commands_is_speedwalking(const Session *session);

/* Runs the next move of the speedwalk. If that fails, none of the remaining commands runs. */
void pending_commands_run_move(Game *game, Session *session);

/* Removes and returns the next command of the list. It is valid until the pending commands are freed. */
Slice pending_commands_pop(Session *session);

/* Prevents the remaining commands of `session`, if it has any, from running. */
void pending_commands_cancel(Session *session);

/* Call it before an event runs more of the pending commands of `session`. */
void pending_commands_resume(const Game *game, Session *session);

/* Call it after one of the commands has finished. Frees them if none remains, if the player has stopped playing, or,
 * with a refusal, if the command exhausted its chain's budget. */
void pending_commands_finish_command(Game *game, Session *session);

/* Frees the pending commands of `session`, if it has any. */
void pending_commands_discard(Session *session);

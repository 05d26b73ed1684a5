/* Runs the handler that engine/line_route.h chooses for a session's line, and expands aliases and speedwalks.
 * An event runs one slice of its input, which is one command or one action, and leaves the rest as pending work. */
#pragma once

#include "game/session/game_state.h"

/* Handles `line` as the client sent it, without its line ending. */
void line_dispatch_handle_line(Game *game, Session *session, Slice line);

/* Runs the next slice of the pending work of `session`. Does nothing if it has none. */
void line_dispatch_continue(Game *game, Session *session);

/* Call it after passing a key to a handler that may run a command. Returns whether `session` has no pending work. */
[[nodiscard]] bool line_dispatch_finish_first_slice(Game *game, Session *session);

/* Returns the line that a repeat command repeats, or `repeat_line` itself if there is none. */
Slice line_dispatch_get_repeated_line(const Session *session, Slice repeat_line);

/* Runs the first of `commands`, which semicolons separate as in a key's binding, and leaves the rest pending. */
void line_dispatch_run_commands(Game *game, Session *session, Slice commands);

/* Offers `key` to the player's open prompt or menu. Returns whether it was used. */
[[nodiscard]] bool line_dispatch_answer_with_key(Game *game, Session *session, Slice key);

/* Charges `command_count` commands that the driver has not counted to the rate limit of `session`. Returns false,
 * with a notice, if it is over the limit. */
[[nodiscard]] bool line_dispatch_try_charge_commands(Game *game, Session *session, int64_t command_count);

/* Returns whether `line` is an @ command, a credential line, a Personal verb or, if `includes_secret_verbs`, a verb
 * such as whisper. No zone's states may read or block such a line. */
bool line_dispatch_is_private_line(const Game *game, Slice line, bool includes_secret_verbs);

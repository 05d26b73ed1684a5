/* Output to players. It is held until the driver takes the turn, and a rollback removes it. Output beyond the size
 * limit for one session in one turn is dropped, with a notice. */
#pragma once

#include "core/text/render.h"
#include "game/session/game_state.h"

typedef Array(Session *) Sessions;

[[nodiscard]] OutputState *output_state_new();
void output_state_free(OutputState *state);

/* Returns the sessions that have output in this turn, in the order of their first output. */
const Sessions *output_get_pending_sessions(const Game *game);

/* Returns the total size of the output that no turn has taken. */
size_t output_get_held_bytes(const Game *game);

/* Moves all held output into `turn`, and calls `destroy_session` for each closed session. No savepoint may be open. */
void output_move_to_turn(Game *game, Turn *turn, void (*destroy_session)(Game *game, Session *session));

/* Empties the output of `turn`, which has been sent, and keeps its buffers for later turns. */
void output_recycle_buffers(Game *game, Turn *turn);

/* Discards all but the first `length` bytes of the held output of `session`. A rollback does not restore them. */
void output_truncate(Game *game, Session *session, size_t length);

/* Gives `session` a SessionOutput in this turn, even if it stays empty. */
void output_mark_pending(Game *game, Session *session);

/* Appends `text` and a line ending, wrapped and coloured for the terminal. Markup other than colour must have been
 * rendered. */
void output_write_line(Game *game, Session *session, Slice text);
[[gnu::format(printf, 3, 4)]] void output_printf(Game *game, Session *session, const char *format, ...);

/* Appends `bytes` unchanged, control codes included: a GMCP message, or earlier output of `session`. */
void output_write_raw(Game *game, Session *session, Slice bytes);

/* Appends `text`, followed by the prompt control code instead of a line ending. */
void output_write_prompt(Game *game, Session *session, Slice text);
void output_write_control_code(Game *game, Session *session, int code);

/* Writes a line to the player of `being`, or to their inbox if they are offline. Does nothing if `being` is not a
 * player's character. */
void output_tell_being(Game *game, Object *being, Slice text);

/* Renders the markup `text` for `being` and tells it, unless `being` ignores the speaker. Returns the work done, in
 * steps. */
size_t output_render_to_being(Game *game, Object *being, Slice text, RenderContext context);

/* Shows `being`, if it is online, the message `key` of [Refusals] in metrics.ini. */
void output_write_refusal(Game *game, Object *being, const char *key);

/* Shows the markup `text` to each of `players` except `excluded_player`, which may be nullptr. The text is rendered
 * once for each player with a role in it, and once for all the others. Returns the work done, in steps. */
size_t output_render_to_players(Game *game, const Objects *players, Slice text, RenderContext context,
                                const Object *excluded_player);

/* Calls output_render_to_players for the players in `room`. */
size_t output_render_to_room(Game *game, const Object *room, Slice text, RenderContext context,
                             const Object *excluded_player);

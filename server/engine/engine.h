/* The interface between a game and its driver. Events go in, and changed rows and output come out. The game uses no
 * socket, clock or SQL, so the same events always produce the same world.
 *
 * The call order is game_new, game_restore_row for each stored row, game_finish_restore, and game_boot. Then, for
 * each turn, the driver passes in events (engine/event_dispatch.h), calls game_take_turn, commits the turn's
 * changes, sends its output only after that commit, and calls game_recycle_turn. */
#pragma once

#include "game/session/game_state.h"

/* Returns a game with an empty world. Copies `settings`. */
[[nodiscard]] Game *game_new(const Settings *settings, DriverCallbacks driver);
void game_free(Game *game);

/* Returns the script VM, for the driver's watchdog. */
Vm *game_get_vm(Game *game);

/* Adds one stored row. Rows must come in the order of RowKind. Returns false if `row` is corrupt. */
[[nodiscard]] bool game_restore_row(Game *game, const Row *row);

/* Returns false if the restored rows are inconsistent. */
[[nodiscard]] bool game_finish_restore(Game *game);

/* Loads the world files, and starts the world. Appends their errors and warnings to `report`. */
[[nodiscard]] BootStatus game_boot(Game *game, const BootOptions *options, Buffer *report);

/* Returns whether the game has no admin, so that the claim code is valid. */
bool game_is_unclaimed(const Game *game);

/* Returns the time at which the earliest timer is due, or NEVER. */
Milliseconds game_get_next_timer_due(Game *game);

/* Appends to `out` the state that an EVENT_RESUME needs to restore `session` in another process. */
void game_serialize_session(const Session *session, Buffer *out);

/* Returns the total size of the output that no turn has taken. */
size_t game_get_held_output_bytes(const Game *game);

/* Fills the empty `turn` with all the changes and output since the previous call. No event may be in progress. */
void game_take_turn(Game *game, Turn *turn);

/* Empties `turn`, whose output has been sent, and keeps its memory for later turns. */
void game_recycle_turn(Game *game, Turn *turn);

/* Frees the memory of `turn`, and leaves it empty. */
void turn_clear(Turn *turn);

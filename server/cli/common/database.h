/* Reads a stored game for the subcommands. On failure, each function returns false with a message in `error`. */
#pragma once

#include "game/session/game_state.h"
#include "storage/store.h"

/* Restores the rows of `store` into `game`, which must be new. */
[[nodiscard]] bool cli_restore_game(Game *game, Store *store, Buffer *error);

/* Restores the new `game` from `copy_path`, a copy of the database `original_path`. The original is only named in
 * messages. */
[[nodiscard]] bool cli_restore_game_from_copy(Game *game, const char *copy_path, const char *original_path,
                                              Buffer *error);

/* Checks that the configured database exists, for the subcommands that must not create one. */
[[nodiscard]] bool cli_check_database_exists(const Settings *settings, Buffer *error);

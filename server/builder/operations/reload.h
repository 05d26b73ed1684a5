/* Loading world files into the running world. A load is atomic: if any file has an error, nothing changes. No chain
 * may be running. */
#pragma once

#include "game/session/game_state.h"

/* Asks the host for the world's files, and records the result, because the files are an input that a replay needs.
 * On failure, appends the reason to `error` and returns false. */
[[nodiscard]] bool reload_read_files(Game *game, SourceFiles *files, Buffer *error);

/* Loads `files`, and appends the errors and warnings to `report`. On success, `files` is copied to the game's stored
 * copy, and the start, `edited` and `tuned` scripts of the affected objects run. */
[[nodiscard]] bool reload_world(Game *game, const SourceFiles *files, Buffer *report);

/* Creates the catalog and loads `files`. If `files` is nullptr, loads the stored copy, or the built-in starter world
 * in a game that is new or has always used it. Returns BOOT_ON_STORED_COPY if `files` has errors but the stored copy
 * loaded. */
[[nodiscard]] BootStatus reload_at_boot(Game *game, const SourceFiles *files, Buffer *report);

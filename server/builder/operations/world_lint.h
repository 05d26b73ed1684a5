/* Static checks of a world, for @check and `belfry check`. Each function appends one line to `out` for each finding,
 * and returns the number of errors, which excludes advice. If `account` is not nullptr, only the zones granted to
 * that account are checked. */
#pragma once

#include "game/session/game_state.h"

/* Reports the loader's warnings about the files that are currently loaded. Each counts as an error. */
int lint_report_load_warnings(const Game *game, const Object *account, Buffer *out);

/* Reports uses of undeclared globals in `files`, which need not have loaded. */
int lint_check_globals(Game *game, const SourceFiles *files, const Object *account, Buffer *out);

/* Runs lint_check_globals on the loaded files, and then checks what no single file shows: exits without a
 * destination, missing keys, unreachable rooms, and live-built scripts and wires. */
int lint_check_world(Game *game, const Object *account, Buffer *out);

/* Exporting the world as files: the files that it was loaded from, plus a built.lua in each zone with the builders'
 * changes since the load. Only definitions are read, so an export contains no play state, characters or accounts. */
#pragma once

#include "game/session/game_state.h"

/* Adds the files to `files`, which must be empty. Appends a line to `warnings` for each attribute or definition that
 * has to be omitted. */
void export_world(const Game *game, SourceFiles *files, Buffer *warnings);

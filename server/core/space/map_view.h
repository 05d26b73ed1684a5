/* The output of the `map` command: one character grid for each level, or a list of routes. */
#pragma once

#include "core/space/canvas.h"

/* Appends the map around `player` as compiled markup, and returns the work done, in steps. Appends nothing if
 * `player` is in no room. */
size_t map_view_append(Buffer *out, World *world, Object *player, PictureStyle style);

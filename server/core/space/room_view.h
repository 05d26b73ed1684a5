/* The output of the `view` command: paints a room's draw list in character cells, which are about twice as tall as
 * they are wide. */
#pragma once

#include "core/space/canvas.h"

/* Appends the picture of the viewer's room as compiled markup, and returns the work done, in steps. Appends nothing
 * if the room has no size, or is dark. */
size_t room_view_append(Buffer *out, World *world, Object *viewer, PictureStyle style);

/* Line-based diff of two texts. */
#pragma once

#include "base/buffer.h"

/* Appends the diff. Removed lines start with "- ", added lines with "+ ", and up to two context lines on each side
 * of a change with two spaces. A line of "..." replaces each run of other lines. */
void diff_append(Buffer *out, Slice before, Slice after);

/* Conversion of 24-bit colours to the ANSI sequences that a terminal supports. */
#pragma once

#include "base/buffer.h"

/* The colours that a terminal supports. The values are stored. */
typedef enum : uint8_t { COLOUR_NONE = 0, COLOUR_16 = 1, COLOUR_256 = 2, COLOUR_TRUE = 3 } ColourDepth;

/* Appends the sequence that sets the foreground to the colour nearest `rgb` (0xRRGGBB) at `depth`. Appends nothing
 * for COLOUR_NONE. */
void colour_append_ansi(Buffer *out, uint32_t rgb, ColourDepth depth);

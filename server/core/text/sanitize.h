/* Removes the characters that are unsafe to store or display from player input. */
#pragma once

#include "base/buffer.h"

/* Returns the number of bytes of printable ASCII at the start of `text`. */
size_t sanitize_get_ascii_prefix_length(Slice text);

/* Returns false for control characters, line separators, bidirectional controls, the byte order mark, and the
 * noncharacters that markup compiles to. */
bool sanitize_is_printable(gunichar character);

/* Appends the printable characters of `line`. Tabs and no-break spaces become spaces, and invalid UTF-8 becomes
 * U+FFFD. Returns whether `line` was valid UTF-8; the output is usable in either case. */
bool sanitize_input(Buffer *out, Slice line);

/* Normalisation and UTF-8 validation of the contents of text files. */
#pragma once

#include "base/shared_string.h"

/* Returns a copy of `text` without a leading byte order mark, and with each CR LF or lone CR replaced by LF. The caller
 * owns the result. */
[[nodiscard]] SharedString *text_encoding_normalize(Slice text);

/* Returns the 1-based number of the first line of `text` that is not valid UTF-8, or 0 if all lines are valid. */
[[nodiscard]] int text_encoding_find_invalid_line(const SharedString *text);

/* The error message for a line that is not valid UTF-8. */
#define INVALID_UTF8_MESSAGE "this line is not valid UTF-8. Save the file with the encoding UTF-8."

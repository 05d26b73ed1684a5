/* Decodes the bytes that a terminal sends for a key into that key's name, such as "w", "up", "kp8" or "f5". */
#pragma once

#include "base/slice.h"

/* A zeroed KeyDecoder is valid. */
typedef struct {
    char pending[8]; /* an incomplete escape sequence or UTF-8 character */
    uint8_t length;  /* bytes used in `pending` */
} KeyDecoder;

/* Returns the name of the key that `byte` completes, or an empty Slice if it completes no known key. The name is valid
 * until the next call. */
[[nodiscard]] Slice key_decoder_feed_byte(KeyDecoder *decoder, uint8_t byte);

/* Call at the end of each read. Returns "escape" if a lone ESC is pending, and otherwise an empty Slice. A terminal
 * sends each escape sequence in one write, so a lone ESC is the Escape key. */
[[nodiscard]] Slice key_decoder_flush(KeyDecoder *decoder);

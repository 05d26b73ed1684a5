#include "cli/scenario/plain_text.h"

#include "core/text/control_codes.h"

void plain_text_append(Buffer *out, Slice bytes) {
    const char *end = slice_get_end(bytes);
    for (const char *cursor = bytes.data; cursor < end; cursor++) {
        uint8_t byte = (uint8_t)*cursor;
        if (byte == '\33' || byte == CONTROL_CODE_GMCP_DELIMITER) {
            int terminator = byte == '\33' ? 'm' : CONTROL_CODE_GMCP_DELIMITER;
            cursor = memchr(cursor + 1, terminator, (size_t)(end - cursor - 1));
            if (!cursor) return;
        } else if (byte != '\r' && byte < CONTROL_CODE_PROMPT) {
            buffer_append_byte(out, byte);
        }
    }
}

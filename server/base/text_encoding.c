#include "base/text_encoding.h"

#include "base/buffer.h"

SharedString *text_encoding_normalize(Slice text) {
    const Slice byte_order_mark = SLICE("\uFEFF");
    if (slice_starts_with(text, byte_order_mark)) text = slice_skip(text, byte_order_mark.length);
    if (!text.length || !memchr(text.data, '\r', text.length)) return shared_string_new(text);
    g_auto(Buffer) normalized = {};
    while (text.length) {
        const char *end = slice_get_end(text);
        Slice line = slice_pop_token(&text, '\r');
        buffer_append(&normalized, line);
        bool has_lone_carriage_return = slice_get_end(line) != end && !slice_starts_with(text, SLICE("\n"));
        if (has_lone_carriage_return) buffer_append_byte(&normalized, '\n');
    }
    return shared_string_new(buffer_get_slice(&normalized));
}

int text_encoding_find_invalid_line(const SharedString *text) {
    const char *invalid_byte;
    if (g_utf8_validate_len(text->bytes, text->length, &invalid_byte)) return 0;
    int line_number = 1;
    for (const char *cursor = text->bytes; cursor < invalid_byte; cursor++) line_number += *cursor == '\n';
    return line_number;
}

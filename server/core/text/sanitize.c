#include "core/text/sanitize.h"

/* SIMD vectors of 16 bytes. */
typedef uint8_t ByteVector __attribute__((vector_size(16)));
typedef uint64_t WordVector __attribute__((vector_size(16)));

/* Returns a mask of the 16 bytes at `data`, with 0xff for each byte outside the range 0x20 to 0x7e. */
static inline WordVector get_unprintable_mask(const char *data) {
    ByteVector bytes;
    memcpy(&bytes, data, sizeof bytes);
    return (WordVector)((ByteVector)(bytes - 0x20) > 0x7e - 0x20);
}

size_t sanitize_get_ascii_prefix_length(Slice text) {
    size_t offset = 0;
    if (text.length < sizeof(ByteVector)) {
        while (offset < text.length && (uint8_t)(text.data[offset] - 0x20) <= 0x7e - 0x20) offset++;
        return offset;
    }
    /* The last vector overlaps the one before it, so that no read passes the end of `text`. */
    for (size_t last_offset = text.length - sizeof(ByteVector);;
         offset = MIN(offset + sizeof(ByteVector), last_offset)) {
        WordVector mask = get_unprintable_mask(text.data + offset);
        if (mask[0] | mask[1])
            return offset + (mask[0] ? 0 : 8) + (size_t)__builtin_ctzll(GUINT64_FROM_LE(mask[!mask[0]])) / 8;
        if (offset == last_offset) return text.length;
    }
}

bool sanitize_is_printable(gunichar character) {
    static const gunichar UNPRINTABLE_RANGES[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0x2028, 0x202e},
                                                     {0x2066, 0x2069}, {0xfdd0, 0xfdef}, {0xfeff, 0xfeff}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNPRINTABLE_RANGES); i++)
        if (character >= UNPRINTABLE_RANGES[i][0] && character <= UNPRINTABLE_RANGES[i][1]) return false;
    return true;
}

bool sanitize_input(Buffer *out, Slice line) {
    if (sanitize_get_ascii_prefix_length(line) == line.length) {
        buffer_append(out, line);
        return true;
    }
    g_autofree char *valid = g_utf8_make_valid(line.data, (gssize)line.length);
    for (const char *cursor = valid; *cursor; cursor = g_utf8_next_char(cursor)) {
        gunichar character = g_utf8_get_char(cursor);
        if (character == '\t' || character == 0xa0)
            buffer_append_byte(out, ' ');
        else if (sanitize_is_printable(character))
            buffer_append(out, slice_from_range(cursor, g_utf8_next_char(cursor)));
    }
    return g_utf8_validate_len(line.data, line.length, nullptr);
}

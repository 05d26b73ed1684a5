#include "base/slice.h"

#include "base/array.h"

int slice_compare(Slice a, Slice b) {
    size_t common_length = MIN(a.length, b.length);
    int order = common_length ? memcmp(a.data, b.data, common_length) : 0;
    return order ? order : COMPARE(a.length, b.length);
}

Slice slice_trim(Slice slice) {
    while (slice.length && g_ascii_isspace(slice.data[0])) slice = slice_skip(slice, 1);
    while (slice.length && g_ascii_isspace(slice.data[slice.length - 1])) slice.length--;
    return slice;
}

Slice slice_pop_word(Slice *rest) {
    Slice text = slice_trim(*rest);
    size_t length = 0;
    while (length < text.length && text.data[length] != ' ') length++;
    *rest = slice_skip(text, length);
    while (rest->length && g_ascii_isspace(rest->data[0])) *rest = slice_skip(*rest, 1);
    return (Slice){text.data, length};
}

Slice slice_pop_last_word(Slice *text) {
    *text = slice_trim(*text);
    const char *start = slice_get_end(*text);
    while (start > text->data && !g_ascii_isspace(start[-1])) start--;
    Slice word = slice_from_range(start, slice_get_end(*text));
    *text = slice_trim(slice_from_range(text->data, start));
    return word;
}

bool slice_parse_integer(Slice text, int64_t *number) {
    g_autofree char *digits = slice_duplicate(text);
    return g_ascii_string_to_signed(digits, 10, INT64_MIN, INT64_MAX, number, nullptr);
}

uint64_t slice_compute_digest(Slice slice) {
    uint64_t digest = 0xcbf29ce484222325U;
    for (size_t i = 0; i < slice.length; i++) digest = (digest ^ (uint8_t)slice.data[i]) * 0x100000001b3U;
    return digest;
}

static inline uint64_t load_uint32(const char *address) {
    uint32_t word;
    memcpy(&word, address, sizeof word);
    return word;
}

static inline uint64_t mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

uint32_t slice_compute_hash(Slice slice) {
    uint64_t hash = slice.length;
    for (; slice.length > 8; slice = slice_skip(slice, 8))
        hash = mix_word(hash, load_uint32(slice.data) << 32 | load_uint32(slice.data + 4));
    const uint8_t *bytes = (const uint8_t *)slice.data;
    size_t length = slice.length;
    /* The last 0 to 8 bytes are read with overlapping loads, which avoids a loop. */
    uint64_t tail = 0;
    if (length >= 4)
        tail = load_uint32(slice.data) << 32 | load_uint32(slice_get_end(slice) - 4);
    else if (length)
        tail = (uint64_t)bytes[0] << 24 | bytes[length / 2] << 16 | bytes[length - 1] << 8;
    return (uint32_t)mix_word(mix_word(hash, tail), 0);
}

guint slice_hash_key(gconstpointer key) { return slice_compute_hash(*(const Slice *)key); }

gboolean slice_are_keys_equal(gconstpointer a, gconstpointer b) {
    return slice_equals(*(const Slice *)a, *(const Slice *)b);
}

int slice_count_lines(Slice text) {
    int count = 0;
    for (; text.length; count++) slice_pop_token(&text, '\n');
    return count;
}

#include "core/text/words.h"

#include "core/text/sanitize.h"

void words_append_folded(Buffer *out, Slice text) {
    if (sanitize_get_ascii_prefix_length(text) == text.length) {
        char *folded = buffer_reserve(out, text.length);
        for (size_t i = 0; i < text.length; i++)
            folded[i] = (char)(text.data[i] + (text.data[i] >= 'A' && text.data[i] <= 'Z' ? 'a' - 'A' : 0));
        out->length += text.length;
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    for (const char *cursor = composed; *cursor; cursor = g_utf8_next_char(cursor)) {
        gunichar character = g_unichar_tolower(g_utf8_get_char(cursor));
        out->length += (size_t)g_unichar_to_utf8(character == 0x2019 ? '\'' : character, buffer_reserve(out, 6));
    }
}

Slice words_get_folded(Buffer *scratch, Slice text) {
    size_t offset = 0;
    while (offset < text.length && (uint8_t)text.data[offset] < 0x80 && !g_ascii_isupper(text.data[offset])) offset++;
    if (offset == text.length) return text;
    scratch->length = 0;
    words_append_folded(scratch, text);
    return buffer_get_slice(scratch);
}

Slice words_truncate_utf8(Slice text, size_t max_bytes) {
    if (text.length <= max_bytes) return text;
    while (max_bytes && ((uint8_t)text.data[max_bytes] & 0xc0) == 0x80) max_bytes--;
    return (Slice){text.data, max_bytes};
}

/* Returns whether `text` starts with a letter, digit or combining mark. Sets `byte_count` to the length of the first
 * character, if that is valid UTF-8. */
static bool is_unicode_word_character(Slice text, size_t *byte_count) {
    gunichar character = g_utf8_get_char_validated(text.data, (gssize)text.length);
    if (!g_unichar_validate(character)) return false;
    *byte_count = (size_t)g_unichar_to_utf8(character, nullptr);
    return g_unichar_isalnum(character) || g_unichar_ismark(character);
}

/* Advances `rest` past word characters if `skips_word`, and otherwise past all other characters. */
static inline void skip_characters(Slice *rest, bool skips_word) {
    Slice text = *rest;
    while (text.length) {
        size_t byte_count = 1;
        bool is_ascii = (uint8_t)*text.data < 0x80;
        bool is_word_character = is_ascii ? g_ascii_isalnum(*text.data) : is_unicode_word_character(text, &byte_count);
        if (is_word_character != skips_word) break;
        text = slice_skip(text, byte_count);
    }
    *rest = text;
}

Slice words_consume_word(Slice *rest) {
    skip_characters(rest, false);
    const char *start = rest->data;
    skip_characters(rest, true);
    return slice_from_range(start, rest->data);
}

static bool starts_with_words(Slice text, Slice phrase) {
    for (Slice word; (word = words_consume_word(&phrase)).length;)
        if (!slice_equals(word, words_consume_word(&text))) return false;
    return true;
}

bool words_contains_phrase(Slice text, Slice phrase) {
    Slice first = words_consume_word(&phrase);
    for (Slice word; (word = words_consume_word(&text)).length;)
        if (slice_equals(word, first) && starts_with_words(text, phrase)) return true;
    return false;
}

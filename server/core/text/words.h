/* Case folding and whole-word matching. */
#pragma once

#include "base/buffer.h"

/* Appends `text` folded: in lowercase, normalised to NFC, and with curly apostrophes made straight. */
void words_append_folded(Buffer *out, Slice text);

/* Returns `text` folded: `text` itself if it is lowercase ASCII, and otherwise a copy that replaces the contents of
 * `scratch`. */
Slice words_get_folded(Buffer *scratch, Slice text);

/* Removes the next run of letters and digits from the front of `rest`, and returns it. Returns an empty slice at the
 * end. */
Slice words_consume_word(Slice *rest);

/* Returns whether `word` is in `choices`, an array that ends with nullptr. */
static inline bool words_is_one_of(Slice word, const char *const *choices) {
    for (; word.length && *choices; choices++)
        if (word.data[0] == (*choices)[0] && slice_equals_string(word, *choices)) return true;
    return false;
}

/* Returns the longest prefix of the UTF-8 `text` that has at most `max_bytes` and does not split a character. */
Slice words_truncate_utf8(Slice text, size_t max_bytes);

/* Returns whether the words of `phrase` occur consecutively in `text`. Both must be folded. */
bool words_contains_phrase(Slice text, Slice phrase);

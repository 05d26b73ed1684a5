/* Matches the words of a phrase, in any order, against the `brief`, `name` and `aliases` of objects. */
#pragma once

#include "core/world/object.h"

/* The ways to compare a word with a name, in the order that they are tried. */
typedef enum : uint8_t {
    MATCH_WHOLE_WORD,
    MATCH_PLURAL, /* also matches the words of the object's plural */
    MATCH_PREFIX, /* a word of two or more bytes also matches as a prefix */
    MATCH_MODE_COUNT
} MatchMode;

/* The words of a phrase beyond this count are ignored. */
constexpr int MAX_MATCH_WORD_COUNT = 12;

typedef struct {
    Slice words[MAX_MATCH_WORD_COUNT];
    size_t word_count;
    /* By MatchMode: the bits that an object's name prefix filter must have. */
    uint64_t required_prefix_bits[MATCH_MODE_COUNT];
    Buffer folded_scratch;
    Buffer plural_scratch;
} NameMatcher;

/* Initialises `matcher` with the words of `phrase`, which must be folded and must outlive `matcher`. */
void name_matcher_init(NameMatcher *matcher, Slice phrase);
void name_matcher_clear(NameMatcher *matcher);

/* Appends to `found` the objects of `scope` that match every word. A phrase with no words matches nothing. */
void name_matcher_select(NameMatcher *matcher, const Objects *scope, MatchMode mode, Objects *found);

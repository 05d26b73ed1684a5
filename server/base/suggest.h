/* Spelling suggestions. Initialise a Suggestion with its `input`, pass each valid word to suggestion_add_candidate, and
 * then read `best_match` or call suggestion_append_hint. */
#pragma once

#include "base/buffer.h"

typedef struct {
    Slice input;      /* the unrecognised word */
    Slice best_match; /* the closest candidate, borrowed; empty if no candidate is close enough */
    int distance;     /* the edit distance from `input` to `best_match` */
} Suggestion;

/* Makes `candidate` the best match if it is the closest so far. The maximum edit distance is 0 for an input of under 3
 * bytes, 1 for an input of under 6 bytes, and otherwise 2. */
void suggestion_add_candidate(Suggestion *suggestion, Slice candidate);

/* Appends ` Did you mean "MATCH"?` to `out`, or nothing if there is no match. */
void suggestion_append_hint(const Suggestion *suggestion, Buffer *out);

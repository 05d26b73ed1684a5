#include "base/suggest.h"

constexpr int MAX_WORD_BYTES = 64;

static int to_lowercase(char letter) { return letter >= 'A' && letter <= 'Z' ? letter + 'a' - 'A' : letter; }

/* Returns the edit distance from `a` to `b`. A transposition of adjacent bytes costs 1, and a change of letter case
 * costs 0. Returns early, with some greater value, once the distance must exceed `max_distance`. */
static int compute_edit_distance(Slice a, Slice b, int max_distance) {
    uint8_t distances[MAX_WORD_BYTES + 1][MAX_WORD_BYTES + 1];
    for (size_t j = 0; j <= b.length; j++) distances[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a.length; i++) {
        int row_minimum = distances[i][0] = (uint8_t)i;
        for (size_t j = 1; j <= b.length; j++) {
            int distance = MIN(distances[i - 1][j], distances[i][j - 1]) + 1;
            distance =
                MIN(distance, distances[i - 1][j - 1] + (to_lowercase(a.data[i - 1]) != to_lowercase(b.data[j - 1])));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                distance = MIN(distance, distances[i - 2][j - 2] + 1);
            distances[i][j] = (uint8_t)distance;
            row_minimum = MIN(row_minimum, distance);
        }
        if (row_minimum > max_distance) return row_minimum;
    }
    return distances[a.length][b.length];
}

void suggestion_add_candidate(Suggestion *suggestion, Slice candidate) {
    Slice input = suggestion->input;
    int max_distance = input.length < 3 ? 0 : input.length < 6 ? 1 : 2;
    if (input.length > MAX_WORD_BYTES || candidate.length > MAX_WORD_BYTES) return;
    if (ABS((int)input.length - (int)candidate.length) > max_distance) return;
    int distance = compute_edit_distance(input, candidate, max_distance);
    if (distance > max_distance) return;
    /* Ties are broken by byte order, so that the result does not depend on the order of the candidates. */
    if (suggestion->best_match.length &&
        (distance > suggestion->distance ||
         (distance == suggestion->distance && slice_compare(candidate, suggestion->best_match) >= 0)))
        return;
    suggestion->best_match = candidate;
    suggestion->distance = distance;
}

void suggestion_append_hint(const Suggestion *suggestion, Buffer *out) {
    if (suggestion->best_match.length)
        buffer_printf(out, " Did you mean \"%.*s\"?", SLICE_ARGS(suggestion->best_match));
}

/* A backtracking matcher for Lua's patterns. It does not recurse, and charges the running script as it works. A
 * search raises if the script must stop, or on reaching a malformed part of the pattern. A PatternMatcher owns no
 * memory. */
#pragma once

#include <lua.h>

#include "base/slice.h"

/* The limits of upstream Lua. */
constexpr int MAX_CAPTURE_COUNT = 32;
constexpr int MAX_BACKTRACK_DEPTH = 199;

typedef enum : uint8_t { CAPTURE_OPEN, CAPTURE_TEXT, CAPTURE_POSITION } CaptureKind;

typedef struct {
    CaptureKind kind;
    Slice text; /* empty, at the start of the capture, unless `kind` is CAPTURE_TEXT */
} Capture;

typedef enum : uint8_t {
    BACKTRACK_OPENED_CAPTURE, /* remove the last capture */
    BACKTRACK_CLOSED_CAPTURE, /* reopen a capture */
    BACKTRACK_GREEDY,         /* retry `*`, `+` or `?` with one repetition fewer */
    BACKTRACK_LAZY,           /* retry `-` with one repetition more */
} BacktrackKind;

/* What to undo or to retry if the rest of the pattern fails to match. */
typedef struct {
    BacktrackKind kind;
    int capture_index;          /* for BACKTRACK_CLOSED_CAPTURE */
    const char *subject_cursor; /* where matching resumes in the subject */
    const char *pattern_cursor; /* where matching resumes in the pattern */
    const char *origin; /* for BACKTRACK_GREEDY, the lowest `subject_cursor`; for BACKTRACK_LAZY, the repeated class */
} BacktrackEntry;

typedef struct {
    lua_State *lua;
    Slice subject;
    Slice pattern; /* without the anchor */
    bool is_anchored;
    Slice match; /* valid after a successful search */
    int capture_count;
    int backtrack_depth;
    size_t uncharged_work; /* in byte comparisons */
    Capture captures[MAX_CAPTURE_COUNT];
    BacktrackEntry backtrack_stack[MAX_BACKTRACK_DEPTH];
} PatternMatcher;

/* Initialises `matcher`, which borrows `subject` and `pattern`. Unless `can_anchor` is true, a leading ^ is an
 * ordinary byte. */
void pattern_init_matcher(PatternMatcher *matcher, lua_State *lua, Slice subject, Slice pattern, bool can_anchor);

/* Finds the first match that starts at or after `start`, and sets `matcher->match` and the captures. Skips a match that
 * ends at `previous_end`, which may be nullptr, so that a series of searches advances past an empty match. */
[[nodiscard]] bool pattern_search(PatternMatcher *matcher, const char *start, const char *previous_end);

/* Finds the first occurrence of the pattern, as literal text, at or after `start`, and sets `matcher->match`. */
[[nodiscard]] bool pattern_search_plain(PatternMatcher *matcher, const char *start);

/* Returns whether the pattern has no anchor and no special characters. */
bool pattern_is_plain(PatternMatcher *matcher);

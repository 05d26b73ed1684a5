#include "core/script/library/pattern_matcher.h"

#include <ctype.h>

#include "core/script/budget.h"
#include "core/script/error.h"

/* Work is counted in single-byte comparisons, and charged in batches. */
constexpr size_t WORK_PER_STEP = 4;
constexpr size_t WORK_PER_PATTERN_ITEM = 3;
constexpr size_t WORK_PER_BATCH = 1024;

constexpr size_t COMPARISON_CHUNK_BYTES = 64;

/* The current position of a match attempt, in the subject and in the pattern. */
typedef struct {
    const char *subject;
    const char *pattern;
} Cursor;

static void charge_work(PatternMatcher *matcher) {
    budget_charge(matcher->lua, matcher->uncharged_work / WORK_PER_STEP);
    matcher->uncharged_work %= WORK_PER_STEP;
}

static inline void add_work(PatternMatcher *matcher, size_t work) {
    matcher->uncharged_work += work;
    if (G_UNLIKELY(matcher->uncharged_work >= WORK_PER_BATCH)) charge_work(matcher);
}

/* Returns NUL if `position` is at or past the end of `text`. */
static inline unsigned char peek_byte(Slice text, const char *position) {
    return position < slice_get_end(text) ? (unsigned char)*position : 0;
}

/* Returns whether `byte` is in the class that % followed by `letter` denotes. */
static inline bool is_in_escape_class(unsigned char letter, unsigned char byte) {
    constexpr int LOWERCASE_BIT = 'a' - 'A';
    bool is_member;
    switch (letter | LOWERCASE_BIT) {
    case 'a': is_member = isalpha(byte); break;
    case 'c': is_member = iscntrl(byte); break;
    case 'd': is_member = isdigit(byte); break;
    case 'g': is_member = isgraph(byte); break;
    case 'l': is_member = islower(byte); break;
    case 'p': is_member = ispunct(byte); break;
    case 's': is_member = isspace(byte); break;
    case 'u': is_member = isupper(byte); break;
    case 'w': is_member = isalnum(byte); break;
    case 'x': is_member = isxdigit(byte); break;
    case 'z': is_member = !byte; break;
    default: return letter == byte;
    }
    return is_member == ((letter & LOWERCASE_BIT) != 0);
}

/* `set` includes its brackets. */
static bool is_in_set(Slice set, unsigned char byte) {
    const unsigned char *member = (const unsigned char *)set.data + 1, *end = member + set.length - 2;
    bool is_negated = *member == '^';
    for (member += is_negated; member < end; member++) {
        unsigned char low = *member, high = low;
        if (low == '%') {
            if (is_in_escape_class(*++member, byte)) return !is_negated;
            continue;
        }
        if (end - member > 2 && member[1] == '-') {
            member += 2;
            high = *member;
        }
        if (low <= byte && byte <= high) return !is_negated;
    }
    return is_negated;
}

static Slice read_set(PatternMatcher *matcher, const char *start) {
    const char *first = start + 1 + (peek_byte(matcher->pattern, start + 1) == '^');
    for (const char *member = first; member < slice_get_end(matcher->pattern); member++) {
        add_work(matcher, 1);
        if (*member == ']' && member != first) return slice_from_range(start, member + 1);
        member += *member == '%';
    }
    script_raise_error(matcher->lua, "malformed pattern (missing ']')");
}

/* Returns the class at `start`: the part of the pattern that matches one byte. */
static inline Slice read_class(PatternMatcher *matcher, const char *start) {
    if (*start == '[') return read_set(matcher, start);
    if (*start != '%') return (Slice){start, 1};
    if (start + 1 == slice_get_end(matcher->pattern))
        script_raise_error(matcher->lua, "malformed pattern (ends with '%%')");
    return (Slice){start, 2};
}

static inline bool is_class_match(PatternMatcher *matcher, Slice class, const char *position) {
    if (position == slice_get_end(matcher->subject)) return false;
    add_work(matcher, class.length);
    if (class.length == 1) return *class.data == '.' || *class.data == *position;
    return class.length == 2 ? is_in_escape_class((unsigned char)class.data[1], (unsigned char)*position)
                             : is_in_set(class, (unsigned char)*position);
}

static inline void push_backtrack_entry(PatternMatcher *matcher, BacktrackEntry entry) {
    if (matcher->backtrack_depth == MAX_BACKTRACK_DEPTH) script_raise_error(matcher->lua, "pattern too complex");
    matcher->backtrack_stack[matcher->backtrack_depth++] = entry;
}

static inline bool match_class(PatternMatcher *matcher, Cursor *cursor) {
    Slice class = read_class(matcher, cursor->pattern);
    int quantifier = peek_byte(matcher->pattern, slice_get_end(class));
    bool is_optional = quantifier == '*' || quantifier == '?' || quantifier == '-';
    bool has_quantifier = is_optional || quantifier == '+';
    cursor->pattern = slice_get_end(class) + has_quantifier;
    if (!is_class_match(matcher, class, cursor->subject)) return is_optional;
    if (quantifier == '-') {
        push_backtrack_entry(matcher, (BacktrackEntry){.kind = BACKTRACK_LAZY,
                                                       .subject_cursor = cursor->subject,
                                                       .pattern_cursor = cursor->pattern,
                                                       .origin = class.data});
        return true;
    }
    const char *min_end = cursor->subject + !is_optional;
    cursor->subject++;
    if (!has_quantifier) return true;
    while (quantifier != '?' && is_class_match(matcher, class, cursor->subject)) cursor->subject++;
    push_backtrack_entry(matcher, (BacktrackEntry){.kind = BACKTRACK_GREEDY,
                                                   .subject_cursor = cursor->subject,
                                                   .pattern_cursor = cursor->pattern,
                                                   .origin = min_end});
    return true;
}

static bool open_capture(PatternMatcher *matcher, Cursor *cursor) {
    if (matcher->capture_count == MAX_CAPTURE_COUNT) script_raise_error(matcher->lua, "too many captures");
    bool is_position = peek_byte(matcher->pattern, cursor->pattern + 1) == ')';
    matcher->captures[matcher->capture_count++] =
        (Capture){is_position ? CAPTURE_POSITION : CAPTURE_OPEN, {cursor->subject, 0}};
    push_backtrack_entry(matcher, (BacktrackEntry){.kind = BACKTRACK_OPENED_CAPTURE});
    cursor->pattern += 1 + is_position;
    return true;
}

static bool close_capture(PatternMatcher *matcher, Cursor *cursor) {
    int index = matcher->capture_count - 1;
    while (index >= 0 && matcher->captures[index].kind != CAPTURE_OPEN) index--;
    if (index < 0) script_raise_error(matcher->lua, "invalid pattern capture");
    matcher->captures[index] =
        (Capture){CAPTURE_TEXT, slice_from_range(matcher->captures[index].text.data, cursor->subject)};
    push_backtrack_entry(matcher, (BacktrackEntry){.kind = BACKTRACK_CLOSED_CAPTURE, .capture_index = index});
    cursor->pattern++;
    return true;
}

static bool match_balanced(PatternMatcher *matcher, Cursor *cursor) {
    const char *end = slice_get_end(matcher->subject);
    if (slice_get_end(matcher->pattern) - cursor->pattern < 4)
        script_raise_error(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    char opener = cursor->pattern[2], closer = cursor->pattern[3];
    cursor->pattern += 4;
    if (cursor->subject == end || *cursor->subject != opener) return false;
    cursor->subject++;
    size_t depth = 1;
    for (; depth && cursor->subject < end; cursor->subject++) {
        add_work(matcher, 1);
        depth = *cursor->subject == closer ? depth - 1 : depth + (*cursor->subject == opener);
    }
    return !depth;
}

static bool match_frontier(PatternMatcher *matcher, Cursor *cursor) {
    if (peek_byte(matcher->pattern, cursor->pattern + 2) != '[')
        script_raise_error(matcher->lua, "missing '[' after '%%f' in pattern");
    Slice set = read_set(matcher, cursor->pattern + 2);
    cursor->pattern = slice_get_end(set);
    add_work(matcher, 2 * set.length);
    unsigned char previous_byte = cursor->subject == matcher->subject.data ? 0 : (unsigned char)cursor->subject[-1];
    return !is_in_set(set, previous_byte) && is_in_set(set, peek_byte(matcher->subject, cursor->subject));
}

/* Returns whether the subject has `text` at `position`. Compares in chunks, so that an early difference is charged
 * little. */
static bool has_text_at(PatternMatcher *matcher, const char *position, Slice text) {
    if ((size_t)(slice_get_end(matcher->subject) - position) < text.length) return false;
    for (size_t offset = 0; offset < text.length; offset += COMPARISON_CHUNK_BYTES) {
        add_work(matcher, WORK_PER_STEP * COMPARISON_CHUNK_BYTES / BYTES_PER_STEP);
        if (memcmp(position + offset, text.data + offset, MIN(text.length - offset, COMPARISON_CHUNK_BYTES)) != 0)
            return false;
    }
    return true;
}

static bool match_back_reference(PatternMatcher *matcher, Cursor *cursor) {
    int number = cursor->pattern[1] - '0';
    if (!number || number > matcher->capture_count || matcher->captures[number - 1].kind == CAPTURE_OPEN)
        script_raise_error(matcher->lua, "invalid capture index %%%d", number);
    const Capture *capture = &matcher->captures[number - 1];
    if (capture->kind == CAPTURE_POSITION || !has_text_at(matcher, cursor->subject, capture->text)) return false;
    cursor->subject += capture->text.length;
    cursor->pattern += 2;
    return true;
}

/* Matches the next item of the pattern, and advances `cursor`. On failure, `cursor` is undefined. */
static inline bool match_next_item(PatternMatcher *matcher, Cursor *cursor) {
    unsigned char next = peek_byte(matcher->pattern, cursor->pattern + 1);
    switch (*cursor->pattern) {
    case '(': return open_capture(matcher, cursor);
    case ')': return close_capture(matcher, cursor);
    case '$':
        if (cursor->pattern + 1 != slice_get_end(matcher->pattern)) break;
        cursor->pattern++;
        return cursor->subject == slice_get_end(matcher->subject);
    case '%':
        if (next == 'b') return match_balanced(matcher, cursor);
        if (next == 'f') return match_frontier(matcher, cursor);
        if (next >= '0' && next <= '9') return match_back_reference(matcher, cursor);
        break;
    default: break;
    }
    return match_class(matcher, cursor);
}

/* Moves `cursor` back to the latest repetition that has an untried alternative. Returns false if there is none. */
static inline bool backtrack_match(PatternMatcher *matcher, Cursor *cursor) {
    for (; matcher->backtrack_depth; matcher->backtrack_depth--) {
        BacktrackEntry *entry = &matcher->backtrack_stack[matcher->backtrack_depth - 1];
        switch (entry->kind) {
        case BACKTRACK_OPENED_CAPTURE: matcher->capture_count--; continue;
        case BACKTRACK_CLOSED_CAPTURE: matcher->captures[entry->capture_index].kind = CAPTURE_OPEN; continue;
        case BACKTRACK_GREEDY:
            if (entry->subject_cursor == entry->origin) continue;
            entry->subject_cursor--;
            break;
        case BACKTRACK_LAZY:
            if (!is_class_match(matcher, slice_from_range(entry->origin, entry->pattern_cursor - 1),
                                entry->subject_cursor))
                continue;
            entry->subject_cursor++;
            break;
        }
        *cursor = (Cursor){entry->subject_cursor, entry->pattern_cursor};
        return true;
    }
    return false;
}

static bool match_at(PatternMatcher *matcher, const char *start) {
    Cursor cursor = {start, matcher->pattern.data};
    matcher->capture_count = matcher->backtrack_depth = 0;
    while (cursor.pattern < slice_get_end(matcher->pattern)) {
        add_work(matcher, WORK_PER_PATTERN_ITEM);
        if (!match_next_item(matcher, &cursor) && !backtrack_match(matcher, &cursor)) return false;
    }
    matcher->match = slice_from_range(start, cursor.subject);
    return true;
}

void pattern_init_matcher(PatternMatcher *matcher, lua_State *lua, Slice subject, Slice pattern, bool can_anchor) {
    matcher->lua = lua;
    matcher->subject = subject;
    matcher->is_anchored = can_anchor && peek_byte(pattern, pattern.data) == '^';
    matcher->pattern = slice_skip(pattern, matcher->is_anchored);
    matcher->capture_count = 0;
    matcher->uncharged_work = 0;
}

bool pattern_search(PatternMatcher *matcher, const char *start, const char *previous_end) {
    const char *last_start = matcher->is_anchored ? start : slice_get_end(matcher->subject);
    bool is_found = false;
    for (; !is_found && start <= last_start; start++)
        is_found = match_at(matcher, start) && slice_get_end(matcher->match) != previous_end;
    charge_work(matcher);
    return is_found;
}

bool pattern_search_plain(PatternMatcher *matcher, const char *start) {
    Slice needle = matcher->pattern;
    const char *end = slice_get_end(matcher->subject);
    bool is_found = !needle.length;
    while (!is_found && (size_t)(end - start) >= needle.length) {
        const char *candidate = memchr(start, *needle.data, (size_t)(end - start));
        add_work(matcher, (size_t)((candidate ? candidate : end) - start) * WORK_PER_STEP / BYTES_PER_STEP);
        if (!candidate) break;
        is_found = has_text_at(matcher, candidate, needle);
        start = candidate + !is_found;
    }
    matcher->match = (Slice){start, needle.length};
    charge_work(matcher);
    return is_found;
}

bool pattern_is_plain(PatternMatcher *matcher) {
    static const bool IS_SPECIAL[UCHAR_MAX + 1] = {['^'] = 1, ['$'] = 1, ['*'] = 1, ['+'] = 1, ['?'] = 1,
                                                   ['.'] = 1, ['('] = 1, ['['] = 1, ['%'] = 1, ['-'] = 1};
    if (matcher->is_anchored) return false;
    for (size_t i = 0; i < matcher->pattern.length; i++) {
        add_work(matcher, 1);
        if (IS_SPECIAL[(unsigned char)matcher->pattern.data[i]]) return false;
    }
    return true;
}

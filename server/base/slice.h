/* A Slice is a read-only view of bytes that another object owns. The bytes need not be NUL-terminated, and `data`
 * may be nullptr if `length` is 0. Case-insensitive comparisons fold only ASCII letters. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} Slice;

/* The Slice of a string literal. */
#define SLICE(literal) ((Slice){"" literal, sizeof(literal) - 1})

/* Expands to the two arguments that the printf conversion "%.*s" takes. */
#define SLICE_ARGS(slice) (int)(slice).length, (slice).data

static inline Slice slice_from_string(const char *string) { return (Slice){string, strlen(string)}; }

/* Returns the bytes from `start` up to, but not including, `end`. */
static inline Slice slice_from_range(const char *start, const char *end) {
    return (Slice){start, (size_t)(end - start)};
}

/* Returns the address after the last byte of `slice`. */
static inline const char *slice_get_end(Slice slice) { return slice.data + slice.length; }

/* Returns `slice` without its first `count` bytes. `count` must not exceed its length. */
static inline Slice slice_skip(Slice slice, size_t count) { return (Slice){slice.data + count, slice.length - count}; }

/* Returns a NUL-terminated copy of `slice`, which the caller frees with g_free. */
[[nodiscard]] static inline char *slice_duplicate(Slice slice) {
    return g_strndup(slice.length ? slice.data : "", slice.length);
}

static inline bool slice_equals(Slice a, Slice b) {
    return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool slice_equals_string(Slice slice, const char *string) {
    return slice_equals(slice, slice_from_string(string));
}

static inline bool slice_starts_with(Slice slice, Slice prefix) {
    return slice.length >= prefix.length && slice_equals((Slice){slice.data, prefix.length}, prefix);
}

static inline bool slice_ends_with(Slice slice, Slice suffix) {
    return slice.length >= suffix.length && slice_equals(slice_skip(slice, slice.length - suffix.length), suffix);
}

static inline bool slice_equals_ignore_case(Slice a, Slice b) {
    return a.length == b.length && (!a.length || g_ascii_strncasecmp(a.data, b.data, a.length) == 0);
}

static inline bool slice_starts_with_ignore_case(Slice slice, Slice prefix) {
    return slice.length >= prefix.length && slice_equals_ignore_case((Slice){slice.data, prefix.length}, prefix);
}

static inline bool slice_ends_with_ignore_case(Slice slice, Slice suffix) {
    return slice.length >= suffix.length &&
           slice_equals_ignore_case(slice_skip(slice, slice.length - suffix.length), suffix);
}

/* Compares lexicographically by byte value. Returns a negative number, 0 or a positive number, as memcmp does. */
int slice_compare(Slice a, Slice b);

/* Returns `slice` without leading and trailing ASCII whitespace. */
Slice slice_trim(Slice slice);

/* Returns the bytes of `rest` before the first `separator`, or all of them if there is none, and advances `rest`
 * past those bytes and the separator. */
static inline Slice slice_pop_token(Slice *rest, char separator) {
    const char *found = rest->length ? memchr(rest->data, separator, rest->length) : nullptr;
    Slice head = found ? slice_from_range(rest->data, found) : *rest;
    if (rest->length) *rest = slice_skip(*rest, head.length + (found != nullptr));
    return head;
}

/* Returns the number of lines in `text`. A final line without a line feed counts. */
int slice_count_lines(Slice text);

/* Returns the first space-delimited word of `rest`, and leaves the remainder in `rest` with whitespace trimmed. */
Slice slice_pop_word(Slice *rest);

/* Returns the last whitespace-delimited word of `text`, and leaves the remainder in `text` with whitespace trimmed. */
Slice slice_pop_last_word(Slice *text);

/* Parses all of `text` as a decimal integer. Returns false if it is malformed or does not fit in 64 bits. */
[[nodiscard]] bool slice_parse_integer(Slice text, int64_t *number);

/* Returns the 64-bit FNV-1a hash of `slice`. Digests are stored in the database, so the algorithm must not change. */
uint64_t slice_compute_digest(Slice slice);

/* Returns a hash for in-memory tables. It is faster than slice_compute_digest, and must not be stored. */
uint32_t slice_compute_hash(Slice slice);

/* The hash and equality callbacks of a GHashTable whose keys point to a Slice, or to a struct that starts with one. */
guint slice_hash_key(gconstpointer key);
gboolean slice_are_keys_equal(gconstpointer a, gconstpointer b);

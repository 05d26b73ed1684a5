/* A growable byte buffer. Unlike a GString, a zeroed Buffer is valid and owns no memory, and appending is inlined.
 * Growth invalidates pointers into the buffer, and aborts the process if memory is exhausted. */
#pragma once

#include "base/slice.h"

typedef struct {
    char *data;      /* nullptr until the first append; NUL-terminated only by buffer_get_string */
    size_t length;   /* bytes in use; the caller may reduce it to truncate the buffer */
    size_t capacity; /* bytes allocated */
} Buffer;

/* Reallocates `buffer` so that `extra_bytes` more bytes and a NUL fit. This is the slow path of buffer_reserve. */
void buffer_grow(Buffer *buffer, size_t extra_bytes);

/* Frees the storage of `buffer`, and leaves it empty and reusable. */
void buffer_free(Buffer *buffer);

/* Appends formatted text to `buffer`. */
[[gnu::format(printf, 2, 3)]] void buffer_printf(Buffer *buffer, const char *format, ...);
[[gnu::format(printf, 2, 0)]] void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);

/* Returns the contents as a NUL-terminated string, which is valid until `buffer` changes. */
const char *buffer_get_string(Buffer *buffer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_free)

/* Returns the end of the contents, where `extra_bytes` bytes may be written. The caller adds the number of bytes that
 * it wrote to `length`. */
[[gnu::always_inline]] static inline char *buffer_reserve(Buffer *buffer, size_t extra_bytes) {
    if (G_UNLIKELY(buffer->capacity - buffer->length <= extra_bytes)) buffer_grow(buffer, extra_bytes);
    return buffer->data + buffer->length;
}

static inline void buffer_append(Buffer *buffer, Slice bytes) {
    if (!bytes.length) return;
    memcpy(buffer_reserve(buffer, bytes.length), bytes.data, bytes.length);
    buffer->length += bytes.length;
}

/* Replaces the contents of `buffer` with `bytes`, which must not point into `buffer`. */
static inline void buffer_assign(Buffer *buffer, Slice bytes) {
    buffer->length = 0;
    buffer_append(buffer, bytes);
}

static inline void buffer_append_byte(Buffer *buffer, int byte) {
    *buffer_reserve(buffer, 1) = (char)byte;
    buffer->length++;
}

static inline void buffer_append_string(Buffer *buffer, const char *string) {
    buffer_append(buffer, slice_from_string(string));
}

/* Returns a view of the contents, which is valid until `buffer` changes. Its `data` is never nullptr. */
static inline Slice buffer_get_slice(const Buffer *buffer) {
    return buffer->data ? (Slice){buffer->data, buffer->length} : SLICE("");
}

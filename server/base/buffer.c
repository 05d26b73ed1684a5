#include "base/buffer.h"

#include <stdckdint.h>

/* The first allocation is small because each idle connection keeps several buffers that hold a short line. */
constexpr size_t MIN_INITIAL_CAPACITY_BYTES = 24;
constexpr size_t MIN_GROWN_CAPACITY_BYTES = 120;

void buffer_grow(Buffer *buffer, size_t extra_bytes) {
    size_t required_bytes;
    if (ckd_add(&required_bytes, buffer->length + 1, extra_bytes)) g_error("buffer capacity exceeds SIZE_MAX bytes");
    size_t min_bytes =
        buffer->capacity ? MAX(2 * buffer->capacity, MIN_GROWN_CAPACITY_BYTES) : MIN_INITIAL_CAPACITY_BYTES;
    buffer->capacity = MAX(min_bytes, required_bytes);
    buffer->data = g_realloc(buffer->data, buffer->capacity);
}

void buffer_free(Buffer *buffer) {
    g_free(buffer->data);
    *buffer = (Buffer){};
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    buffer_append_string(buffer, text);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_get_string(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

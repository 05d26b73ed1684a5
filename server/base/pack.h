/* The encoding of numbers and strings in every stored format: LEB128 varints, zigzag varints for signed integers,
 * and length-prefixed bytes. Each pack function appends to `out`; each unpack function consumes from `in`. */
#pragma once

#include "base/buffer.h"

constexpr size_t MAX_VARINT_BYTES = 10;

static inline void pack_unsigned(Buffer *out, uint64_t number) {
    char *start = buffer_reserve(out, MAX_VARINT_BYTES), *cursor = start;
    for (; number >= 0x80; number >>= 7) *cursor++ = (char)(number | 0x80);
    *cursor++ = (char)number;
    out->length += (size_t)(cursor - start);
}

static inline void pack_signed(Buffer *out, int64_t number) {
    pack_unsigned(out, ((uint64_t)number << 1) ^ (number < 0 ? UINT64_MAX : 0));
}

static inline void pack_bytes(Buffer *out, Slice bytes) {
    pack_unsigned(out, bytes.length);
    buffer_append(out, bytes);
}

void pack_real(Buffer *out, double real);

/* A decoding cursor. A truncated or overlong encoding sets `is_corrupt` and yields zero or an empty slice, so a
 * decoder needs to check for errors only once, at its end. */
typedef struct {
    Slice remaining; /* the bytes that have not been read */
    bool is_corrupt;
} Unpacker;

static inline uint64_t unpack_unsigned(Unpacker *in) {
    const uint8_t *bytes = (const uint8_t *)in->remaining.data;
    uint64_t number = 0;
    size_t max_length = MIN(in->remaining.length, MAX_VARINT_BYTES);
    for (size_t i = 0; i < max_length; i++) {
        number |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
        if (bytes[i] & 0x80) continue;
        in->remaining = slice_skip(in->remaining, i + 1);
        return number;
    }
    if (max_length) in->remaining = slice_skip(in->remaining, max_length);
    in->is_corrupt = true;
    return 0;
}

int64_t unpack_signed(Unpacker *in);
double unpack_real(Unpacker *in);

/* Returns a view into the input of `in`, not a copy. */
Slice unpack_bytes(Unpacker *in);

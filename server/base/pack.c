#include "base/pack.h"

typedef union {
    double real;
    uint64_t bits;
} DoubleBits;

/* The bytes are reversed, so that the trailing zero bytes of most doubles become leading zeros, which a varint
 * omits. */
void pack_real(Buffer *out, double real) { pack_unsigned(out, GUINT64_SWAP_LE_BE((DoubleBits){.real = real}.bits)); }

double unpack_real(Unpacker *in) {
    uint64_t swapped = unpack_unsigned(in);
    return (DoubleBits){.bits = GUINT64_SWAP_LE_BE(swapped)}.real;
}

int64_t unpack_signed(Unpacker *in) {
    uint64_t zigzag = unpack_unsigned(in);
    return (int64_t)((zigzag >> 1) ^ (zigzag & 1 ? UINT64_MAX : 0));
}

Slice unpack_bytes(Unpacker *in) {
    uint64_t length = unpack_unsigned(in);
    if (length > in->remaining.length) {
        in->is_corrupt = true;
        return SLICE("");
    }
    Slice bytes = {in->remaining.data, length};
    in->remaining = slice_skip(in->remaining, length);
    return bytes;
}

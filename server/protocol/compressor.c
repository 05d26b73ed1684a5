#include "protocol/compressor.h"

#define ZLIB_CONST
#include <zlib.h>

/* zlib's defaults use 262 KB, and compress short lines of text only slightly better. */
constexpr int WINDOW_BITS = 12;
constexpr int MEMORY_LEVEL = 4;

constexpr int CHUNK_BYTES = 16 * 1024;

Compressor *compressor_new() {
    Compressor *compressor = g_new0(Compressor, 1);
    if (deflateInit2(compressor, Z_BEST_SPEED, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory for compression");
    return compressor;
}

void compressor_free(Compressor *compressor) {
    deflateEnd(compressor);
    g_free(compressor);
}

static void run_deflate(Compressor *compressor, Slice bytes, int flush_mode, Buffer *out) {
    compressor->next_in = (const Bytef *)bytes.data;
    compressor->avail_in = (uInt)bytes.length;
    do {
        compressor->next_out = (Bytef *)buffer_reserve(out, CHUNK_BYTES);
        compressor->avail_out = CHUNK_BYTES;
        deflate(compressor, flush_mode);
        out->length += CHUNK_BYTES - compressor->avail_out;
    } while (!compressor->avail_out);
}

void compressor_write(Compressor *compressor, Slice bytes, Buffer *out) {
    run_deflate(compressor, bytes, Z_SYNC_FLUSH, out);
}

void compressor_finish(Compressor *compressor, Buffer *out) { run_deflate(compressor, SLICE(""), Z_FINISH, out); }

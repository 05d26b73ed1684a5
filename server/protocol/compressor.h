/* One zlib deflate stream, for MCCP2. A Compressor uses about 30 KB. */
#pragma once

#include "base/buffer.h"

typedef struct z_stream_s Compressor;

[[nodiscard]] Compressor *compressor_new();
void compressor_free(Compressor *compressor);

/* Appends the compressed form of `bytes` to `out`, flushed so that the client can decompress all of it. */
void compressor_write(Compressor *compressor, Slice bytes, Buffer *out);

/* Appends the end of the stream to `out`, after which the client reads uncompressed bytes. Only compressor_free may
 * follow. */
void compressor_finish(Compressor *compressor, Buffer *out);

/* A free list of buffers. A connection acquires a buffer only while it has bytes to store, so an idle connection holds
 * no memory and a busy one causes no allocation. A zeroed BufferPool is empty. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

typedef struct {
    Array(Buffer) buffers;
    size_t total_bytes; /* the sum of the capacities of `buffers` */
} BufferPool;

/* Returns an empty buffer, which the caller owns. It has no storage if `pool` is empty. */
[[nodiscard]] Buffer buffer_pool_acquire(BufferPool *pool);

/* Moves the storage of `buffer` to `pool`, or frees it if it is large or `pool` is full. Leaves `buffer` zeroed. */
void buffer_pool_release(BufferPool *pool, Buffer *buffer);

/* Frees all buffers in `pool`. */
void buffer_pool_clear(BufferPool *pool);

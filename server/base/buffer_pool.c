#include "base/buffer_pool.h"

constexpr size_t MAX_POOLED_BUFFER_BYTES = 128 << 10;
constexpr size_t MAX_POOL_BYTES = 16 << 20;

Buffer buffer_pool_acquire(BufferPool *pool) {
    if (!pool->buffers.count) return (Buffer){};
    Buffer buffer = array_pop(&pool->buffers);
    pool->total_bytes -= buffer.capacity;
    return buffer;
}

void buffer_pool_release(BufferPool *pool, Buffer *buffer) {
    if (buffer->data && buffer->capacity <= MAX_POOLED_BUFFER_BYTES && pool->total_bytes < MAX_POOL_BYTES) {
        array_push(&pool->buffers, (Buffer){.data = buffer->data, .length = 0, .capacity = buffer->capacity});
        pool->total_bytes += buffer->capacity;
    } else {
        g_free(buffer->data);
    }
    *buffer = (Buffer){};
}

void buffer_pool_clear(BufferPool *pool) {
    array_each (buffer, &pool->buffers) buffer_free(buffer);
    array_free(&pool->buffers);
    pool->total_bytes = 0;
}

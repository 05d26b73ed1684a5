#include "base/shared_string.h"

/* Returns the block size for a string of `length` bytes and its NUL, rounded up to a size class. */
static size_t get_block_size(size_t length) {
    return (sizeof(SharedString) + length + SLAB_SIZE_CLASS_BYTES) / SLAB_SIZE_CLASS_BYTES * SLAB_SIZE_CLASS_BYTES;
}

static SharedString *initialize_string(SharedString *string, Slice bytes, bool is_slab_allocated) {
    *string =
        (SharedString){.reference_count = 1, .length = (uint32_t)bytes.length, .is_slab_allocated = is_slab_allocated};
    if (bytes.length) memcpy(string->bytes, bytes.data, bytes.length);
    string->bytes[bytes.length] = '\0';
    return string;
}

SharedString *shared_string_new(Slice bytes) {
    return initialize_string(g_malloc(sizeof(SharedString) + bytes.length + 1), bytes, false);
}

SharedString *shared_string_new_in_slab(SlabAllocator *allocator, Slice bytes) {
    return initialize_string(slab_allocator_allocate_block(allocator, get_block_size(bytes.length)), bytes, true);
}

void shared_string_free(SharedString *string) {
    if (string->is_slab_allocated)
        slab_allocator_free_block(string, get_block_size(string->length));
    else
        g_free(string);
}

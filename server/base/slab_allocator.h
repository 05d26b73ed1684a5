/* An allocator for small blocks that exist in millions: objects, property arrays and short strings. A block has no
 * header and is rounded up only to SLAB_SIZE_CLASS_BYTES, so the caller must pass its size when freeing it. Allocation
 * never fails: the process aborts when memory is exhausted. One thread at a time may use an allocator.
 *
 * Under AddressSanitizer, free blocks are poisoned and each block is followed by a poisoned redzone. A block that is
 * never freed is reported as a leak of its slab. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

constexpr int SLAB_SIZE_CLASS_BYTES = 8;      /* the difference between adjacent size classes */
constexpr int MAX_SLAB_BLOCK_BYTES = 128;     /* larger blocks come from malloc */
constexpr int MAX_EXACT_SLAB_ARRAY_COUNT = 8; /* see slab_allocator_resize_array */

typedef struct SlabAllocator SlabAllocator;

[[nodiscard]] SlabAllocator *slab_allocator_new();

/* Gives up the caller's ownership of `allocator`. Allocated blocks stay valid, and freeing the last of them frees the
 * allocator. */
void slab_allocator_close(SlabAllocator *allocator);

/* Returns an uninitialised block. `size` must be a non-zero multiple of SLAB_SIZE_CLASS_BYTES. */
[[nodiscard]] void *slab_allocator_allocate_block(SlabAllocator *allocator, size_t size);

/* Frees `block`. `size` must be the size that it was allocated with. */
void slab_allocator_free_block(void *block, size_t size);

/* Allocates a `Type`, and initialises it with the remaining arguments. */
#define slab_allocator_allocate_struct(allocator, Type, ...) \
    ((Type *)memcpy(slab_allocator_allocate_block(allocator, sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type)))

/* Resizes an array that stores no capacity from `count` to `new_count` items, and returns its new address. The capacity
 * is the count up to MAX_EXACT_SLAB_ARRAY_COUNT, and the next power of two above that. An empty array is nullptr. */
void *slab_allocator_resize_array(SlabAllocator *allocator, void *items, size_t item_size, uint32_t count,
                                  uint32_t new_count);

/* Returns all empty slabs to the operating system. The result is the number of slabs that remain. */
size_t slab_allocator_trim(SlabAllocator *allocator);

#include "base/slab_allocator.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>

#ifdef BELFRY_SANITIZED
#include <sanitizer/asan_interface.h>
constexpr size_t REDZONE_BYTES = 16;
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
constexpr size_t REDZONE_BYTES = 0;
#endif

/* The size and the alignment of a slab, so rounding a block's address down gives the address of its slab. */
constexpr size_t SLAB_BYTES = 256 << 10;

/* Once a size class has this many slabs, it will probably fill the next, whose pages are therefore faulted in with one
 * system call. */
constexpr size_t PREFAULT_THRESHOLD_SLAB_COUNT = 16;

typedef struct Slab {
    TAILQ_ENTRY(Slab) link; /* in SizeClass.available_slabs */
    SlabAllocator *allocator;
    void *free_list;          /* freed blocks; the first word of each points to the next */
    uint32_t block_bytes;     /* the size class */
    uint32_t allocated_count; /* blocks in use */
    uint32_t capacity;        /* blocks that fit */
    alignas(SLAB_SIZE_CLASS_BYTES) char blocks[];
} Slab;

typedef struct {
    TAILQ_HEAD(, Slab) available_slabs; /* the slabs that are not full */
    size_t slab_count;                  /* including full slabs */
    bool has_empty_slab; /* one is retained, so that repeatedly allocating and freeing one block maps no memory */
} SizeClass;

struct SlabAllocator {
    SizeClass size_classes[MAX_SLAB_BLOCK_BYTES / SLAB_SIZE_CLASS_BYTES];
    bool is_closed;
};

#ifdef BELFRY_SANITIZED
/* LeakSanitizer tracks only heap memory: it would neither report a mapped slab nor follow the pointers in it. */
static Slab *map_slab() { return aligned_alloc(SLAB_BYTES, SLAB_BYTES); }
static void unmap_slab(Slab *slab) { free(slab); }
#else
/* Returns nullptr on failure. Slabs bypass malloc: between its blocks, they would prevent the memory that a world load
 * frees from being returned to the operating system. */
static Slab *map_slab() {
    char *mapping = mmap(nullptr, 2 * SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    size_t misalignment = (uintptr_t)mapping % SLAB_BYTES;
    char *slab = mapping + SLAB_BYTES - misalignment;
    munmap(mapping, SLAB_BYTES - misalignment);
    if (misalignment) munmap(slab + SLAB_BYTES, misalignment);
    return (Slab *)slab;
}

static void unmap_slab(Slab *slab) { munmap(slab, SLAB_BYTES); }
#endif

static bool has_size_class(size_t size) { return size <= MAX_SLAB_BLOCK_BYTES; }

static SizeClass *get_size_class(SlabAllocator *allocator, size_t size) {
    return &allocator->size_classes[size / SLAB_SIZE_CLASS_BYTES - 1];
}

static void add_slab(SlabAllocator *allocator, SizeClass *size_class, size_t size) {
    Slab *slab = map_slab();
    if (!slab) g_error("out of memory: cannot allocate a slab of %zu bytes", SLAB_BYTES);
    if (++size_class->slab_count > PREFAULT_THRESHOLD_SLAB_COUNT) madvise(slab, SLAB_BYTES, MADV_POPULATE_WRITE);
    size_t usable_bytes = SLAB_BYTES - sizeof *slab;
    *slab = (Slab){.allocator = allocator,
                   .block_bytes = (uint32_t)size,
                   .capacity = (uint32_t)(usable_bytes / (size + REDZONE_BYTES))};
    ASAN_POISON_MEMORY_REGION(slab->blocks, usable_bytes);
    TAILQ_INSERT_HEAD(&size_class->available_slabs, slab, link);
}

static void remove_slab(SizeClass *size_class, Slab *slab) {
    assert(!slab->allocated_count);
    TAILQ_REMOVE(&size_class->available_slabs, slab, link);
    unmap_slab(slab);
    size_class->slab_count--;
}

void *slab_allocator_allocate_block(SlabAllocator *allocator, size_t size) {
    assert(size && size % SLAB_SIZE_CLASS_BYTES == 0);
    if (!has_size_class(size)) return g_malloc(size);
    SizeClass *size_class = get_size_class(allocator, size);
    if (TAILQ_EMPTY(&size_class->available_slabs)) add_slab(allocator, size_class, size);
    Slab *slab = TAILQ_FIRST(&size_class->available_slabs);
    if (!slab->allocated_count) size_class->has_empty_slab = false;
    /* If the free list is empty, the allocated blocks are contiguous from the start of the slab. */
    void *block = slab->free_list ? slab->free_list : slab->blocks + slab->allocated_count * (size + REDZONE_BYTES);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    if (slab->free_list) slab->free_list = *(void **)block;
    if (++slab->allocated_count == slab->capacity) TAILQ_REMOVE(&size_class->available_slabs, slab, link);
    return block;
}

void slab_allocator_free_block(void *block, size_t size) {
    if (!has_size_class(size)) {
        g_free(block);
        return;
    }
    Slab *slab = (Slab *)((char *)block - (uintptr_t)block % SLAB_BYTES);
    assert(size == slab->block_bytes);
    assert(slab->allocated_count);
    SlabAllocator *allocator = slab->allocator;
    SizeClass *size_class = get_size_class(allocator, size);
    *(void **)block = slab->free_list;
    slab->free_list = block;
    ASAN_POISON_MEMORY_REGION(block, size);
    /* A slab that was full is reused first: all of its pages are resident, and those of the newest slab may not be. */
    if (slab->allocated_count == slab->capacity) TAILQ_INSERT_HEAD(&size_class->available_slabs, slab, link);
    if (--slab->allocated_count) return;
    if (size_class->has_empty_slab) remove_slab(size_class, slab);
    size_class->has_empty_slab = true;
    if (allocator->is_closed) slab_allocator_close(allocator);
}

static size_t get_array_capacity(uint32_t count) {
    return count <= MAX_EXACT_SLAB_ARRAY_COUNT ? count : (size_t)1 << g_bit_storage(count - 1);
}

void *slab_allocator_resize_array(SlabAllocator *allocator, void *items, size_t item_size, uint32_t count,
                                  uint32_t new_count) {
    size_t size = get_array_capacity(count) * item_size;
    size_t new_size = get_array_capacity(new_count) * item_size;
    if (size == new_size) return items;
    if (!has_size_class(size) && !has_size_class(new_size)) return g_realloc(items, new_size);
    void *new_items = new_size ? slab_allocator_allocate_block(allocator, new_size) : nullptr;
    if (size && new_size) memcpy(new_items, items, MIN(size, new_size));
    if (size) slab_allocator_free_block(items, size);
    return new_items;
}

static void remove_empty_slab(SizeClass *size_class) {
    Slab *slab = TAILQ_FIRST(&size_class->available_slabs);
    while (slab->allocated_count) slab = TAILQ_NEXT(slab, link);
    remove_slab(size_class, slab);
    size_class->has_empty_slab = false;
}

size_t slab_allocator_trim(SlabAllocator *allocator) {
    size_t slab_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(allocator->size_classes); i++) {
        SizeClass *size_class = &allocator->size_classes[i];
        if (size_class->has_empty_slab) remove_empty_slab(size_class);
        slab_count += size_class->slab_count;
    }
    return slab_count;
}

SlabAllocator *slab_allocator_new() {
    SlabAllocator *allocator = g_new0(SlabAllocator, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(allocator->size_classes); i++)
        TAILQ_INIT(&allocator->size_classes[i].available_slabs);
    return allocator;
}

void slab_allocator_close(SlabAllocator *allocator) {
    allocator->is_closed = true;
    if (!slab_allocator_trim(allocator)) g_free(allocator);
}

/* Immutable, reference-counted byte strings. The count is not atomic, so one thread at a time may use a string. */
#pragma once

#include "base/slab_allocator.h"
#include "base/slice.h"

typedef struct {
    uint32_t reference_count;
    uint32_t length : 31;           /* in bytes, without the terminating NUL; under 2 GiB */
    uint32_t is_slab_allocated : 1; /* the string is a block of a slab allocator, not of malloc */
    char bytes[];                   /* NUL-terminated; may also contain NUL bytes */
} SharedString;

/* Returns a copy of `bytes`. The caller owns its one reference. */
[[nodiscard]] SharedString *shared_string_new(Slice bytes);

/* Returns a copy of `bytes` in a block of `allocator`. For a short string that avoids malloc's header and rounding,
 * which can be half of its size. The caller owns its one reference. */
[[nodiscard]] SharedString *shared_string_new_in_slab(SlabAllocator *allocator, Slice bytes);

/* Frees `string`, whose last reference has been released. */
void shared_string_free(SharedString *string);

static inline Slice shared_string_get_slice(const SharedString *string) {
    return (Slice){string->bytes, string->length};
}

/* Adds a reference to `string`, which may be nullptr, and returns `string`. */
static inline SharedString *shared_string_retain(SharedString *string) {
    if (string) string->reference_count++;
    return string;
}

/* Releases one reference to `string`, which may be nullptr. */
static inline void shared_string_release(SharedString *string) {
    if (string && !--string->reference_count) shared_string_free(string);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedString, shared_string_release)

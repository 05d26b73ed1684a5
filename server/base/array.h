/* Typed growable arrays. The operations are macros, so that they are inlined on every command's path; they may evaluate
 * their arguments more than once. A zeroed array is empty. Growth invalidates pointers to items, and aborts the process
 * if memory is exhausted or the capacity overflows. */
#pragma once

#include <glib.h>
#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define Array(Type)        \
    struct {               \
        Type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

/* Returns the capacity to which a full array of `capacity` items grows. */
static inline uint32_t array_double_capacity(uint32_t capacity) {
    uint32_t doubled;
    if (G_UNLIKELY(ckd_mul(&doubled, capacity ? capacity : 1, 2))) g_error("array capacity exceeds UINT32_MAX items");
    return doubled;
}

/* Ensures that one more item fits. */
#define array_grow_if_full(array)                                                                          \
    (G_UNLIKELY((array)->count == (array)->capacity)                                                       \
         ? (void)((array)->capacity = array_double_capacity((array)->capacity),                            \
                  (array)->items = g_realloc_n((array)->items, (array)->capacity, sizeof *(array)->items)) \
         : (void)0)

/* Ensures a capacity of at least `min_capacity` items, with at most one allocation. */
#define array_reserve(array, min_capacity)                                                                 \
    ((array)->capacity < (min_capacity)                                                                    \
         ? (void)((array)->capacity = (min_capacity),                                                      \
                  (array)->items = g_realloc_n((array)->items, (array)->capacity, sizeof *(array)->items)) \
         : (void)0)

/* Appends an item. The macro is variadic so that the item can be a compound literal, which contains commas. */
#define array_push(array, ...) (array_grow_if_full(array), (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

/* Inserts an item before the item at `index`, which may equal the count. */
#define array_insert(array, index, ...)                              \
    (array_grow_if_full(array),                                      \
     memmove((array)->items + (index) + 1, (array)->items + (index), \
             ((array)->count++ - (index)) * sizeof *(array)->items), \
     (void)((array)->items[index] = (__VA_ARGS__)))

/* Removes the item at `index`, and preserves the order of the other items. */
#define array_remove(array, index)                                        \
    (void)memmove((array)->items + (index), (array)->items + (index) + 1, \
                  (--(array)->count - (index)) * sizeof *(array)->items)

/* Removes and returns the last item. The array must not be empty. */
#define array_pop(array) ((array)->items[--(array)->count])

/* Sorts the items with the qsort comparison function `compare`. */
#define array_sort(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

/* Frees the array's storage, but nothing that its items own, and leaves the array empty. */
#define array_free(array) (g_free((array)->items), (void)memset((array), 0, sizeof *(array)))

/* Loops with the pointer `item` at each item in order. The array must not grow during the loop. */
#define array_each(item, array) for (auto item = (array)->items; item && item < (array)->items + (array)->count; item++)

/* Three-way comparison: -1 if `a` is less than `b`, 0 if they are equal, and 1 if `a` is greater. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

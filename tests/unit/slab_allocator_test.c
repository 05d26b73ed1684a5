#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef BELFRY_SANITIZED
#include <sanitizer/asan_interface.h>
#endif

#include "base/shared_string.h"
#include "base/slab_allocator.h"

constexpr size_t BLOCK_BYTES = 64;

/* Each item holds the address of its TestArray plus its index, so overlapping arrays corrupt each other visibly. */
typedef struct {
    uint64_t *items;
    uint32_t count;
} TestArray;

static void check_and_resize_array(SlabAllocator *allocator, TestArray *array, uint32_t count) {
    for (uint32_t i = 0; i < array->count; i++) assert_int_equal(array->items[i], (uintptr_t)array + i);
    array->items = slab_allocator_resize_array(allocator, array->items, sizeof *array->items, array->count, count);
    for (uint32_t i = array->count; i < count; i++) array->items[i] = (uintptr_t)array + i;
    array->count = count;
}

static void test_resize_preserves_array_items(void **) {
    constexpr int ARRAY_COUNT = 60000;
    constexpr int RESIZE_COUNT = 200000;
    SlabAllocator *allocator = slab_allocator_new();
    g_autofree TestArray *arrays = g_new0(TestArray, ARRAY_COUNT);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < RESIZE_COUNT; i++) {
        TestArray *array = &arrays[g_rand_int_range(random, 0, ARRAY_COUNT)];
        check_and_resize_array(allocator, array, (uint32_t)g_rand_int_range(random, 0, i % 10 ? 10 : 70));
    }
    for (int i = 0; i < ARRAY_COUNT; i++) {
        if (i % 1000 == 0) assert_true(slab_allocator_trim(allocator) > 0);
        check_and_resize_array(allocator, &arrays[i], 0);
        assert_null(arrays[i].items);
    }
    assert_int_equal(slab_allocator_trim(allocator), 0);
    slab_allocator_close(allocator);
}

static void test_trim_frees_only_empty_slabs(void **) {
    constexpr int BLOCK_COUNT = 20000; /* 1.2 MiB, which is more than four slabs */
    SlabAllocator *allocator = slab_allocator_new();
    g_autofree void **blocks = g_new(void *, BLOCK_COUNT);
    for (int i = 0; i < BLOCK_COUNT; i++) blocks[i] = slab_allocator_allocate_block(allocator, BLOCK_BYTES);
    assert_in_range(slab_allocator_trim(allocator), 5, 7);
    for (int i = 1; i < BLOCK_COUNT - 1; i++) slab_allocator_free_block(blocks[i], BLOCK_BYTES);
    assert_int_equal(slab_allocator_trim(allocator), 2);
    slab_allocator_free_block(blocks[0], BLOCK_BYTES);
    assert_int_equal(slab_allocator_trim(allocator), 1);
    slab_allocator_free_block(blocks[BLOCK_COUNT - 1], BLOCK_BYTES);
    assert_int_equal(slab_allocator_trim(allocator), 0);
    slab_allocator_close(allocator);
}

static void test_strings_outlive_closed_allocator(void **) {
    constexpr int MAX_LENGTH = 2 * MAX_SLAB_BLOCK_BYTES;
    g_autofree char *letters = g_strnfill(MAX_LENGTH, 'x');
    SlabAllocator *allocator = slab_allocator_new();
    SharedString *strings[MAX_LENGTH];
    for (size_t length = 0; length < MAX_LENGTH; length++)
        strings[length] = shared_string_new_in_slab(allocator, (Slice){letters, length});
    slab_allocator_close(allocator);
    for (size_t length = 0; length < MAX_LENGTH; length++) {
        assert_string_equal(strings[length]->bytes, letters + MAX_LENGTH - length);
        shared_string_release(strings[length]);
    }
}

static void test_free_with_wrong_size_aborts(void **) {
    SlabAllocator *allocator = slab_allocator_new();
    void *block = slab_allocator_allocate_block(allocator, BLOCK_BYTES);
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){});
        close(STDERR_FILENO);
        slab_allocator_free_block(block, BLOCK_BYTES + SLAB_SIZE_CLASS_BYTES);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGABRT);
    slab_allocator_free_block(block, BLOCK_BYTES);
    slab_allocator_close(allocator);
}

#ifdef BELFRY_SANITIZED
static void test_free_blocks_and_redzones_are_poisoned(void **) {
    SlabAllocator *allocator = slab_allocator_new();
    char *first = slab_allocator_allocate_block(allocator, BLOCK_BYTES);
    char *second = slab_allocator_allocate_block(allocator, BLOCK_BYTES);
    assert_null(__asan_region_is_poisoned(first, BLOCK_BYTES));
    assert_true(__asan_address_is_poisoned(first + BLOCK_BYTES));
    assert_true(__asan_address_is_poisoned(second + 2 * BLOCK_BYTES)); /* never allocated */

    slab_allocator_free_block(first, BLOCK_BYTES);
    for (size_t i = 0; i < BLOCK_BYTES; i++) assert_true(__asan_address_is_poisoned(first + i));
    assert_null(__asan_region_is_poisoned(second, BLOCK_BYTES));

    assert_ptr_equal(slab_allocator_allocate_block(allocator, BLOCK_BYTES), first);
    assert_null(__asan_region_is_poisoned(first, BLOCK_BYTES));
    slab_allocator_free_block(first, BLOCK_BYTES);
    slab_allocator_free_block(second, BLOCK_BYTES);
    slab_allocator_close(allocator);
}
#endif

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_resize_preserves_array_items),
        cmocka_unit_test(test_trim_frees_only_empty_slabs),
        cmocka_unit_test(test_strings_outlive_closed_allocator),
        cmocka_unit_test(test_free_with_wrong_size_aborts),
#ifdef BELFRY_SANITIZED
        cmocka_unit_test(test_free_blocks_and_redzones_are_poisoned),
#endif
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

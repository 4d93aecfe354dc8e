/* Blocks, arrays and arenas. Under AddressSanitizer these also prove the slack and the releases. */
#include "base/memory.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

static void blocks_are_aligned_zeroed_and_padded(void **)
{
    static const size_t sizes[] = {0, 1, 63, 64, 4097, (1 << 20) - 64, (2 << 20) - 1, 2 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint8_t *block = memory_allocate_zeroed(sizes[i], 1);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % MEMORY_SLACK, 0);
        assert_true(sizes[i] == 0 || (block[0] == 0 && !memcmp(block, block + 1, sizes[i] - 1)));
        memset(block, 0xff, sizes[i] + MEMORY_SLACK);
        free(block);
    }
}

static void sizes_that_overflow_are_refused(void **)
{
    arena owner = {};
    assert_null(memory_allocate(SIZE_MAX / 4 + 2, 4));
    assert_null(memory_allocate(SIZE_MAX - 8, 1));
    assert_null(memory_allocate_zeroed(2, SIZE_MAX / 2 + 1));
    assert_null(arena_allocate(&owner, SIZE_MAX / 8 + 2, 8));
    assert_null(arena_allocate(&owner, SIZE_MAX - 8, 1));
}

static void arrays_grow_geometrically_and_survive_failure(void **)
{
    ARRAY(uint32_t) squares = {};
    int growths = 0;
    for (uint32_t i = 0; i < 50000; i++) {
        growths += squares.count == squares.capacity;
        assert_true(ARRAY_PUSH(squares, i * i));
    }
    assert_in_range(growths, 1, 20);
    assert_false(ARRAY_RESERVE(squares, SIZE_MAX / 2));
    assert_int_equal(squares.count, 50000);
    for (uint32_t i = 0; i < squares.count; i++)
        assert_int_equal(squares.items[i], i * i);
    free(squares.items);
}

static void arena_allocations_are_aligned_and_apart(void **)
{
    enum { COUNT = 250 };
    arena owner = {};
    uint64_t seed = 1;
    for (int round = 0; round < 3; round++) {
        uint8_t *starts[COUNT];
        size_t sizes[COUNT];
        for (int i = 0; i < COUNT; i++) {
            sizes[i] = random_bits(&seed) % (1U << random_bits(&seed) % 18);
            starts[i] = arena_allocate(&owner, sizes[i], 1);
            assert_non_null(starts[i]);
            assert_int_equal((uintptr_t)starts[i] % 16, 0);
            memset(starts[i], i, sizes[i]);
        }
        size_t overwritten = 0;
        for (int i = 0; i < COUNT; i++)
            for (size_t j = 0; j < sizes[i]; j++)
                overwritten += starts[i][j] != i;
        assert_int_equal(overwritten, 0);
        arena_release(&owner);
    }
}

static void arenas_copy_and_adopt(void **)
{
    arena owner = {};
    const double values[] = {1.5, -2, 3};
    assert_non_null(arena_copy(&owner, nullptr, 0, 8));
    assert_memory_equal(arena_copy(&owner, values, 3, sizeof *values), values, sizeof values);
    assert_string_equal(arena_copy_text(&owner, "handedness", 4), "hand");
    assert_true(arena_adopt(&owner, memory_allocate(100, 1)));
    arena_release(&owner);
    assert_int_equal(owner.blocks.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_zeroed_and_padded),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(arrays_grow_geometrically_and_survive_failure),
        cmocka_unit_test(arena_allocations_are_aligned_and_apart),
        cmocka_unit_test(arenas_copy_and_adopt),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

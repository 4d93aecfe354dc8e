/* Welding positions that are drawn from a known set. */
#include "support/check.h"

#include "base/memory.h"
#include "scene/weld.h"

#include <stdlib.h>

static void check_weld(uint32_t count, uint32_t places, thread_pool *pool)
{
    float *positions = memory_allocate(count, sizeof(float[3]));
    uint32_t *expected = memory_allocate(count, sizeof *expected);
    uint32_t *first = memory_allocate(count, sizeof *first);
    uint32_t *seen = memory_allocate_zeroed(places, sizeof *seen);
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = random_bits(&seed) % places, row = place / 64, layer = row / 64;
        const float position[3] = {(float)(place % 64), (float)(row % 64), (float)layer};
        memcpy(positions + 3 * (size_t)i, position, sizeof position);
        seen[place] = seen[place] ? seen[place] : i + 1;
        expected[i] = seen[place] - 1;
    }
    assert_true(weld_positions(positions, count, pool, first));
    assert_memory_equal(first, expected, count * sizeof *first);
    free(positions);
    free(expected);
    free(first);
    free(seen);
}

/* The largest has enough places for some to share all 32 bits of their hash. */
static void each_position_gets_its_first_index(void **)
{
    static const uint32_t sizes[][2] = {
        {1, 1}, {100, 7}, {70000, 1}, {70000, 9000}, {600000, 900000}};
    thread_pool *pool = pool_create(3);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_weld(sizes[i][0], sizes[i][1], nullptr);
        check_weld(sizes[i][0], sizes[i][1], pool);
    }
    pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_position_gets_its_first_index)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Items that are written on many threads must read as if one had written them. */
#include "formats/write/json_output.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

static void emit_square(output *out, const void *context, size_t index)
{
    (void)context;
    emit_raw(out, NULL, "[");
    emit_integer(out, NULL, (uint64_t)index * index);
    put_text(out, "]");
}

static void items_keep_their_order_and_their_commas(void **state)
{
    (void)state;
    static const size_t counts[] = {0, 1, 4096, 4097, 8192, 266240, 600001};
    thread_pool *pool = pool_create(3);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char *expected = malloc(20 * counts[i] + 2), *end = stpcpy(expected, "[");
        for (size_t item = 0; item < counts[i]; item++)
            end += snprintf(end, 20, "%s[%zu]", item ? ", " : "", item * item);
        output out = {0};
        put_text(&out, "[");
        put_items(&out, pool, counts[i], emit_square, NULL);
        assert_int_equal(out.bytes.count, end - expected);
        assert_memory_equal(out.bytes.items, expected, out.bytes.count);
        free(out.bytes.items);
        free(expected);
    }
    pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(items_keep_their_order_and_their_commas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

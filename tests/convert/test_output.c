/* Numbers and items on their way to a text file. */
#include "formats/text.h"
#include "formats/write/json_output.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

static void numbers_are_short_and_read_back_exactly(void **)
{
    output text = {};
    emit_floats(&text, nullptr, (float[]){0.1F, -2.5F, 1e-7F, 16777216, -0.F, NAN}, 6);
    emit_doubles(&text, "d", (double[]){0.1 + 0.2, 1e300, -1234.5678}, 3);
    put_bytes(&text, "", 1);
    assert_string_equal(text.bytes.items,
                        "[0.1, -2.5, 0.0000001, 16777216, 0, 0], "
                        "\"d\": [0.30000000000000004, 1.0000000000000001e+300, -1234.5678]");
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        const double wide =
            ldexp(random_between(&seed, -1, 1), (int)(random_bits(&seed) % 260) - 140);
        double ours;
        text.bytes.count = 0;
        put_double(&text, wide);
        put_bytes(&text, "", 1);
        assert_true(strtod(text.bytes.items, nullptr) == wide);
        text.bytes.count = 0;
        put_float(&text, (float)wide);
        put_bytes(&text, (char[MEMORY_SLACK]){}, MEMORY_SLACK);
        assert_true(strtof(text.bytes.items, nullptr) == (float)wide);
        assert_non_null(text_read_number(text.bytes.items, &ours));
        assert_true((float)ours == (float)wide);
    }
    free(text.bytes.items);
}

static void emit_square(output *out, const void *, size_t index)
{
    emit_raw(out, nullptr, "[");
    emit_integer(out, nullptr, (uint64_t)index * index);
    put_text(out, "]");
}

static void items_keep_their_order_and_their_commas(void **)
{
    static const size_t counts[] = {0, 1, 4096, 4097, 8192, 266240, 600001};
    thread_pool *pool = pool_create(3);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char *expected = malloc(20 * counts[i] + 2), *end = stpcpy(expected, "[");
        for (size_t item = 0; item < counts[i]; item++)
            end += snprintf(end, 20, "%s[%zu]", item ? ", " : "", item * item);
        output out = {};
        put_text(&out, "[");
        put_items(&out, pool, counts[i], emit_square, nullptr);
        assert_int_equal(out.bytes.count, end - expected);
        assert_memory_equal(out.bytes.items, expected, out.bytes.count);
        free(out.bytes.items);
        free(expected);
    }
    pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_and_read_back_exactly),
        cmocka_unit_test(items_keep_their_order_and_their_commas),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

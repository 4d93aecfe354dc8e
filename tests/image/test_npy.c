/* The bytes of .npy files, against version 1.0 of NumPy's format. */
#include "base/file.h"
#include "support/scratch.h"

#include <chiral/array.h>

#include <stdlib.h>
#include <string.h>

static void expect_file(chiral_array array, const char *dictionary)
{
    blob file;
    assert_true(chiral_array_save_npy(&array, "a.npy", nullptr));
    assert_true(file_read("a.npy", UINT32_MAX, &file, nullptr));
    assert_memory_equal(file.bytes, "\x93NUMPY\1\0", 8);
    const size_t start = 10 + file.bytes[8] + 256 * file.bytes[9], length = strlen(dictionary);
    assert_int_equal(start % 64, 0);
    assert_memory_equal(file.bytes + 10, dictionary, length);
    assert_int_equal(10 + length + strspn((char *)file.bytes + 10 + length, " "), start - 1);
    assert_int_equal(file.bytes[start - 1], '\n');
    assert_int_equal(file.size - start, 4 * array.width * array.height * array.channels);
    assert_memory_equal(file.bytes + start, array.values, file.size - start);
    free(file.bytes);
}

static void rows_come_first_and_one_channel_has_no_axis(void **)
{
    int32_t ids[] = {0, 1, -1, 70000, 4, 5};
    expect_file((chiral_array){3, 2, 1, CHIRAL_INT32, ids},
                "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3)}");
    float normals[] = {0, 1, 0, 0.6F, 0, -0.8F};
    expect_file((chiral_array){2, 1, 3, CHIRAL_FLOAT32, normals},
                "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 3)}");
}

static void an_empty_array_is_refused(void **)
{
    chiral_error error;
    assert_false(
        chiral_array_save_npy(&(chiral_array){1, 1, 1, CHIRAL_INT32, nullptr}, "a.npy", &error));
    assert_string_equal(error.message, "a.npy: the array is empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(rows_come_first_and_one_channel_has_no_axis),
        scratch_test(an_empty_array_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

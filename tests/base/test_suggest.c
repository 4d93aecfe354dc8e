/* Suggesting the word that was meant. */
#include "base/memory.h"
#include "support/check.h"

#include <chiral/utility.h>

static void suggestions_are_the_nearest_word_or_none(void **)
{
    const char *const words[] = {"size", "samples", "shadows", "background", "up"};
    const char *const pairs[][2] = {{"szie", "size"},        {"sample", "samples"},
                                    {"SHADOW", "shadows"},   {"back", "background"},
                                    {"shadows2", "shadows"}, {"bakgruond", "background"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(chiral_word_suggest(pairs[i][0], words, COUNT_OF(words)), pairs[i][1]);
    assert_null(chiral_word_suggest("teapot", words, COUNT_OF(words)));
    assert_null(chiral_word_suggest("", words, COUNT_OF(words)));
    assert_null(chiral_word_suggest("size", words, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suggestions_are_the_nearest_word_or_none),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

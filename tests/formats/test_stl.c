/* The colours in a binary STL's spare bytes. */
#include "models.h"

#include <string.h>

static chiral_scene *load_two_facets(const char *header, uint16_t first, uint16_t second)
{
    uint8_t file[84 + 2 * 50] = {[80] = 2};
    memcpy(file, header, strlen(header) + 1);
    memcpy(file + 96, (float[9]){[3] = 1, [7] = 1}, 36);
    memcpy(file + 146, (float[9]){[3] = -1, [7] = -1}, 36);
    memcpy(file + 132, &first, 2);
    memcpy(file + 182, &second, 2);
    return expect_clean(try_bytes("a.stl", file, sizeof file));
}

static void both_conventions_are_read(void **state)
{
    (void)state;
    chiral_scene *scene = load_two_facets("", 0x801f, 0xfc00);
    assert_vector(corner_color(scene, 0, 0), 0, 0, 1);
    assert_vector(corner_color(scene, 0, 3), 1, 0, 0);
    chiral_scene_destroy(scene);
    scene = load_two_facets("COLOR=\xff\xff", 0x001f, 0x8000);
    assert_vector(corner_color(scene, 0, 0), 1, 0, 0);
    assert_vector(corner_color(scene, 0, 3), 1, 1, 0);
    chiral_scene_destroy(scene);
}

static void constants_and_rubbish_are_not_colours(void **state)
{
    (void)state;
    chiral_scene *scenes[3] = {load_two_facets("COLOR=\xff\xff", 0, 0),
                               load_two_facets("", 0xcccc, 0xcccc),
                               load_two_facets("", 0x9234, 0x1234)};
    for (size_t i = 0; i < 3; i++) {
        assert_null(scenes[i]->parts.items[0].geometry.colors);
        chiral_scene_destroy(scenes[i]);
    }
}

static void an_odd_count_is_explained(void **state)
{
    (void)state;
    uint8_t file[84 + 50] = {0};
    memcpy(file + 96, (float[9]){[3] = 1, [7] = 1}, 36);
    chiral_scene_destroy(
        expect_warning(try_bytes("standard input", file, sizeof file), "count is 0"));
    file[83] = 1;
    expect_error(try_bytes("a.stl", file, sizeof file), "big-endian");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_conventions_are_read),
        cmocka_unit_test(constants_and_rubbish_are_not_colours),
        cmocka_unit_test(an_odd_count_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

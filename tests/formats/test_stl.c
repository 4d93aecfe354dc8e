/* STL as programs write it: colours in its spare bytes, wrong counts and untidy text. */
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

static void magics_and_viscam_colours_are_read(void **)
{
    chiral_scene *scene = load_two_facets("", 0x801f, 0xfc00);
    assert_vector(corner_color(scene, 0, 0), 0, 0, 1);
    assert_vector(corner_color(scene, 0, 3), 1, 0, 0);
    chiral_scene_destroy(scene);
    scene = load_two_facets("COLOR=\xff\xff", 0x001f, 0x8000);
    assert_vector(corner_color(scene, 0, 0), 1, 0, 0);
    assert_vector(corner_color(scene, 0, 3), 1, 1, 0);
    chiral_scene_destroy(scene);
}

static void constants_and_rubbish_are_not_colours(void **)
{
    chiral_scene *scenes[3] = {load_two_facets("COLOR=\xff\xff", 0, 0),
                               load_two_facets("", 0xcccc, 0xcccc),
                               load_two_facets("", 0x9234, 0x1234)};
    for (size_t i = 0; i < 3; i++) {
        assert_null(scenes[i]->parts.items[0].geometry.colors);
        chiral_scene_destroy(scenes[i]);
    }
}

static void an_odd_count_is_explained(void **)
{
    uint8_t file[84 + 50] = {};
    memcpy(file + 96, (float[9]){[3] = 1, [7] = 1}, 36);
    chiral_scene_destroy(
        expect_warning(try_bytes("standard input", file, sizeof file), "count is 0"));
    file[83] = 1;
    expect_error(try_bytes("a.stl", file, sizeof file), "big-endian");
}

#define FACET                                                                                      \
    "facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet "

static void ascii_stl_needs_neither_lines_nor_an_end(void **)
{
    chiral_scene *scene = expect_clean(try_text("solid a facet of life " FACET FACET));
    assert_int_equal(scene->drawn_elements, 2);
    chiral_scene_destroy(scene);
    expect_error(try_text("solid\n" FACET "\nfacet normal 0 0 1\nvertex 0 0 0\n"),
                 "line 4: expected \"outer loop\"");
}

static void ascii_stl_may_be_untidy(void **)
{
    static const char *const texts[] = {
        "# facet normal\nsolid a\n" FACET "\n# facet normal\n" FACET,
        FACET FACET,
        "solid a\n" FACET "endsolid\n\xef\xbb\xbfsolid b\n" FACET,
        "solid\n" FACET
        "facet normal 0 1 outerloop vertex 0 0 0 vertex 1 0 0 vertex 0 1 1 endloop endfacet",
    };
    static const char padded[] = "solid a\0\0\0\n" FACET FACET;
    for (size_t i = 0; i <= COUNT_OF(texts); i++) {
        chiral_scene *scene = expect_clean(
            i < COUNT_OF(texts) ? try_text(texts[i]) : try_bytes("a.stl", padded, sizeof padded));
        assert_int_equal(scene->drawn_elements, 2);
        chiral_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(magics_and_viscam_colours_are_read),
        cmocka_unit_test(constants_and_rubbish_are_not_colours),
        cmocka_unit_test(an_odd_count_is_explained),
        cmocka_unit_test(ascii_stl_needs_neither_lines_nor_an_end),
        cmocka_unit_test(ascii_stl_may_be_untidy),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

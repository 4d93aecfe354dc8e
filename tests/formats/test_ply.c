/* What PLY files hold besides plain faces. */
#include "models.h"
#include "support/scratch.h"

#define START "ply\nformat ascii 1.0\n"
#define VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define POINT "element vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
#define COLORS "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define FACES "element face 2\nproperty list uchar int vertex_indices\n"
#define SQUARE "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n"

static void strips_wind_one_way_and_restart(void **)
{
    chiral_scene *scene = expect_clean(
        try_text(START VERTICES "element tristrips 1\nproperty list int int vertex_indices\n" SQUARE
                                "8 0 1 2 3 -1\n0 1 3\n"));
    assert_int_equal(scene->drawn_elements, 3);
    for (size_t corner = 0; corner < 9; corner++)
        assert_vector(corner_normal(scene, 0, corner), 0, 0, 1);
    chiral_scene_destroy(scene);
}

static void faces_have_their_own_colours(void **)
{
    chiral_scene *scene =
        expect_clean(try_text(START "Made by a scanner\n" VERTICES FACES COLORS SQUARE
                                    "3 0 1 2 255 0 0\n3 2 1 3 0 128 0"));
    for (size_t corner = 0; corner < 3; corner++) {
        assert_vector(corner_color(scene, 0, corner), 1, 0, 0);
        assert_vector(corner_color(scene, 0, 3 + corner), 0, 0.215861, 0);
    }
    chiral_scene_destroy(scene);
}

static void edges_are_lines_and_bare_vertices_are_points(void **)
{
    chiral_scene *scene = expect_clean(try_text(
        START VERTICES "element edge 1\nproperty int vertex1\nproperty int vertex2\n" COLORS SQUARE
                       "3 1 0 0 255\n"));
    assert_int_equal(scene->parts.items[0].geometry.topology, CHIRAL_LINES);
    assert_vector(corner_position(scene, 0, 0), 1, 1, 0);
    assert_vector(corner_color(scene, 0, 1), 0, 0, 1);
    chiral_scene_destroy(scene);

    scene = expect_warning(try_text(START VERTICES "element face 0\nend_header\n"
                                                   "0 0 0\nnan 0 0\n0 1 0\n1 1 0\n"),
                           "point 1: a vertex is not finite");
    assert_int_equal(scene->parts.items[0].geometry.topology, CHIRAL_POINTS);
    assert_int_equal(scene->drawn_elements, 3);
    chiral_scene_destroy(scene);
}

static void comments_name_textures(void **)
{
    write_picture("first.png", 0);
    write_picture("second one.png", 0);
    write_text("a.ply", START
               "comment TextureFile first.png\ncomment TextureFile second one.png\n" VERTICES FACES
               "property list uchar float texcoord\nproperty int texnumber\n" SQUARE
               "3 0 1 2 6 0 0 1 0 0 1 1\n3 2 1 3 6 0.5 0.25 1 0 1 1 0\n");
    chiral_scene *scene = expect_clean(try_file("a.ply", nullptr));
    assert_string_equal(part_material(scene, 1)->name, "second one.png");
    assert_int_equal(scene->parts.items[0].numbers[0], 1);
    assert_vector(corner_uv(scene, 0, 0), 0.5, 0.75, 0);
    assert_vector(corner_uv(scene, 1, 2), 0, 0, 0);
    chiral_scene_destroy(scene);
}

static void any_type_is_read_in_either_order(void **)
{
    static const char file[] = "ply\nformat binary_big_endian 1.0\nelement vertex 2\n"
                               "property char x\nproperty short y\nproperty uint z\n"
                               "property ushort red\nproperty ushort green\nproperty ushort blue\n"
                               "end_header\n"
                               "\xfe\xff\x00\x00\x00\x01\x02\xff\xff\x00\x00\x80\x80"
                               "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00";
    chiral_scene *scene = expect_clean(try_bytes("data", file, sizeof file - 1));
    assert_vector(corner_position(scene, 0, 0), -2, -256, 258);
    assert_vector(corner_color(scene, 0, 0), 1, 0, 0.215861);
    chiral_scene_destroy(scene);
}

static void records_must_match_the_header(void **)
{
    expect_error(try_text(START VERTICES "end_header\n0 0 0\n1 0\n0 1 0\n1 1 0\n"),
                 "line 9: this vertex has fewer values");
    expect_error(try_text(START VERTICES "property\xc2\xa0int a\n" SQUARE),
                 "line 7: there is a no-break");
    expect_error(try_text(START VERTICES FACES SQUARE "3 0 1 2\n-3 0 1 2\n"), "line 15: -3 is not");
    chiral_scene_destroy(
        expect_warning(try_text(START VERTICES SQUARE "3 0 1 2\n"), "8 bytes follow the data"));
    chiral_scene_destroy(expect_warning(try_text(START VERTICES FACES SQUARE "3 0 1 2 9\n3 2 1 3"),
                                        "line 14: this face has more values"));
}

static void colours_come_in_many_forms(void **)
{
    static const char *const forms[][2] = {
        {"uint rgba", "4294934528"},
        {"int rgb", "-32768"},
        {"float rgb", "2.34639693e-38"}, /* 0x00ff8000 */
        {"float rgb", "4294934528"},
        {"ushort red\nproperty ushort green\nproperty ushort blue", "255 128 0"},
        {"char red\nproperty char green\nproperty char blue", "-1 -128 0"},
        {"float scalar_Red\nproperty float scalar_Green\nproperty float scalar_Blue", "255 128 0"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char text[512];
        snprintf(text, sizeof text, START POINT "property %s\nend_header\n0 0 0 %s\n", forms[i][0],
                 forms[i][1]);
        chiral_scene *scene = expect_clean(try_text(text));
        assert_vector(corner_color(scene, 0, 0), 1, 0.215861, 0);
        chiral_scene_destroy(scene);
    }
}

static void a_colour_packed_in_a_float_keeps_its_bits(void **)
{
    /* As a float it is a signalling NaN, which any arithmetic would change. */
    static const char file[] =
        "ply\nformat binary_little_endian 1.0\n" POINT
        "property float rgb\nend_header\n\0\0\0\0\0\0\0\0\0\0\0\0\xff\0\x80\xff";
    chiral_scene *scene = expect_clean(try_bytes("a.ply", file, sizeof file - 1));
    assert_vector(corner_color(scene, 0, 0), 0.215861, 0, 1);
    chiral_scene_destroy(scene);
    chiral_scene_destroy(
        expect_warning(try_text(START POINT "property float rgb\nend_header\n0 0 0 -nan\n"),
                       "printed as \"-nan\""));
    chiral_scene_destroy(expect_warning(
        try_text(START POINT "property double rgb\nend_header\n0 0 0 1\n"), "rgb is ignored"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strips_wind_one_way_and_restart),
        cmocka_unit_test(faces_have_their_own_colours),
        cmocka_unit_test(edges_are_lines_and_bare_vertices_are_points),
        scratch_test(comments_name_textures),
        cmocka_unit_test(any_type_is_read_in_either_order),
        cmocka_unit_test(records_must_match_the_header),
        cmocka_unit_test(colours_come_in_many_forms),
        cmocka_unit_test(a_colour_packed_in_a_float_keeps_its_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

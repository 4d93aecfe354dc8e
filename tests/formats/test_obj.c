/* OBJ's geometry. */
#include "models.h"
#include "support/scratch.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define ROOF "v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\n"

static void corners_keep_their_order_and_attributes(void **)
{
    chiral_scene *scene = expect_clean(
        try_text(SQUARE "vt 0.25 0.75\nvt 1\nvn 0 3 4\rf 3/1/1 1/2/1 -3//-1\nf 1/1 3/ 4"));
    assert_vector(corner_position(scene, 0, 0), 1, 1, 0);
    assert_vector(corner_position(scene, 0, 2), 1, 0, 0);
    assert_vector(corner_uv(scene, 0, 0), 0.25, 0.25, 0);
    assert_vector(corner_uv(scene, 0, 1), 1, 1, 0);
    assert_vector(corner_uv(scene, 0, 3), 0.25, 0.25, 0);
    assert_vector(corner_normal(scene, 0, 1), 0, 0.6, 0.8);
    assert_vector(corner_normal(scene, 0, 3), 0, 0, 1);
    chiral_scene_destroy(scene);
}

static void vertex_colours_are_srgb_in_either_range(void **)
{
    const char *const files[] = {"v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3",
                                 "v 0 0 0\nv 1 0 0 255 127.5 0\nv 0 1 0 1\nf 1 2 3"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        chiral_scene *scene = expect_clean(try_text(files[i]));
        assert_vector(corner_color(scene, 0, 0), 1, 1, 1);
        assert_vector(corner_color(scene, 0, 1), 1, 0.214041, 0);
        assert_vector(corner_color(scene, 0, 2), 1, 1, 1);
        chiral_scene_destroy(scene);
    }
}

static void smoothing_groups_overrule_the_angle(void **)
{
    chiral_scene *scene = expect_clean(try_text(ROOF "s 1\nf 1 3 2\nf 1 2 4"));
    assert_vector(corner_normal(scene, 0, 0), sqrt(0.5), 0, sqrt(0.5));
    chiral_scene_destroy(scene);

    const char *const sharp[] = {ROOF "f 1 3 2\nf 1 2 4", ROOF "s 1\nf 1 3 2\ns 2\nf 1 2 4",
                                 ROOF "v -1 0 0.01\ns off\nf 1 3 2\nf 1 2 5\ns 1\nf 1 2 4",
                                 ROOF "f 1 3 2\ns off\nf 1 2 4"};
    for (size_t i = 0; i < COUNT_OF(sharp); i++) {
        scene = expect_clean(try_text(sharp[i]));
        assert_vector(corner_normal(scene, 0, 0), 0, 0, 1);
        chiral_scene_destroy(scene);
    }
}

static void objects_and_groups_are_nodes(void **)
{
    chiral_scene *scene = expect_clean(try_text(
        SQUARE "o car\ng unused\ng left wheel\nf 1 2 3\ng body\nf 1 3 4\ng left wheel\nf 1 2 4\n"
               "o road\nf 2 3 4\n"));
    const scene_node *nodes = scene->nodes.items;
    assert_int_equal(scene->nodes.count, 4);
    assert_string_equal(nodes[0].name, "car");
    assert_string_equal(nodes[1].name, "left wheel");
    assert_int_equal(nodes[2].parent, 0);
    assert_int_equal(nodes[3].parent, CHIRAL_NONE);
    assert_int_equal(scene->meshes.items[nodes[1].mesh].element_count, 2);
    chiral_scene_destroy(scene);
}

static void lines_and_points_are_drawn(void **)
{
    chiral_scene *scene = expect_clean(try_text(SQUARE "p 4\nl 1 2 3\nf 1 2 3\n"));
    assert_int_equal(scene->parts.items[1].geometry.topology, CHIRAL_LINES);
    assert_int_equal(part_element_count(&scene->parts.items[1]), 2);
    assert_vector(corner_position(scene, 1, 2), 1, 0, 0);
    assert_vector(corner_position(scene, 2, 0), 0, 1, 0);
    chiral_scene_destroy(scene);

    scene = expect_clean(try_text(SQUARE "vn 0 0 0\nvn 0 0 0\nvn 0 0 0\nvn 0 0 0"));
    assert_null(scene->parts.items[0].geometry.normals);
    assert_int_equal(scene->parts.items[0].geometry.topology, CHIRAL_POINTS);
    assert_int_equal(scene->drawn_elements, 4);
    chiral_scene_destroy(scene);
}

static void faults_name_their_line(void **)
{
    expect_error(try_text("v 0 0 0\r\nv 1,5 0 0\r\n"), "line 2: \"1,5\" has a comma");
    expect_error(try_text(SQUARE "v 1 2\n"), "line 5: expected 3 numbers");
    expect_error(try_text(SQUARE "f 1 2 x\n"), "line 5: \"x\" is not an index");
    expect_error(try_text(SQUARE "f 1 2 4294967297\n"), "index 4294967297 is out of range");
    expect_error(try_text("v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3"), "no triangle has any area");
    chiral_scene_destroy(expect_warning(try_text(SQUARE "f 1 2 3\nsurf 0 1"), "line 6: free-form"));
    chiral_scene_destroy(expect_warning(try_text(SQUARE "ff 1 2 3"), "\"ff\" is not an OBJ"));
}

static void triangles_keep_their_numbers(void **)
{
    write_text("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    write_text("a.obj", SQUARE "v nan 0 0\nusemtl red\nf 1 2 3 4\nusemtl blue\nf 1 2 5\nf 1 2\n"
                               "f 1 2 4\nusemtl red\nf 2 3 4\nmtllib a.mtl");
    chiral_scene *scene = expect_warning(try_file("a.obj", nullptr), "triangle 2: a vertex is not");
    const mesh_part *parts = scene->parts.items;
    assert_int_equal(scene->drawn_elements, 4);
    assert_memory_equal(parts[0].numbers, ((uint32_t[]){0, 1, 5}), 3 * sizeof(uint32_t));
    assert_int_equal(parts[1].numbers[0], 4);
    assert_true(part_material(scene, 1)->color.b == 1 && part_material(scene, 1)->double_sided);
    chiral_scene_destroy(scene);
}

static void polypaint_colours_the_vertices(void **)
{
    chiral_scene *scene =
        expect_clean(try_text(SQUARE "#MRGB ffff0000ff00FF00\n#MRGB 000000ffff000001\nf 1 2 3"));
    assert_vector(corner_color(scene, 0, 0), 1, 0, 0);
    assert_vector(corner_color(scene, 0, 1), 0, 1, 0);
    assert_vector(corner_color(scene, 0, 2), 0, 0, 1);
    chiral_scene_destroy(scene);
    chiral_scene_destroy(
        expect_warning(try_text(SQUARE "#MRGB ffff0000\nf 1 2 3"), "for 4 vertices"));
}

static void joined_files_keep_their_first_lines(void **)
{
    chiral_scene *scene = expect_clean(try_text("f 1 2 5\n" SQUARE "\xef\xbb\xbfv 7 8 9\n"));
    assert_vector(corner_position(scene, 0, 2), 7, 8, 9);
    chiral_scene_destroy(scene);
}

static void a_faceted_mesh_shares_its_vertices_and_has_no_normals(void **)
{
    chiral_scene *scene = expect_clean(try_text(ROOF "s 1\ns off\nf 1 3 2\ng b\ns 0\ng\nf 1 2 4"));
    assert_null(scene->parts.items[0].geometry.normals);
    assert_int_equal(scene->parts.items[0].geometry.vertex_count, 4);
    chiral_scene_destroy(scene);
    scene = expect_clean(try_text(ROOF "vn 0 0.6 0.8\ns off\nf 1//1 3//1 2//1"));
    assert_vector(corner_normal(scene, 0, 0), 0, 0.6, 0.8);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_keep_their_order_and_attributes),
        cmocka_unit_test(vertex_colours_are_srgb_in_either_range),
        cmocka_unit_test(smoothing_groups_overrule_the_angle),
        cmocka_unit_test(objects_and_groups_are_nodes),
        cmocka_unit_test(lines_and_points_are_drawn),
        cmocka_unit_test(faults_name_their_line),
        scratch_test(triangles_keep_their_numbers),
        cmocka_unit_test(polypaint_colours_the_vertices),
        cmocka_unit_test(joined_files_keep_their_first_lines),
        cmocka_unit_test(a_faceted_mesh_shares_its_vertices_and_has_no_normals),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

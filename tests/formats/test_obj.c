/* OBJ geometry and MTL materials. */
#include "models.h"
#include "support/scratch.h"

#include <string.h>
#include <sys/stat.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define ROOF "v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\n"

static void corners_keep_their_order_and_attributes(void **state)
{
    (void)state;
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

static void vertex_colours_are_srgb_in_either_range(void **state)
{
    (void)state;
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

static void smoothing_groups_overrule_the_angle(void **state)
{
    (void)state;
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

static void objects_and_groups_are_nodes(void **state)
{
    (void)state;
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

static void lines_and_points_are_drawn(void **state)
{
    (void)state;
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

static void faults_name_their_line(void **state)
{
    (void)state;
    expect_error(try_text("v 0 0 0\r\nv 1,5 0 0\r\n"), "line 2: \"1,5\" has a comma");
    expect_error(try_text(SQUARE "v 1 2\n"), "line 5: expected 3 numbers");
    expect_error(try_text(SQUARE "f 1 2 x\n"), "line 5: \"x\" is not an index");
    expect_error(try_text(SQUARE "f 1 2 4294967297\n"), "index 4294967297 is out of range");
    expect_error(try_text("v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3"), "no triangle has any area");
    chiral_scene_destroy(expect_warning(try_text(SQUARE "f 1 2 3\nsurf 0 1"), "line 6: free-form"));
    chiral_scene_destroy(expect_warning(try_text(SQUARE "ff 1 2 3"), "\"ff\" is not an OBJ"));
}

static void triangles_keep_their_numbers(void **state)
{
    (void)state;
    write_text("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    write_text("a.obj", SQUARE "v nan 0 0\nusemtl red\nf 1 2 3 4\nusemtl blue\nf 1 2 5\nf 1 2\n"
                               "f 1 2 4\nusemtl red\nf 2 3 4\nmtllib a.mtl");
    chiral_scene *scene = expect_warning(try_file("a.obj", NULL), "triangle 2: a vertex is not");
    const mesh_part *parts = scene->parts.items;
    assert_int_equal(scene->drawn_elements, 4);
    assert_memory_equal(parts[0].numbers, ((uint32_t[]){0, 1, 5}), 3 * sizeof(uint32_t));
    assert_int_equal(parts[1].numbers[0], 4);
    assert_true(part_material(scene, 1)->color.b == 1 && part_material(scene, 1)->double_sided);
    chiral_scene_destroy(scene);
}

static outcome try_material(const char *library)
{
    write_picture("grey.png", 0x808080);
    write_picture("blue.png", 0x8080ff);
    write_text("paint.mtl", library);
    write_text("a.obj",
               "mtllib paint.mtl\nusemtl m\n" SQUARE "vt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3");
    return try_file("a.obj", NULL);
}

/* Without its name, which goes with the scene. */
static chiral_material material_from(const char *library)
{
    chiral_scene *scene = expect_clean(try_material(library));
    const chiral_material material = *part_material(scene, 0);
    chiral_scene_destroy(scene);
    return material;
}

static void values_become_physical(void **state)
{
    (void)state;
    chiral_material material = material_from("newmtl m\nKd 0.5\nNs 30\nKs .25 .25 .25\nKe 0 2 0");
    assert_true(material.color.b == 0.5F && material.specular == 0.5F && material.emissive.g == 2);
    assert_near(material.roughness, 0.5, 1e-6);
    material = material_from("newmtl m\nNs 30\nPr 0.25\npm 1\nPc 0.5");
    assert_true(material.roughness == 0.25F && material.metallic == 1 &&
                material.clearcoat == 0.5F);
    material = material_from("# Blender 4.0\nnewmtl m\nNs 250\nKa .75 .75 .75\nillum 3");
    assert_true(material.roughness == 0.5F && material.metallic == 0.75F);

    material = material_from("newmtl m\nTr 0.25");
    assert_true(material.alpha == 0.75F && material.alpha_mode == CHIRAL_ALPHA_BLEND);
    assert_int_equal(material_from("newmtl m\nTr 1").alpha_mode, CHIRAL_ALPHA_OPAQUE);
    assert_int_equal(material_from("newmtl m\nd 1\nTr 0.5").alpha_mode, CHIRAL_ALPHA_OPAQUE);
    chiral_scene_destroy(expect_warning(try_material("newmtl m\nKd 0,5 0,5 0,5"), "line 2: Kd"));
    chiral_scene_destroy(expect_warning(try_material("newmtl n"), "\"m\" is not defined"));
}

static void maps_take_their_options(void **state)
{
    (void)state;
    chiral_material material =
        material_from("newmtl m\nKd 0 0 0\nmap_Kd -s 2 4 -o 0.5 0.25 0 -clamp on blue.png\n"
                      "map_d grey.png # holes\nmap_Pr grey.png\nnewmtl unused\nmap_Kd absent.png");
    const chiral_map *map = &material.maps[CHIRAL_MAP_COLOR];
    assert_true(material.color.r == 1 && material.roughness == 1);
    /* The file's v = 0 is our 1, and goes to the file's 0.25, which is our 0.75. */
    assert_memory_equal(map->uv_transform, ((float[]){2, 0, 0.5F, 0, 4, -3.25F}),
                        6 * sizeof(float));
    assert_int_equal(map->wrap_v, CHIRAL_WRAP_CLAMP);
    assert_int_equal(material.alpha_mode, CHIRAL_ALPHA_BLEND);
    assert_int_equal(material.maps[CHIRAL_MAP_ALPHA].image,
                     material.maps[CHIRAL_MAP_ROUGHNESS].image);

    chiral_scene *scene = expect_clean(try_material("newmtl m\nmap_Bump -bm 0.5 blue.png"));
    assert_true(part_material(scene, 0)->normal_scale == 0.5F);
    assert_non_null(scene->parts.items[0].geometry.tangents);
    chiral_scene_destroy(scene);
}

static void heights_become_normals(void **state)
{
    (void)state;
    /* One white texel in 400 columns is two texels high: slopes of 45 degrees on each side. */
    static uint8_t heights[3][400][4];
    memset(heights[1][1], 255, 4);
    assert_true(chiral_image_save_png(&(chiral_image){400, 3, heights[0][0]}, "peak.png", 0, NULL));
    chiral_scene *scene = expect_clean(try_material("newmtl m\nbump peak.png"));
    const chiral_id image = part_material(scene, 0)->maps[CHIRAL_MAP_NORMAL].image;
    const uint8_t *normals = scene->images.items[image].pixels;
    assert_memory_equal(normals, ((uint8_t[]){128, 128, 255}), 3);
    assert_memory_equal(normals + 4, ((uint8_t[]){128, 218, 218}), 3);
    assert_memory_equal(normals + sizeof heights[0], ((uint8_t[]){37, 128, 218}), 3);
    chiral_scene_destroy(scene);
}

static void maps_are_found_from_the_library_or_the_model(void **state)
{
    (void)state;
    assert_int_equal(mkdir("lib", 0700), 0);
    write_picture("lib/near.png", 0);
    write_picture("far.png", 0);
    write_text("lib/a.mtl", "newmtl m\nmap_Kd near.png\nmap_Ke far.png\nmap_Ks ../far.png");
    write_text("a.obj", "mtllib lib\\a.mtl\nusemtl m\n" SQUARE "f 1 2 3");
    chiral_scene *scene = expect_clean(try_file("a.obj", NULL));
    assert_int_equal(scene->images.count, 2);
    chiral_scene_destroy(scene);
}

static void polypaint_colours_the_vertices(void **state)
{
    (void)state;
    chiral_scene *scene =
        expect_clean(try_text(SQUARE "#MRGB ffff0000ff00FF00\n#MRGB 000000ffff000001\nf 1 2 3"));
    assert_vector(corner_color(scene, 0, 0), 1, 0, 0);
    assert_vector(corner_color(scene, 0, 1), 0, 1, 0);
    assert_vector(corner_color(scene, 0, 2), 0, 0, 1);
    chiral_scene_destroy(scene);
    chiral_scene_destroy(
        expect_warning(try_text(SQUARE "#MRGB ffff0000\nf 1 2 3"), "for 4 vertices"));
}

static void joined_files_keep_their_first_lines(void **state)
{
    (void)state;
    chiral_scene *scene = expect_clean(try_text("f 1 2 5\n" SQUARE "\xef\xbb\xbfv 7 8 9\n"));
    assert_vector(corner_position(scene, 0, 2), 7, 8, 9);
    chiral_scene_destroy(scene);
}

static void libraries_may_be_untidy(void **state)
{
    (void)state;
    assert_true(material_from("newmtl \"M\"\nKd 1 0 0").color.g == 0);
    assert_true(material_from("newmtl M\nKd 1 0 0\nnewmtl m\nKd 0 1 0").color.g == 1);
    assert_true(material_from("newmtl n\n\xef\xbb\xbfnewmtl m\nKd 1 0 0").color.g == 0);
    assert_true(material_from("newmtl m\nbump blue.png -bm 0.25").normal_scale == 0.25F);
    chiral_scene_destroy(expect_warning(try_material("\xff\xfen"), "paint.mtl is UTF-16"));
}

static chiral_material blender_material(const char *version, const char *statements)
{
    char text[256];
    write_picture("grey.png", 0x808080);
    write_picture("blue.png", 0x8080ff);
    snprintf(text, sizeof text, "# Blender MTL File: 'None'\nnewmtl m\n%s", statements);
    write_text("a.mtl", text);
    snprintf(text, sizeof text, "# Blender %s\nusemtl m\n" SQUARE "vt 0 0\nf 1/1 2/1 3/1", version);
    write_text("a.obj", text);
    chiral_scene *scene = expect_clean(try_file("a.obj", NULL));
    const chiral_material material = *part_material(scene, 0);
    chiral_scene_destroy(scene);
    return material;
}

static void each_blender_has_its_own_meanings(void **state)
{
    (void)state;
    assert_near(blender_material("v2.79 (sub 0)", "Ns 30").roughness, 0.5, 1e-6);
    assert_near(blender_material("v2.93.1", "Ns 225").roughness, 0.5, 1e-6);
    assert_near(blender_material("v3.1.0", "Ns 250").roughness, 0.5, 1e-6);
    assert_near(blender_material("4.2.0", "Ns 250").roughness, 0.5, 1e-6);
    assert_true(blender_material("v2.79", "refl grey.png").metallic == 0);
    assert_true(blender_material("v2.80", "refl grey.png").metallic == 1);
    assert_true(blender_material("4.2.0", "Ka .5 .5 .5\nillum 1").metallic == 0.5F);
    assert_true(blender_material("4.2.0", "Pr .5\nKs .25 .25 .25").specular == 0.5F);
    const chiral_material mapped = blender_material(
        "v2.93.1", "Kd 1 0 0\nKe 0 .5 0\nd .5\nmap_Kd blue.png\nmap_Ke blue.png\nmap_d grey.png");
    assert_true(mapped.color.g == 1 && mapped.emissive.r == 1 && mapped.alpha == 1);
}

static void a_faceted_mesh_shares_its_vertices_and_has_no_normals(void **state)
{
    (void)state;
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
        scratch_test(values_become_physical),
        scratch_test(maps_take_their_options),
        scratch_test(heights_become_normals),
        scratch_test(maps_are_found_from_the_library_or_the_model),
        cmocka_unit_test(polypaint_colours_the_vertices),
        cmocka_unit_test(joined_files_keep_their_first_lines),
        scratch_test(libraries_may_be_untidy),
        scratch_test(each_blender_has_its_own_meanings),
        cmocka_unit_test(a_faceted_mesh_shares_its_vertices_and_has_no_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* MTL's materials, and what they become. */
#include "models.h"
#include "support/scratch.h"

#include <string.h>
#include <sys/stat.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

/* `heading` is the OBJ file's first line. */
static outcome try_model(const char *heading, const char *library)
{
    write_picture("grey.png", 0x808080);
    write_picture("blue.png", 0x8080ff);
    write_text("paint.mtl", library);
    char text[256];
    snprintf(text, sizeof text,
             "%s\nmtllib paint.mtl\nusemtl m\n" SQUARE "vt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3",
             heading);
    write_text("a.obj", text);
    return try_file("a.obj", nullptr);
}

static outcome try_material(const char *library)
{
    return try_model("", library);
}

/* Without its name, which goes with the scene. */
static chiral_material only_material(outcome result)
{
    chiral_scene *scene = expect_clean(result);
    const chiral_material material = *part_material(scene, 0);
    chiral_scene_destroy(scene);
    return material;
}

static chiral_material material_from(const char *library)
{
    return only_material(try_material(library));
}

static void values_become_physical(void **)
{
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

static void maps_take_their_options(void **)
{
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

static void heights_become_normals(void **)
{
    /* One white texel in 400 columns is two texels high: slopes of 45 degrees on each side. */
    static uint8_t heights[3][400][4];
    memset(heights[1][1], 255, 4);
    assert_true(
        chiral_image_save_png(&(chiral_image){400, 3, heights[0][0]}, "peak.png", 0, nullptr));
    chiral_scene *scene = expect_clean(try_material("newmtl m\nbump peak.png"));
    const chiral_id image = part_material(scene, 0)->maps[CHIRAL_MAP_NORMAL].image;
    const uint8_t *normals = scene->images.items[image].pixels;
    assert_memory_equal(normals, ((uint8_t[]){128, 128, 255}), 3);
    assert_memory_equal(normals + 4, ((uint8_t[]){128, 218, 218}), 3);
    assert_memory_equal(normals + sizeof heights[0], ((uint8_t[]){37, 128, 218}), 3);
    chiral_scene_destroy(scene);
}

static void maps_are_found_from_the_library_or_the_model(void **)
{
    assert_int_equal(mkdir("lib", 0700), 0);
    write_picture("lib/near.png", 0);
    write_picture("far.png", 0);
    write_text("lib/a.mtl", "newmtl m\nmap_Kd near.png\nmap_Ke far.png\nmap_Ks ../far.png");
    write_text("a.obj", "mtllib lib\\a.mtl\nusemtl m\n" SQUARE "f 1 2 3");
    chiral_scene *scene = expect_clean(try_file("a.obj", nullptr));
    assert_int_equal(scene->images.count, 2);
    chiral_scene_destroy(scene);
}

static void a_library_need_not_be_named(void **)
{
    write_text("a.mtl", "newmtl m\nKd 0 1 0");
    write_text("a.obj", "usemtl m\n" SQUARE "f 1 2 3");
    assert_near(only_material(try_file("a.obj", nullptr)).color.r, 0, 0);
}

static void libraries_may_be_untidy(void **)
{
    assert_true(material_from("newmtl \"M\"\nKd 1 0 0").color.g == 0);
    assert_true(material_from("newmtl M\nKd 1 0 0\nnewmtl m\nKd 0 1 0").color.g == 1);
    assert_true(material_from("newmtl n\n\xef\xbb\xbfnewmtl m\nKd 1 0 0").color.g == 0);
    assert_true(material_from("newmtl m\nbump blue.png -bm 0.25").normal_scale == 0.25F);
    chiral_scene_destroy(expect_warning(try_material("\xff\xfen"), "paint.mtl is UTF-16"));
}

static chiral_material blender_material(const char *version, const char *statements)
{
    char heading[64], library[256];
    snprintf(heading, sizeof heading, "# Blender %s", version);
    snprintf(library, sizeof library, "# Blender MTL File: 'None'\nnewmtl m\n%s", statements);
    return only_material(try_model(heading, library));
}

static void each_blender_has_its_own_meanings(void **)
{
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(values_become_physical),
        scratch_test(maps_take_their_options),
        scratch_test(heights_become_normals),
        scratch_test(maps_are_found_from_the_library_or_the_model),
        scratch_test(a_library_need_not_be_named),
        scratch_test(libraries_may_be_untidy),
        scratch_test(each_blender_has_its_own_meanings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

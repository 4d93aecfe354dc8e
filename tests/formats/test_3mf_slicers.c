/* 3MF: the projects of Bambu Studio, OrcaSlicer and PrusaSlicer. */
#include "packages.h"

/* The area of the node's triangles that are red, green and blue. */
static vec3 areas_by_color(const chiral_scene *scene, chiral_id node)
{
    const scene_mesh *mesh = &scene->meshes.items[scene->nodes.items[node].mesh];
    vec3 areas = {};
    for (size_t i = mesh->first_part; i < mesh->first_part + mesh->part_count; i++) {
        const chiral_color color = part_material(scene, i)->color;
        for (size_t k = 0; k < scene->parts.items[i].geometry.index_count; k += 3) {
            const vec3 first = corner_position(scene, i, k);
            const vec3 cross = vec3_cross(vec3_sub(corner_position(scene, i, k + 1), first),
                                          vec3_sub(corner_position(scene, i, k + 2), first));
            areas = vec3_add(areas, vec3_scale((vec3){color.r, color.g, color.b}, -cross.y / 2));
        }
    }
    return areas;
}

static void bambu_projects_show_their_solid_parts_in_colour(void **)
{
    chiral_scene *scene = expect_clean(try_file(SEEDS "bambu.3mf", nullptr));
    assert_int_equal(scene->nodes.count, 4);
    assert_string_equal(scene->nodes.items[0].name, "sign");
    assert_string_equal(scene->nodes.items[1].name, "board");
    assert_bounds(scene, (vec3){}, (vec3){14, 0, 4});
    assert_vector(areas_by_color(scene, 1), 0, 8, 0);
    assert_vector(areas_by_color(scene, 2), 8, 0, 0);
    assert_vector(areas_by_color(scene, 3), 4, 0, 4);
    /* The half that is listed first in the strokes is the one with the last corner. */
    assert_near(scene->parts.items[3].bounds.max.x, 2, 0);
    assert_near(part_material(scene, 3)->color.b, 1, 0);
    chiral_scene_destroy(scene);
}

static void prusa_projects_show_their_solid_volumes_in_colour(void **)
{
    chiral_scene *scene = expect_warning(try_seed(SEEDS "prusa.parts"), "2 negative volumes");
    assert_bounds(scene, (vec3){}, (vec3){9, 0, 9});
    assert_int_equal(scene->meshes.count, 2);
    assert_vector(areas_by_color(scene, 2), 8, 0, 0);
    assert_vector(areas_by_color(scene, 3), 6, 0, 2);
    chiral_scene_destroy(scene);
}

/* As Bambu Studio and OrcaSlicer write them. PrusaSlicer's are in its seed. */
static void negative_parts_are_left_out_with_a_warning(void **)
{
    /* clang-format off */
    chiral_scene *scene = expect_warning(try_parts(
        MODEL("", OBJECT(2, WHOLE) OBJECT(3, WHOLE)
              "<object id='1'><components><component objectid='2'/><component objectid='3'/>"
              "</components></object>")
        "=== Metadata/model_settings.config\n<config><object id='1'>"
        "<part id='2' subtype='normal_part'><slic3rpe:text/></part>"
        "<part id='3' subtype='negative_part'/></object></config>"),
        "1 negative volume is not cut out");
    /* clang-format on */
    assert_int_equal(scene->drawn_elements, 1);
    chiral_scene_destroy(scene);
}

/* clang-format off */
#define PAINTED(strokes) MODEL("", OBJECT(1, WHOLE "paint_color='" strokes "'"))                   \
    "=== Metadata/Slic3r_PE.config\n; end_gcode = M84 ; filament_colour = {x}\n"                   \
    "; filament_colour = #FF0000;#0000FF\n"
/* clang-format on */

static void a_setting_is_read_from_its_own_line(void **)
{
    chiral_scene *scene = expect_clean(try_parts(PAINTED("8")));
    assert_vector(areas_by_color(scene, 0), 0, 0, 0.5);
    chiral_scene_destroy(scene);
}

static void paint_that_cannot_be_shown_is_a_warning(void **)
{
    chiral_scene_destroy(expect_warning(try_parts(PAINTED("43")), "painted colours are damaged"));
    chiral_scene_destroy(expect_warning(try_parts(PAINTED("0C")), "filament 3 is left out"));
    chiral_scene_destroy(expect_warning(try_parts(PAINTED("2FC")), "filament 20 is left out"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bambu_projects_show_their_solid_parts_in_colour),
        cmocka_unit_test(prusa_projects_show_their_solid_volumes_in_colour),
        cmocka_unit_test(negative_parts_are_left_out_with_a_warning),
        cmocka_unit_test(a_setting_is_read_from_its_own_line),
        cmocka_unit_test(paint_that_cannot_be_shown_is_a_warning),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

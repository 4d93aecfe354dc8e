/* Points and lines: their size in pixels, their place and their depth. */
#include "render/stage.h"

typedef struct ink {
    double area, x, y; /* In pixels, and their centroid. */
} ink;

static ink measure_red(const picture *image)
{
    ink sum = {};
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            const double amount = linear_from_byte(pixel_at(image, x, y)[0]);
            sum = (ink){sum.area + amount, sum.x + amount * (x + 0.5), sum.y + amount * (y + 0.5)};
        }
    }
    return (ink){sum.area, sum.x / sum.area, sum.y / sum.area};
}

static void show_element(chiral_scene *scene, chiral_topology topology, const float *positions)
{
    chiral_mesh mesh = chiral_mesh_default();
    mesh.topology = topology;
    mesh.vertex_count = topology;
    mesh.positions = positions;
    chiral_material red = unlit(1, 0, 0);
    red.double_sided = false;
    show_mesh(scene, mesh, red);
}

/* A point is a square. The second one is behind a wall. */
static void a_point_has_its_size_in_pixels(void **)
{
    chiral_scene *canvas = new_canvas();
    show_element(canvas, CHIRAL_POINTS, (const float[]){64, 20, 100});
    show_element(canvas, CHIRAL_POINTS, (const float[]){10, 20, 100});
    show_rectangle(canvas, (rectangle){0, 0, 20, 40, 50}, unlit(0, 1, 0));
    chiral_settings settings = plain_settings(96, 40);
    settings.point_size = 8;
    for (size_t i = 0; i < COUNT_OF(SAMPLE_COUNTS); i++) {
        settings.samples = SAMPLE_COUNTS[i];
        picture image = take_canvas(canvas, &settings);
        const ink found = measure_red(&image);
        assert_near(found.area, 8 * 8, 0.01);
        assert_near(found.x, 64, 0.1);
        assert_near(found.y, 20, 0.1);
        assert_near(image.target.depth[20 * 96 + 64], 100, 1e-3);
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

/* Each end may have a cap of half the width. */
static void a_line_has_its_width_at_any_angle(void **)
{
    chiral_settings settings = plain_settings(128, 128);
    settings.line_width = 3;
    settings.samples = 8;
    for (int degrees = 0; degrees < 360; degrees += 45) {
        const float x = 50 * cosf((float)(degrees * M_PI / 180)),
                    y = 50 * sinf((float)(degrees * M_PI / 180));
        chiral_scene *canvas = new_canvas();
        show_element(canvas, CHIRAL_LINES, (const float[]){64 - x, 64 - y, 1, 64 + x, 64 + y, 9});
        picture image = take_canvas(canvas, &settings);
        const ink found = measure_red(&image);
        assert_in_range(lround(found.area), 285, 325);
        assert_near(found.x, 64, 0.5);
        assert_near(found.y, 64, 0.5);
        picture_free(&image);
        chiral_scene_destroy(canvas);
    }
}

/* It starts behind the eye, and runs from the picture's bottom to a quarter of the way up. */
static void a_line_may_pass_the_eye(void **)
{
    chiral_scene *scene = new_scene(chiral_basis_default());
    show_element(scene, CHIRAL_LINES, (const float[]){0, -1, 5, 0, -1, -2});
    chiral_camera camera = {{0, 0, 0}, {0, 0, -1}, {0, 1, 0}, chiral_lens_default()};
    camera.lens.fov_degrees = 90;
    chiral_settings settings = plain_settings(128, 128);
    settings.line_width = 2;
    picture image = take(scene, &camera, &settings);
    const ink found = measure_red(&image);
    assert_in_range(lround(found.area), 64, 66);
    assert_near(found.y, 112, 0.6);
    picture_free(&image);
    chiral_scene_destroy(scene);
}

static void a_line_that_lies_on_a_face_is_whole(void **)
{
    const chiral_settings settings = plain_settings(65, 65);
    chiral_camera camera = {{1, 2, 2}, {-1, -2, -2}, {0, 1, 0}, chiral_lens_default()};
    chiral_scene *scene = new_scene(chiral_basis_default());
    show_element(scene, CHIRAL_LINES, (const float[]){-0.4F, 0.01F, 0, 0.4F, 0.2F, 0});
    picture alone = take(scene, &camera, &settings);
    show_triangles(scene, (const float[]){-2, -1, 0, 2, -1, 0, 0, 2, 0}, 1, unlit(0, 1, 0));
    picture on_face = take(scene, &camera, &settings);
    assert_true(measure_red(&alone).area > 20);
    assert_near(measure_red(&on_face).area, measure_red(&alone).area, 0);
    picture_free(&alone);
    picture_free(&on_face);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_has_its_size_in_pixels),
        cmocka_unit_test(a_line_has_its_width_at_any_angle),
        cmocka_unit_test(a_line_that_lies_on_a_face_is_whole),
        cmocka_unit_test(a_line_may_pass_the_eye),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

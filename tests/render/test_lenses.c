/* Lenses whose principal point is off the centre, and whose pixels are not square. */
#include "render/shot.h"

#include <stdlib.h>

typedef struct window {
    uint32_t left, top, width, height;
} window;

/* The same lines of sight as a part of the picture. */
static shot crop(shot whole, window part)
{
    chiral_lens *lens = &whole.camera.lens;
    const double share = (double)part.height / whole.settings.height;
    lens->fov_degrees = 360 / M_PI * atan(share * tan(lens->fov_degrees * M_PI / 360));
    lens->height *= share;
    lens->shift_x = ((whole.settings.width - part.width) / 2.0 - part.left) / part.height;
    lens->shift_y = ((whole.settings.height - part.height) / 2.0 - part.top) / part.height;
    whole.settings.width = part.width;
    whole.settings.height = part.height;
    return whole;
}

/* Rounding may tip a sample at an edge. Returns the share of pixels that are off by more. */
static double share_unlike(const picture *whole, const picture *cropped, window part, int steps)
{
    size_t unlike = 0, covered = 0;
    for (uint32_t y = 0; y < part.height; y++) {
        for (uint32_t x = 0; x < part.width; x++) {
            const size_t i = (size_t)y * part.width + x;
            const size_t j = (size_t)(y + part.top) * whole->width + x + part.left;
            bool differs = cropped->target.instance[i] != whole->target.instance[j] ||
                           fabsf(cropped->target.depth[i] - whole->target.depth[j]) > 1e-4F;
            for (size_t k = 0; k < 4; k++)
                differs |=
                    abs(cropped->target.color[4 * i + k] - whole->target.color[4 * j + k]) > steps;
            unlike += differs;
            covered += cropped->target.instance[i] != 0;
        }
    }
    assert_true(covered > 200);
    return (double)unlike / (part.width * part.height);
}

static void assert_crops_agree(const shot *view, int steps, double allowed)
{
    /* The principal point is inside the first, and outside the others. */
    static const window parts[] = {{20, 9, 101, 70}, {0, 55, 61, 46}, {88, 3, 55, 44}};
    picture whole = take(view->scene, &view->camera, &view->settings);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const shot part = crop(*view, parts[i]);
        picture cropped = take(part.scene, &part.camera, &part.settings);
        assert_near(share_unlike(&whole, &cropped, parts[i], steps), 0, allowed);
        picture_free(&cropped);
    }
    picture_free(&whole);
}

static void a_shifted_lens_gives_the_crop_of_a_centred_one(void **)
{
    shot view = shot_load(MEDLEY, nullptr);
    view.settings.background = CHIRAL_BACKGROUND_ENVIRONMENT;
    view.settings.grid = view.settings.ground_shadow = view.settings.wireframe = true;
    view.settings.shadows = false;
    view.camera.lens.height = 3.4;
    /* The last node is rough glass, which blurs what is in the picture and nothing beyond it. */
    const chiral_transform nowhere = {};
    assert_true(chiral_scene_set_transform(
        view.scene, chiral_scene_count(view.scene, CHIRAL_KIND_NODE) - 1, &nowhere, nullptr));
    for (int i = 0; i < 4; i++) {
        view.camera.lens.projection = i & 1 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
        view.camera.lens.pixel_aspect = i & 2 ? 1.25 : 1;
        assert_crops_agree(&view, 1, 0.003);
    }
    chiral_scene_destroy(view.scene);
}

static void a_shifted_lens_sees_the_same_through_glass(void **)
{
    shot view =
        shot_parse("{\"settings\": {\"size\": [150, 101]}, \"nodes\": ["
                   "{\"camera\": {}, \"orbit\": [80, -90, 5]},"
                   "{\"shape\": \"torus\", \"scale\": 2, \"material\": {\"color\": \"#c03020\"}},"
                   "{\"shape\": \"box\", \"scale\": [9, 9, 0.1], \"translation\": [0, 0, 3],"
                   " \"material\": {\"transmission\": 1, \"roughness\": 0}}]}");
    view.settings.shadows = false;
    assert_crops_agree(&view, 2, 0.003);
    chiral_scene_destroy(view.scene);
}

/* On a floor this large, only the maps that are fitted to what is in view show the thin shadows. */
static void shadows_stay_sharp_where_a_shifted_lens_looks(void **)
{
    shot view = shot_parse(
        "{\"settings\": {\"size\": [150, 101]}, \"nodes\": ["
        "{\"camera\": {\"fov\": 60}, \"orbit\": [10, -90, 5]},"
        "{\"light\": {\"type\": \"directional\", \"intensity\": 3}, \"orbit\": [50, -140, 1]},"
        "{\"shape\": {\"type\": \"circle\", \"radius\": 300, \"faces_up\": true}},"
        "{\"shape\": \"torus\", \"translation\": [-2.5, 0.5, 1.5]},"
        "{\"shape\": \"torus\", \"translation\": [2, 0.5, -1.5]}]}");
    assert_crops_agree(&view, 30, 0.02);
    chiral_scene_destroy(view.scene);
}

static void strokes_keep_their_width_in_pixels(void **)
{
    chiral_scene *canvas = new_canvas();
    chiral_mesh mesh = chiral_mesh_default();
    mesh.topology = CHIRAL_POINTS;
    mesh.vertex_count = 1;
    mesh.positions = (const float[]){32, 20, 5};
    show_mesh(canvas, mesh, unlit(1, 1, 1));
    chiral_settings settings = plain_settings(40, 40);
    settings.point_size = 6;
    chiral_camera camera = canvas_camera(&settings);
    camera.lens.pixel_aspect = 3;
    camera.lens.shift_y = 0.25;
    picture image = take(canvas, &camera, &settings);
    for (int i = 0; i < 40 * 40; i++)
        assert_int_equal(image.target.instance[i],
                         fabs(i % 40 - 23.5) < 3 && i / 40 >= 27 && i / 40 < 33);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

static chiral_lens random_lens(uint64_t *seed)
{
    chiral_lens lens = chiral_lens_default();
    lens.projection = random_bits(seed) & 1 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
    lens.shift_x = random_between(seed, -2, 2);
    lens.shift_y = random_between(seed, -2, 2);
    lens.pixel_aspect = random_between(seed, 0.5, 2);
    return lens;
}

static void framing_fills_and_centres_the_picture(void **)
{
    uint64_t seed = 8;
    for (int number = 0; number < BASIS_COUNT; number++) {
        float corners[12][3];
        for (int i = 0; i < 12; i++)
            vec3_to_floats(random_vec3(&seed, 3), corners[i]);
        chiral_scene *scene = new_scene(nth_basis(number));
        show_triangles(scene, corners[0], 4, unlit(1, 1, 1));
        chiral_viewport viewport = {.basis = nth_basis(number), .width = 300, .height = 200};
        chiral_framing framing = chiral_framing_default();
        framing.aspect = 1.5;
        framing.lens = random_lens(&seed);
        assert_true(chiral_camera_frame(scene, &framing, &viewport.camera, nullptr));

        double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
        chiral_pixel_point pixel;
        for (int i = 0; i < 12; i++) {
            assert_true(
                chiral_viewport_project(&viewport, vec3_from_floats(corners[i]), &pixel, nullptr));
            left = fmin(left, pixel.x), right = fmax(right, pixel.x);
            top = fmin(top, pixel.y), bottom = fmax(bottom, pixel.y);
        }
        assert_near(left + right, 300, 0.01);
        assert_near(top + bottom, 200, 0.01);
        assert_near(fmax((right - left) / 300, (bottom - top) / 200), 0.92, 1e-4);

        const vec3 target = {1, -1, 0.5};
        framing.target = &target;
        assert_true(chiral_camera_frame(scene, &framing, &viewport.camera, nullptr));
        assert_true(chiral_viewport_project(&viewport, target, &pixel, nullptr));
        assert_near(pixel.x, 150, 1e-6);
        assert_near(pixel.y, 100, 1e-6);

        chiral_views set = chiral_views_default();
        chiral_camera cameras[3];
        set.count = COUNT_OF(cameras);
        assert_true(chiral_camera_frame_views(scene, &framing, &set, cameras, nullptr));
        for (int i = 0; i < 3 * 12; i++) {
            viewport.camera = cameras[i / 12];
            assert_true(chiral_viewport_project(&viewport, vec3_from_floats(corners[i % 12]),
                                                &pixel, nullptr));
            assert_true(fabs(pixel.x - 150) < 139 && fabs(pixel.y - 100) < 93);
        }
        chiral_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shifted_lens_gives_the_crop_of_a_centred_one),
        cmocka_unit_test(a_shifted_lens_sees_the_same_through_glass),
        cmocka_unit_test(shadows_stay_sharp_where_a_shifted_lens_looks),
        cmocka_unit_test(strokes_keep_their_width_in_pixels),
        cmocka_unit_test(framing_fills_and_centres_the_picture),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

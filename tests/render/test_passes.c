/* The values of the passes that datasets are made of, against analytic ones. */
#include "render/stage.h"

#include <string.h>

enum { WIDTH = 64, HEIGHT = 48, MOST_CELLS = 64 };

/* The plane z = 8 + 1.5·x + 0.5·y, in OpenCV's basis. Floats hold its corners exactly. */
static chiral_scene *tilted_plane(uint32_t cells)
{
    static float positions[MOST_CELLS * MOST_CELLS * 6][3];
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    for (uint32_t i = 0; i < cells * cells * 6; i++) {
        const uint32_t column = i / 6 % cells + steps[i % 6][0],
                       row = i / 6 / cells + steps[i % 6][1];
        const double x = 6.0 * column / cells - 3, y = 6.0 * row / cells - 3;
        vec3_to_floats((vec3){x, y, 8 + 1.5 * x + 0.5 * y}, positions[i]);
    }
    chiral_scene *scene = new_canvas();
    show_triangles(scene, positions[0], 2 * cells * cells, unlit(1, 1, 1));
    return scene;
}

static void assert_vector(const float *buffer, size_t pixel, vec3 expected, double tolerance)
{
    assert_near_vector(vec3_from_floats(buffer + 3 * pixel), expected, tolerance);
}

static void check_plane(const picture *image, const chiral_camera *camera)
{
    const chiral_lens *lens = &camera->lens;
    const bool parallel = lens->projection == CHIRAL_PARALLEL;
    const double fy = HEIGHT / (parallel ? lens->height : 2 * tan(lens->fov_degrees * M_PI / 360));
    const vec3 forward = camera->forward, down = vec3_scale(camera->up, -1);
    const vec3 right = vec3_cross(down, forward), normal = vec3_normalize((vec3){1.5, 0.5, -1});
    size_t covered = 0;
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        if (!image->target.instance[i]) {
            assert_vector(image->target.position, i, (vec3){}, 0);
            assert_vector(image->target.camera_normal, i, (vec3){}, 0);
            continue;
        }
        const size_t column = i % WIDTH, row = i / WIDTH;
        const double x = (double)column - (WIDTH - 1) / 2.0 - lens->shift_x * HEIGHT;
        const double y = (double)row - (HEIGHT - 1) / 2.0 - lens->shift_y * HEIGHT;
        const vec3 aside =
            vec3_add(vec3_scale(right, x * lens->pixel_aspect / fy), vec3_scale(down, y / fy));
        const vec3 start = parallel ? vec3_add(camera->eye, aside) : camera->eye;
        const vec3 ray = parallel ? forward : vec3_add(forward, aside);
        const double depth =
            vec3_dot(normal, vec3_sub((vec3){0, 0, 8}, start)) / vec3_dot(normal, ray);
        assert_near(image->target.depth[i] / depth, 1, 2e-6);
        assert_vector(image->target.position, i, vec3_add(start, vec3_scale(ray, depth)), 3e-5);
        assert_vector(
            image->target.camera_normal, i,
            (vec3){vec3_dot(normal, right), vec3_dot(normal, down), vec3_dot(normal, forward)},
            1e-5);
        covered++;
    }
    assert_true(covered > 300);
}

/* In a fine mesh, many a pixel's centre lies a hair outside the triangle that covers it. */
static void a_tilted_plane_has_its_analytic_depths_positions_and_normals(void **)
{
    uint64_t seed = 3;
    const chiral_settings settings = plain_settings(WIDTH, HEIGHT);
    for (uint32_t cells = 1; cells <= MOST_CELLS; cells *= 8) {
        chiral_scene *scene = tilted_plane(cells);
        for (int i = 0; i < 8; i++) {
            chiral_camera camera;
            assert_true(chiral_camera_look_at(chiral_scene_basis(scene), random_vec3(&seed, 1),
                                              (vec3){0, 0, 8}, nullptr, &camera, nullptr));
            camera.lens.projection = i & 1 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
            camera.lens.fov_degrees = 60;
            camera.lens.height = 8;
            if (i & 2) {
                camera.lens.shift_x = random_between(&seed, -0.3, 0.3);
                camera.lens.shift_y = random_between(&seed, -0.3, 0.3);
                camera.lens.pixel_aspect = random_between(&seed, 0.7, 1.4);
            }
            picture image = take(scene, &camera, &settings);
            check_plane(&image, &camera);
            picture_free(&image);
        }
        chiral_scene_destroy(scene);
    }
}

/* z = 8 + 16·y is 86° from facing the camera, and a row of its cells is a 200th of a pixel high. */
static void a_steep_plane_of_slivers_has_its_analytic_depths(void **)
{
    enum { ROWS = 3072 };
    static float corners[ROWS][2][3][3];
    for (int row = 0; row < ROWS; row++) {
        const float top = (float)row * 0x1.4p-8F, bottom = (float)(row + 1) * 0x1.4p-8F;
        const float near = 8 + 16 * top, far = 8 + 16 * bottom;
        memcpy(corners[row],
               (float[]){0, top, near, 0, bottom, far, 4, top, near, 4, top, near, 0, bottom, far,
                         4, bottom, far},
               sizeof *corners);
    }
    chiral_scene *canvas = new_canvas();
    show_triangles(canvas, corners[0][0][0], 2 * ROWS, unlit(1, 1, 1));
    const chiral_settings settings = plain_settings(4, 15);
    picture image = take_canvas(canvas, &settings);
    for (int y = 0; y < 15; y++)
        for (int x = 0; x < 4; x++)
            assert_near(image.target.depth[4 * y + x] / (8 + 16 * (y + 0.5)), 1, 1e-5);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

static void vertex_normals_hold_in_a_mesh_of_any_size(void **)
{
    for (int power = -100; power <= 100; power += 50) {
        const float size = ldexpf(8, power);
        const double shrink = ldexp(1, -power);
        chiral_mesh mesh = chiral_mesh_default();
        mesh.vertex_count = 3;
        mesh.positions = (const float[]){0, 0, size, 0, size, size, size, 0, size};
        mesh.normals = (const float[]){0.6F, 0, -0.8F, 0.6F, 0, -0.8F, 0.6F, 0, -0.8F};
        chiral_scene *canvas = new_canvas();
        const chiral_transform to_canvas = {
            {{shrink, 0, 0, 0}, {0, shrink, 0, 0}, {0, 0, shrink, 0}}};
        assert_true(chiral_scene_set_transform(canvas, show_mesh(canvas, mesh, unlit(1, 1, 1)),
                                               &to_canvas, nullptr));
        const chiral_settings settings = plain_settings(4, 4);
        picture image = take_canvas(canvas, &settings);
        assert_vector(image.target.normal, 5, (vec3){0.6, 0, -0.8}, 1e-6);
        picture_free(&image);
        chiral_scene_destroy(canvas);
    }
}

static void albedo_uv_and_material_describe_the_unlit_surface(void **)
{
    chiral_scene *canvas = new_canvas();
    chiral_material painted = chiral_material_default();
    painted.color = (chiral_color){0.5F, 1, 0.25F};
    painted.metallic = 1;
    painted.emissive = (chiral_color){1, 1, 1};
    painted.maps[CHIRAL_MAP_COLOR].image =
        add_image(canvas, 1, 2, (uint8_t[]){200, 100, 50, 255, 10, 255, 128, 255});
    painted.maps[CHIRAL_MAP_COLOR].magnify = CHIRAL_FILTER_NEAREST;
    add_material(canvas, unlit(0, 0, 0));
    show_rectangle(canvas, (rectangle){0, 0, 8, 16, 5}, painted);

    chiral_mesh bare = chiral_mesh_default();
    bare.vertex_count = 3;
    bare.positions = (const float[]){8, 0, 5, 8, 8, 5, 16, 0, 5};
    bare.colors = (const float[]){0, 0.5F, 0, 1, 0, 0.5F, 1, 1, 1, 0.5F, 0, 1};
    chiral_node node = chiral_node_default();
    node.mesh = add_mesh(canvas, &bare);
    add_node(canvas, &node);

    const chiral_settings settings = plain_settings(16, 16);
    picture image = take_canvas(canvas, &settings);
    const chiral_target *passes = &image.target;
    const vec3 halves[] = {
        {0.5 * linear_from_byte(200), linear_from_byte(100), 0.25 * linear_from_byte(50)},
        {0.5 * linear_from_byte(10), 1, 0.25 * linear_from_byte(128)}};
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
            const size_t i = 16 * y + x;
            const int32_t instance = passes->instance[i];
            const vec3 albedos[] = {{0, 0, 0}, halves[y / 8], {(x - 7.5) / 8, 0.5, (y + 0.5) / 8}};
            assert_true(x + y == 15 || instance == (x < 8 ? 1 : x + y < 15 ? 2 : 0));
            assert_vector(passes->albedo, i, albedos[instance], 2e-3);
            assert_near(passes->uv[2 * i], instance == 1 ? (x + 0.5) / 8 : 0, 1e-6);
            assert_near(passes->uv[2 * i + 1], instance == 1 ? (y + 0.5) / 16 : 0, 1e-6);
            assert_int_equal(passes->material[i], instance ? instance : -1);
        }
    }
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_plane_has_its_analytic_depths_positions_and_normals),
        cmocka_unit_test(a_steep_plane_of_slivers_has_its_analytic_depths),
        cmocka_unit_test(vertex_normals_hold_in_a_mesh_of_any_size),
        cmocka_unit_test(albedo_uv_and_material_describe_the_unlit_surface),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

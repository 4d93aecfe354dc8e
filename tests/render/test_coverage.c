/* Which triangle each sample belongs to: exactly one, by fixed rules. */
#include "render/oracle.h"

#include <string.h>

enum { ROOM_CELLS = 12, ROOM_SIDE = ROOM_CELLS + 1 };

/* One wall of the cube from -1 to 1. Its inner vertices are moved within the wall. */
static void add_wall(chiral_scene *scene, int wall, chiral_material material, uint64_t *seed)
{
    float positions[ROOM_SIDE * ROOM_SIDE][3];
    uint32_t indices[ROOM_CELLS * ROOM_CELLS * 6], count = 0;
    for (uint32_t i = 0; i < ROOM_SIDE * ROOM_SIDE; i++) {
        const uint32_t row = i / ROOM_SIDE, column = i % ROOM_SIDE;
        const bool is_inner = row % ROOM_CELLS != 0 && column % ROOM_CELLS != 0;
        const vec3 jitter = random_vec3(seed, is_inner ? 0.2 : 0);
        positions[i][wall % 3] = wall < 3 ? 1 : -1;
        positions[i][(wall + 1) % 3] = (float)(2 * (row + jitter.x) / ROOM_CELLS - 1);
        positions[i][(wall + 2) % 3] = (float)(2 * (column + jitter.y) / ROOM_CELLS - 1);
        const uint32_t cell[6] = {i, i + 1, i + ROOM_SIDE, i + 1, i + ROOM_SIDE + 1, i + ROOM_SIDE};
        for (int k = 0; k < 6 && row < ROOM_CELLS && column < ROOM_CELLS; k++)
            indices[count++] = cell[k];
    }
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = ROOM_SIDE * ROOM_SIDE;
    mesh.positions = (const float *)positions;
    mesh.index_count = count;
    mesh.indices = indices;
    show_mesh(scene, mesh, material);
}

/* Every ray from inside a convex room meets its walls once. */
static void look_around(const chiral_scene *room, double reach, double expected, uint64_t seed)
{
    chiral_settings settings = plain_settings(150, 97);
    for (int view = 0; view < 12; view++) {
        chiral_camera camera = {.lens = chiral_lens_default()};
        camera.eye = random_vec3(&seed, view < 3 ? 0 : reach);
        camera.forward = view < 3 ? (vec3){0, 0, -1} : random_vec3(&seed, 1);
        camera.up = view < 3 ? (vec3){0, 1, 0} : random_vec3(&seed, 1);
        camera.lens.fov_degrees = view < 3 ? 90 : random_between(&seed, 20, 160);
        settings.samples = SAMPLE_COUNTS[view % 3];
        picture image = take(room, &camera, &settings);
        for (uint32_t y = 0; y < image.height; y++)
            for (uint32_t x = 0; x < image.width; x++)
                assert_pixel(&image, x, y, 0.6, expected, expected, expected);
        picture_free(&image);
    }
}

static void check_rooms(chiral_material material, double expected)
{
    uint64_t seed = 1;
    chiral_scene *room = new_scene(chiral_basis_default());
    for (int wall = 0; wall < 6; wall++)
        add_wall(room, wall, material, &seed);
    look_around(room, 0.999, expected, seed);
    chiral_scene_destroy(room);

    /* A dome has slivers at its poles, and triangles of about a pixel elsewhere. */
    room = new_scene(chiral_basis_default());
    chiral_shape dome = chiral_shape_default(CHIRAL_SHAPE_SPHERE);
    dome.segments = 128;
    show_shape(room, dome, material);
    look_around(room, 0.25, expected, seed);
    chiral_scene_destroy(room);
}

static void a_closed_room_has_no_gaps(void **)
{
    check_rooms(unlit(1, 1, 1), 1);
}

static void a_closed_room_covers_no_sample_twice(void **)
{
    check_rooms(translucent(1, 1, 1, 0.4F), 0.4);
}

/* The top-left rule takes a centre on an edge as if it lay a little to the right, and far less
 * below. The corners are multiples of a half, so this arithmetic is exact. */
static bool covers(float corners[3][3], double x, double y)
{
    int left_of = 0;
    for (int k = 0; k < 3; k++) {
        const float *a = corners[k], *b = corners[(k + 1) % 3];
        const double side =
            (b[0] - a[0]) * (y + 0x1p-24 - a[1]) - (b[1] - a[1]) * (x + 0x1p-12 - a[0]);
        left_of += (side > 0) - (side < 0);
    }
    return left_of == 3 || left_of == -3;
}

static void centres_on_an_edge_follow_the_top_left_rule(void **)
{
    enum { SIDE = 128, TRIANGLES = 60 };
    const chiral_settings settings = plain_settings(SIDE, SIDE);
    uint64_t seed = 2;
    for (uint32_t step = 1; step <= 32; step *= 2) {
        float corners[TRIANGLES][3][3];
        for (int i = 0; i < TRIANGLES; i++) {
            const uint32_t base[2] = {random_bits(&seed) % SIDE, random_bits(&seed) % SIDE};
            for (int k = 0; k < 3; k++) {
                for (int axis = 0; axis < 2; axis++)
                    corners[i][k][axis] =
                        (float)(base[axis] + step * (random_bits(&seed) % 4)) - 15.5F;
                corners[i][k][2] = (float)(i + 1);
            }
        }
        chiral_scene *canvas = new_canvas();
        show_triangles(canvas, (const float *)corners, TRIANGLES, unlit(1, 1, 1));
        picture image = take_canvas(canvas, &settings);
        for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
            const uint32_t x = pixel % SIDE, y = pixel / SIDE;
            int first = 0;
            while (first < TRIANGLES && !covers(corners[first], x + 0.5, y + 0.5))
                first++;
            assert_int_equal(image.target.triangle[pixel], first < TRIANGLES ? first : -1);
            assert_int_equal(pixel_at(&image, x, y)[0], first < TRIANGLES ? 255 : 0);
        }
        picture_free(&image);
        chiral_scene_destroy(canvas);
    }
}

/* A floor that passes under the eye and reaches far past the picture on every side. */
static void a_floor_reaches_the_horizon(void **)
{
    const chiral_settings settings = plain_settings(96, 64);
    chiral_camera camera = {{0.3, 1, 0.2}, {0.2, -0.3, -1}, {0.1, 1, 0}, chiral_lens_default()};
    camera.lens.fov_degrees = 70;
    for (int power = 1; power <= 5; power++) {
        const float reach = powf(10, (float)power);
        const float corners[3][3] = {{-reach, 0, reach}, {reach, 0, reach}, {0, 0, -reach}};
        oracle_triangle floor = {.instance = 1};
        for (int k = 0; k < 3; k++) {
            floor.corners[k] = vec3_from_floats(corners[k]);
            floor.normals[k] = (vec3){0, 1, 0};
        }
        chiral_scene *scene = new_scene(chiral_basis_default());
        show_triangles(scene, (const float *)corners, 1, chiral_material_default());
        picture image = take(scene, &camera, &settings);
        assert_true(oracle_check(&(oracle){chiral_basis_default(), &floor, 1}, &camera, &image) >
                    96 * 32);
        picture_free(&image);
        chiral_scene_destroy(scene);
    }
}

/* Four coincident triangles: one that faces away, and then three that face the camera. */
static void depth_ties_go_to_the_front_face_and_then_the_first(void **)
{
    static const int orders[4][3] = {{0, 2, 1}, {1, 2, 0}, {0, 1, 2}, {2, 0, 1}};
    const chiral_camera camera = {{0, 0, 6}, {0, 0, -1}, {0, 1, 0}, chiral_lens_default()};
    chiral_settings settings = plain_settings(80, 80);
    uint64_t seed = 3;
    for (int trial = 0; trial < 24; trial++) {
        vec3 corners[3] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
        for (int k = 0; k < 3; k++)
            corners[k] = vec3_add(corners[k], random_vec3(&seed, 0.5));
        float positions[4][3][3];
        for (int i = 0; i < 12; i++)
            vec3_to_floats(corners[orders[i / 3][i % 3]], positions[i / 3][i % 3]);
        chiral_scene *scene = new_scene(chiral_basis_default());
        show_triangles(scene, (const float *)positions[0], 1, unlit(1, 0, 0));
        show_triangles(scene, (const float *)positions, 3, unlit(0, 1, 0));
        show_triangles(scene, (const float *)positions[3], 1, unlit(0, 0, 1));
        settings.samples = SAMPLE_COUNTS[trial % 3];
        picture image = take(scene, &camera, &settings);
        size_t covered = 0;
        for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
            const int32_t instance = image.target.instance[i];
            assert_true(instance == 0 || (instance == 2 && image.target.triangle[i] == 1));
            assert_int_equal(image.target.color[4 * i] + image.target.color[4 * i + 2], 0);
            covered += instance != 0;
        }
        assert_true(covered > 100);
        picture_free(&image);
        chiral_scene_destroy(scene);
    }
}

static void edges_on_a_transparent_background_keep_their_colour(void **)
{
    const float corners[] = {3.2F, 2.1F, 1, 60.7F, 9.4F, 1, 20.3F, 45.9F, 1};
    const double area = ((60.7 - 3.2) * (45.9 - 2.1) - (9.4 - 2.1) * (20.3 - 3.2)) / 2;
    chiral_scene *canvas = new_canvas();
    chiral_material orange = unlit(1, 1, 1);
    orange.color = chiral_color_from_srgb(0xfa8c1e);
    show_triangles(canvas, corners, 1, orange);
    chiral_settings settings = plain_settings(64, 48);
    settings.background = CHIRAL_BACKGROUND_TRANSPARENT;
    for (settings.samples = 4; settings.samples <= 8; settings.samples += 4) {
        picture image = take_canvas(canvas, &settings);
        double covered = 0;
        uint32_t levels_seen = 0;
        for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
            const uint8_t *pixel = image.target.color + 4 * i;
            const double samples = pixel[3] * settings.samples / 255.0;
            assert_near(samples, round(samples), 0.02);
            levels_seen |= 1U << lround(samples);
            covered += pixel[3] / 255.0;
            if (pixel[3] > 0)
                assert_memory_equal(pixel, "\xfa\x8c\x1e", 3);
        }
        assert_int_equal(levels_seen, (2U << settings.samples) - 1);
        assert_near(covered, area, 0.003 * area);
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

static void samples_are_averaged_in_linear_light(void **)
{
    chiral_scene *canvas = new_canvas();
    show_rectangle(canvas, (rectangle){-1, -1, 2.5F, 9, 1}, unlit(1, 0, 0));
    chiral_settings settings = plain_settings(8, 8);
    settings.background_color = (chiral_color){0, 0, 1};
    for (settings.samples = 4; settings.samples <= 8; settings.samples += 4) {
        picture image = take_canvas(canvas, &settings);
        assert_pixel(&image, 1, 3, 0.1, 1, 0, 0);
        assert_pixel(&image, 2, 3, 0.6, 0.5, 0, 0.5);
        assert_pixel(&image, 3, 3, 0.1, 0, 0, 1);
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

/* Enough to be dealt into cells by several threads, and in a scattered order. Each covers the
 * centre of one pixel. */
static void clustering_keeps_every_triangle_of_a_large_mesh(void **)
{
    enum { SIDE = 191, COUNT = SIDE * SIDE, STRIDE = 7919 };
    static float corners[COUNT][9];
    for (int i = 0; i < COUNT; i++) {
        const int pixel = i * STRIDE % COUNT, column = pixel % SIDE, row = pixel / SIDE;
        const float x = (float)column, y = (float)row, z = (float)(1 + i % 3);
        memcpy(corners[i], (float[]){x, y, z, x + 0.5F, y + 1, z, x + 1, y, z}, sizeof *corners);
    }
    chiral_scene *canvas = new_canvas();
    show_triangles(canvas, *corners, COUNT, unlit(1, 1, 1));
    const chiral_settings settings = plain_settings(SIDE, SIDE);
    picture image = take_canvas(canvas, &settings);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(image.target.triangle[i * STRIDE % COUNT], i);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closed_room_has_no_gaps),
        cmocka_unit_test(a_closed_room_covers_no_sample_twice),
        cmocka_unit_test(centres_on_an_edge_follow_the_top_left_rule),
        cmocka_unit_test(clustering_keeps_every_triangle_of_a_large_mesh),
        cmocka_unit_test(a_floor_reaches_the_horizon),
        cmocka_unit_test(depth_ties_go_to_the_front_face_and_then_the_first),
        cmocka_unit_test(edges_on_a_transparent_background_keep_their_colour),
        cmocka_unit_test(samples_are_averaged_in_linear_light),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Cameras as files, in and out, read back as a user's code would. */
#include "cli/program.h"

#include "base/memory.h"
#include "math/vector.h"
#include "support/bases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT, NPY_HEADER = 128 };

#define SMALL " --size 64x48 --threads 1"

static chiral_transform rows_at(const json_t *object, const char *key)
{
    chiral_transform matrix;
    for (size_t i = 0; i < 12; i++)
        matrix.m[i / 4][i % 4] =
            json_number_value(json_array_get(json_array_get(json_at(object, key), i / 4), i % 4));
    return matrix;
}

static void load_floats(const char *stem, size_t view, float *values, size_t count)
{
    char path[64];
    size_t size;
    snprintf(path, sizeof path, "%s%zu.npy", stem, view);
    char *bytes = read_whole(path, &size);
    assert_int_equal(size, NPY_HEADER + count * sizeof *values);
    memcpy(values, bytes + NPY_HEADER, count * sizeof *values);
    free(bytes);
}

typedef struct depth_view {
    bool is_parallel;
    chiral_transform k, pose;
    float depths[PIXELS];
} depth_view;

static void load_view(const json_t *camera, size_t index, depth_view *view)
{
    view->is_parallel = !json_object_get(camera, "K");
    view->k = rows_at(camera, view->is_parallel ? "K_parallel" : "K");
    view->pose = rows_at(camera, "world_to_camera");
    load_floats("d", index, view->depths, PIXELS);
}

static vec3 unproject(const depth_view *view, size_t pixel)
{
    const size_t column = pixel % WIDTH, row = pixel / WIDTH;
    const double z = view->depths[pixel], h = view->is_parallel ? 1 : z;
    chiral_transform world_from_camera;
    assert_true(chiral_transform_invert(&view->pose, &world_from_camera));
    return chiral_transform_point(&world_from_camera,
                                  (vec3){((double)column - view->k.m[0][2]) / view->k.m[0][0] * h,
                                         ((double)row - view->k.m[1][2]) / view->k.m[1][1] * h, z});
}

/* The column, the row and the depth. */
static vec3 project(const depth_view *view, vec3 world)
{
    const vec3 p = chiral_transform_point(&view->pose, world);
    const double h = view->is_parallel ? 1 : p.z;
    return (vec3){view->k.m[0][0] * p.x / h + view->k.m[0][2],
                  view->k.m[1][1] * p.y / h + view->k.m[1][2], p.z};
}

/* On a plane, a parallel view's depth and a perspective view's inverse depth are linear between
 * pixels. 0 where a neighbour shows nothing. */
static double depth_between_pixels(const depth_view *view, vec3 at)
{
    if (!(at.x >= 0 && at.x < WIDTH - 1 && at.y >= 0 && at.y < HEIGHT - 1))
        return 0;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int column = (int)at.x + corner % 2, row = (int)at.y + corner / 2;
        const double depth = view->depths[row * WIDTH + column];
        if (depth == 0)
            return 0;
        sum += (1 - fabs(at.x - column)) * (1 - fabs(at.y - row)) *
               (view->is_parallel ? depth : 1 / depth);
    }
    return view->is_parallel ? sum : 1 / sum;
}

static void check_two_views(const char *options)
{
    expect_success(
        formatted("render square.json %s --pass 'depth=d{view}.npy' --pass 'position=p{view}.npy' "
                  "--camera-out out.json" SMALL,
                  options));
    json_t *cameras = read_json("out.json");
    static depth_view views[2];
    static float positions[3 * PIXELS];
    for (size_t i = 0; i < 2; i++)
        load_view(json_array_get(cameras, i), i, &views[i]);
    load_floats("p", 0, positions, COUNT_OF(positions));
    json_decref(cameras);

    size_t shared = 0;
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        if (views[0].depths[pixel] == 0)
            continue;
        const vec3 world = unproject(&views[0], pixel), there = project(&views[1], world);
        assert_near(world.z, 0, 1e-5);
        assert_near(fmax(fabs(world.x), fabs(world.y)), 0.5, 0.501);
        assert_near(vec3_length(vec3_sub(world, vec3_from_floats(positions + 3 * pixel))), 0, 1e-5);
        const double depth = depth_between_pixels(&views[1], there);
        if (depth > 0)
            assert_near(depth / there.z, 1, 1e-5);
        shared += depth > 0;
    }
    assert_true(shared > 100);
}

/* The first has its principal point outside the picture. `key` is that of the second's lens. */
#define TWO_CAMERAS(key)                                                                           \
    "[{\"width\": 64, \"height\": 48, \"K\": [[70, 0, -10], [0, 55, 30], [0, 0, 1]],\n"            \
    "  \"world_to_camera\": [[0.8, 0, 0.6, 2.5], [0, -1, 0, -0.5], [0.6, 0, -0.8, 4]]},\n"         \
    " {\"width\": 64, \"height\": 48, \"" key "\": [[20, 0, 25], [0, 24, 20], [0, 0, 1]],\n"       \
    "  \"world_to_camera\": [[1, 0, 0, 0], [0, -0.707, 0.707, 0], [0, -0.707, -0.707, 3]]}]"

static void points_from_one_view_land_on_the_surface_in_another(void **)
{
    check_two_views("--views turntable:9 --orbit 60,-110");
    check_two_views("--views turntable:9 --orbit 60,-110 --ortho");
    check_two_views("--views turntable:9 --orbit 60,-110 --basis unity");
    write_text("two.json", TWO_CAMERAS("K_parallel"));
    check_two_views("--camera-file two.json");
}

#define EVERY_FILE(stem)                                                                           \
    " -o " stem ".png --pass depth=" stem "d.npy --pass normal=" stem                              \
    "n.npy --pass position=" stem "p.npy --camera-out " stem ".json"

static void assert_redrawn(const char *input, const char *camera)
{
    static const char *const pairs[][2] = {{"a.png", "b.png"},
                                           {"ad.npy", "bd.npy"},
                                           {"an.npy", "bn.npy"},
                                           {"ap.npy", "bp.npy"},
                                           {"a.json", "b.json"}};
    expect_success(formatted("render %s %s" SMALL EVERY_FILE("a"), input, camera));
    expect_success(formatted("render %s --threads 1 --camera-file a.json" EVERY_FILE("b"), input));
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_true(files_are_equal(pairs[i][0], pairs[i][1]));
}

static void an_exported_camera_gives_the_same_bytes_in_every_basis(void **)
{
    for (int i = 0; i < BASIS_COUNT; i++) {
        const chiral_basis basis = nth_basis(i);
        char axes[CHIRAL_BASIS_TEXT_SIZE];
        chiral_basis_format(basis, axes);
        const char *input = formatted("wedge.obj --shadows off --basis=%s", axes);
        assert_redrawn(input, i % 3 == 0 ? "--ortho" : i % 3 == 1 ? "--orbit 0,33" : "");

        json_t *camera = read_json("a.json");
        const chiral_transform pose = rows_at(camera, "world_to_camera");
        assert_near(chiral_transform_determinant(&pose),
                    chiral_basis_is_left_handed(basis) ? -1 : 1, 1e-12);
        assert_int_equal(json_object_size(camera), 4);
        json_decref(camera);
    }
}

static void an_exported_camera_keeps_its_planes_and_its_place_far_away(void **)
{
    write_text(
        "far.json",
        "{\"nodes\": [{\"translation\": [1e7, 2e7, -3e7], \"children\": [{\"shape\": \"torus\"},"
        "{\"orbit\": [50, 20, 3], \"camera\": {\"near\": 2.8, \"far\": 3.3, \"shift_x\": 0.2,"
        " \"pixel_aspect\": 1.1}}]}]}");
    assert_redrawn("far.json", "");
    json_t *camera = read_json("a.json");
    assert_near(number_at(camera, "far"), 3.3, 0);
    assert_near(number_at(camera, "K.0.2"), 31.5 + 0.2 * HEIGHT, 1e-12);
    assert_near(number_at(camera, "K.0.0"), 24 / tan(M_PI / 12) / 1.1, 1e-12);
    json_decref(camera);
}

static void a_moving_camera_is_exported_for_each_frame(void **)
{
    expect_success("render slide.gltf --camera 0 --frames 3 --camera-out out.json" SMALL);
    json_t *cameras = read_json("out.json");
    assert_int_equal(json_array_size(cameras), 3);
    for (size_t i = 0; i < 3; i++)
        assert_near(number_at(json_array_get(cameras, i), "world_to_camera.0.3"), -2.0 * (double)i,
                    1e-6);
    json_decref(cameras);
}

/* Casts each pixel's ray as nerfstudio does, and compares its end with the position pass. */
static void check_rays(const json_t *lens, const json_t *frame, const chiral_transform *applied)
{
    static float depths[PIXELS], positions[3 * PIXELS];
    load_floats("d", 0, depths, PIXELS);
    load_floats("p", 0, positions, COUNT_OF(positions));
    const chiral_transform pose = rows_at(frame, "transform_matrix");
    assert_near(chiral_transform_determinant(&pose), 1, 1e-12);
    size_t covered = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        const size_t column = i % WIDTH, row = i / WIDTH;
        const vec3 ray = {((double)column + 0.5 - number_at(lens, "cx")) / number_at(lens, "fl_x"),
                          -((double)row + 0.5 - number_at(lens, "cy")) / number_at(lens, "fl_y"),
                          -1};
        const vec3 end = chiral_transform_point(&pose, vec3_scale(ray, depths[i]));
        const vec3 expected = chiral_transform_point(applied, vec3_from_floats(positions + 3 * i));
        if (depths[i] > 0)
            assert_near(vec3_length(vec3_sub(end, expected)), 0, 1e-5);
        covered += depths[i] > 0;
    }
    assert_true(covered > 100);
}

#define RAY_FILES " --pass 'depth=d{view}.npy' --pass 'position=p{view}.npy'" SMALL

static void transforms_agree_with_the_pictures_in_either_hand(void **)
{
    const chiral_transform same = chiral_transform_identity();
    const chiral_transform mirror = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    expect_success("render wedge.obj --views turntable:2 -o 'set/train/r_{view}.png' "
                   "--transforms set/transforms_train.json" RAY_FILES);
    json_t *file = read_json("set/transforms_train.json");
    assert_string_equal(text_at(file, "frames.1.file_path"), "./train/r_1");
    assert_near(number_at(file, "camera_angle_x"), 2 * atan(tan(M_PI / 12) * 4 / 3), 1e-12);
    check_rays(file, json_at(file, "frames.0"), &same);
    json_decref(file);

    expect_success("render wedge.obj --basis unreal --views turntable:2 -o 'r{view}.png' "
                   "--pass 'depth16=set/z{view}.png' --transforms set/transforms.json" RAY_FILES);
    file = read_json("set/transforms.json");
    assert_string_equal(text_at(file, "frames.1.file_path"), "../r1.png");
    assert_string_equal(text_at(file, "frames.1.depth_file_path"), "./z1.png");
    assert_near(number_at(file, "integer_depth_scale"), 0.001, 0);
    const chiral_transform applied = rows_at(file, "applied_transform");
    assert_memory_equal(&applied, &mirror, sizeof mirror);
    assert_near(number_at(file, "aabb.0.0"), -1.15, 1e-12);
    check_rays(file, json_at(file, "frames.0"), &mirror);
    json_decref(file);

    write_text("pinholes.json", TWO_CAMERAS("K"));
    expect_success("render square.json --camera-file pinholes.json -o 'r{view}.png' --transforms "
                   "t.json" RAY_FILES);
    file = read_json("t.json");
    assert_null(json_object_get(file, "fl_x"));
    check_rays(json_at(file, "frames.0"), json_at(file, "frames.0"), &same);
    json_decref(file);
    expect_failure("render square.json --camera-file pinholes.json -o 'r{view}.png' "
                   "--transforms transforms_test.json",
                   2, "name it transforms.json");
}

static void contradictions_are_refused_before_anything_is_drawn(void **)
{
    write_text("two.json", TWO_CAMERAS("K_parallel"));
    static const char *const cases[][2] = {
        {"--camera-file two.json -o no.png", "{view"},
        {"--camera-file two.json -o 'no{view}.png' --size 32x32", "leave out --size"},
        {"--camera-file two.json -o 'no{view}.png' --fov 20", "--fov"},
        {"--camera-file two.json -o 'no{view}.png' --views sides", "--views"},
        {"--camera-file two.json --camera-out two.json", "would overwrite an input"},
        {"wedge.obj --camera-file - -o no/", "not a pipe"},
        {"-o no.png --ortho --transforms t.json", "parallel"},
        {"--pass depth=no.npy --transforms t.json", "give -o"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(formatted("render square.json %s", cases[i][0]), 2, cases[i][1]);
    }
    expect_failure("render square.json --basis unity --camera-file two.json -o 'no{view}.png'", 3,
                   "two.json: [0]: the pose's determinant is +1");
    assert_false(exists("no.png") || exists("no0.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_from_one_view_land_on_the_surface_in_another),
        cmocka_unit_test(an_exported_camera_gives_the_same_bytes_in_every_basis),
        cmocka_unit_test(an_exported_camera_keeps_its_planes_and_its_place_far_away),
        cmocka_unit_test(a_moving_camera_is_exported_for_each_frame),
        cmocka_unit_test(transforms_agree_with_the_pictures_in_either_hand),
        cmocka_unit_test(contradictions_are_refused_before_anything_is_drawn),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}

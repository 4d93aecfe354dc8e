/* Matching shapes that were written out as OBJ text under a known transform. */
#include "support/bases.h"
#include "support/check.h"

#include "base/memory.h"
#include "math/transform.h"

#include <chiral/chiral.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AROUND = 12, ACROSS = 8, QUADS = AROUND * ACROSS };

/* How a ring of quads that are not flat is written. All zeros is the plain way. */
typedef struct writing {
    double roughness; /* Without it the ring has every symmetry of a square slab. */
    double dent;      /* Moves one vertex that is on no plane of symmetry. */
    int missing_quads, reversed_quads;
    const chiral_transform *transform;
    enum { IN_FULL, THREE_DECIMALS, SIX_DIGITS } numbers;
    bool as_floats, as_points;
    uint64_t shuffle; /* Seeds the order and the diagonals. */
} writing;

static vec3 ring_point(const writing *way, int around, int across)
{
    around %= AROUND;
    across %= ACROSS;
    uint64_t seed = ACROSS * (uint64_t)around + (uint64_t)across + 1;
    seed = random_bits(&seed);
    const double turn = 2 * MATH_PI * around / AROUND, roll = 2 * MATH_PI * across / ACROSS;
    const double tube = 0.4 + 0.03 * ((around + across) % 2) +
                        way->roughness * random_between(&seed, -1, 1) +
                        (around == 1 && across == 1 ? way->dent : 0);
    const double radius = 1 + tube * cos(roll);
    return (vec3){radius * cos(turn), radius * sin(turn), tube * sin(roll)};
}

static void write_vertex(FILE *text, const writing *way, vec3 point)
{
    if (way->transform)
        point = chiral_transform_point(way->transform, point);
    const double values[] = {point.x, point.y, point.z};
    fputs("v", text);
    for (int axis = 0; axis < 3; axis++) {
        const double value = way->as_floats ? (float)values[axis] : values[axis];
        if (way->numbers == IN_FULL)
            fprintf(text, " %.17g", value);
        else if (way->numbers == THREE_DECIMALS)
            fprintf(text, " %.3f", value);
        else
            fprintf(text, " %.6g", value);
    }
    fputs("\n", text);
}

static chiral_scene *load(const char *text, const char *name)
{
    chiral_error error;
    chiral_scene *scene = chiral_scene_load_memory(text, strlen(text), name, nullptr, &error);
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

/* Every quad has its own four vertices. The winding follows a mirror, as a good exporter's does. */
static chiral_scene *ring(writing way)
{
    char *bytes;
    size_t size;
    FILE *text = open_memstream(&bytes, &size);
    const bool is_mirror = way.transform && chiral_transform_determinant(way.transform) < 0;
    const bool shuffles = way.shuffle != 0;
    for (int i = way.missing_quads; i < QUADS; i++) {
        static const int steps[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
        const int quad = shuffles ? i * 37 % QUADS : i;
        const uint32_t first = shuffles ? random_bits(&way.shuffle) % 4 : 0;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const bool is_backwards = is_mirror != (i < way.reversed_quads);
            const int *step = steps[(is_backwards ? first - corner : first + corner) % 4];
            write_vertex(text, &way,
                         ring_point(&way, quad / ACROSS + step[0], quad % ACROSS + step[1]));
        }
        fputs(way.as_points ? "p -4 -3 -2 -1\n" : "f -4 -3 -2\nf -4 -2 -1\n", text);
    }
    assert_int_equal(fclose(text), 0);
    chiral_scene *scene = load(bytes, "ring.obj");
    free(bytes);
    return scene;
}

/* Takes over the scenes. */
static chiral_match match(chiral_scene *a, chiral_scene *b)
{
    chiral_match result;
    chiral_error error;
    if (!chiral_scene_match(a, b, nullptr, &result, &error))
        fail_msg("%s", error.message);
    chiral_scene_destroy(a);
    chiral_scene_destroy(b);
    return result;
}

static chiral_transform similarity(int number, double scale, vec3 shift)
{
    const chiral_basis axes = nth_basis(number);
    const chiral_axis rows[] = {axes.right, axes.up, axes.forward};
    chiral_transform transform = {{{0, 0, 0, shift.x}, {0, 0, 0, shift.y}, {0, 0, 0, shift.z}}};
    for (int row = 0; row < 3; row++)
        transform.m[row][abs(rows[row]) - CHIRAL_PLUS_X] = rows[row] < 0 ? -scale : scale;
    return transform;
}

static void assert_finds(const chiral_match *result, const chiral_transform *expected, double slack)
{
    assert_true(result->found);
    for (int i = 0; i < 12; i++)
        assert_near(result->b_from_a.m[i / 4][i % 4], expected->m[i / 4][i % 4], slack);
    assert_int_equal(result->mirrored, chiral_transform_determinant(expected) < 0);
}

static const writing rough = {.roughness = 0.03};

static void all_48_are_found_however_the_mesh_is_written(void **)
{
    uint64_t seed = 9;
    for (int number = 0; number < BASIS_COUNT; number++) {
        const double scale = pow(10, random_between(&seed, -9, 9));
        const vec3 shift = {scale * random_between(&seed, -9, 9), 0, scale * 1e7 * (number % 2)};
        const chiral_transform transform = similarity(number, scale, shift);
        writing way = rough;
        way.transform = &transform;
        way.shuffle = 1 + (uint64_t)number;
        way.reversed_quads = number % 3 ? 0 : QUADS;
        const chiral_match result = match(ring(rough), ring(way));
        assert_finds(&result, &transform, 1e-5 * scale);
        assert_int_equal(result.inside_out, way.reversed_quads > 0);
    }
}

static void rounding_is_forgiven_and_round_units_come_back_round(void **)
{
    const chiral_transform near = similarity(13, 1, (vec3){}),
                           far = similarity(22, 1, (vec3){300, 0, 0}),
                           farther = similarity(41, 1, (vec3){0, 20000, 0}),
                           inches = similarity(0, 1 / 25.4, (vec3){0.5, 0, 0});
    const writing ways[] = {{.transform = &near, .numbers = THREE_DECIMALS},
                            {.transform = &far, .numbers = SIX_DIGITS},
                            {.transform = &farther, .as_floats = true},
                            {.transform = &inches, .as_floats = true}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        writing way = ways[i];
        way.roughness = rough.roughness;
        way.shuffle = 5;
        const chiral_match result = match(ring(rough), ring(way));
        assert_finds(&result, way.transform, 1e-15);
        assert_int_equal(result.inside_out, CHIRAL_NO);
        assert_true(match(ring(way), ring(rough)).found);
    }
}

static void rounding_is_still_seen_after_a_change_of_unit(void **)
{
    chiral_scene *rounded = ring((writing){rough.roughness, .numbers = THREE_DECIMALS});
    chiral_conversion conversion = chiral_conversion_default();
    conversion.scale = 0.7317;
    conversion.shift.x = 0.12345;
    assert_true(chiral_scene_convert(rounded, &conversion, nullptr));
    assert_near(match(ring(rough), rounded).scale, conversion.scale, 5e-4);
}

static void a_slightly_different_shape_is_different(void **)
{
    const chiral_transform stretch = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1.001, 0}}};
    const chiral_transform tilt = chiral_transform_from_trs(
        (vec3){}, chiral_quat_from_axis((vec3){0, 0, 1}, 0.1), (vec3){1, 1, 1});
    const writing ways[] = {
        {.dent = 1e-4}, {.missing_quads = 1}, {.transform = &stretch}, {.transform = &tilt}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        writing way = ways[i];
        way.roughness = rough.roughness;
        assert_false(match(ring(rough), ring(way)).found);
        assert_false(match(ring(way), ring(rough)).found);
    }
    assert_false(match(ring((writing){.numbers = THREE_DECIMALS}),
                       ring((writing){.numbers = THREE_DECIMALS, .dent = -0.002}))
                     .found);
}

static void only_a_symmetric_shape_is_too_symmetric(void **)
{
    for (int number = 0; number < BASIS_COUNT; number += 5) {
        const chiral_transform transform = similarity(number, 2, (vec3){1, 2, 3});
        writing way = {.transform = &transform, .shuffle = 3, .reversed_quads = QUADS};
        chiral_match result = match(ring((writing){}), ring(way));
        assert_true(result.found);
        assert_int_equal(result.mirrored, CHIRAL_UNDECIDABLE);
        assert_int_equal(result.inside_out, CHIRAL_YES);

        way.dent = -3e-4;
        result = match(ring((writing){.dent = way.dent}), ring(way));
        assert_finds(&result, &transform, 0);

        way = (writing){.transform = &transform, .missing_quads = 1};
        result = match(ring((writing){.missing_quads = 1}), ring(way));
        assert_finds(&result, &transform, 0);
    }
}

static void a_few_reversed_faces_are_measured(void **)
{
    const chiral_match half =
        match(ring((writing){}), ring((writing){.reversed_quads = QUADS / 2}));
    assert_near(half.reversed_share, 0.5, 1e-4);
    assert_int_equal(half.inside_out, CHIRAL_UNDECIDABLE);
}

static void point_clouds_match_each_other_and_meshes(void **)
{
    const chiral_transform transform = similarity(28, 100, (vec3){0, 0, 7});
    const writing cloud = {rough.roughness, .as_points = true};
    writing moved = cloud;
    moved.transform = &transform;
    moved.shuffle = 2;
    chiral_match result = match(ring(cloud), ring(moved));
    assert_finds(&result, &transform, 0);
    assert_int_equal(result.inside_out, CHIRAL_UNDECIDABLE);
    assert_false(result.vertices_only);
    result = match(ring(rough), ring(moved));
    assert_finds(&result, &transform, 0);
    assert_true(result.vertices_only);
    moved.dent = 1e-3;
    assert_false(match(ring(cloud), ring(moved)).found);
}

static chiral_match match_text(const char *a, const char *b)
{
    return match(load(a, "a.obj"), load(b, "b.obj"));
}

#define CUBE_CORNERS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define CUBE_WITHOUT_TOP CUBE_CORNERS "f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
#define CUBE CUBE_WITHOUT_TOP "f 5 6 7 8\n"

static void flat_faces_may_be_divided_at_new_vertices_but_not_cut(void **)
{
    const chiral_match fanned =
        match_text(CUBE, CUBE_WITHOUT_TOP "v .3 .6 1\nf 5 6 9\nf 6 7 9\nf 7 8 9\nf 8 5 9\n");
    assert_true(fanned.found);
    assert_int_equal(fanned.mirrored, CHIRAL_UNDECIDABLE);
    assert_int_equal(fanned.inside_out, CHIRAL_NO);
    assert_false(match_text(CUBE, CUBE_WITHOUT_TOP).found);
    assert_false(match_text(CUBE, CUBE_WITHOUT_TOP
                            "v .1 .1 1\nv .11 .1 1\nv .1 .11 1\nf 5 6 10 9\nf 6 7 10\nf 7 11 10\n"
                            "f 7 8 11\nf 8 5 9 11\n")
                     .found);
    /* A quad folded square is no polygon, and its other diagonal gives another shape. */
    assert_false(
        match_text(CUBE_CORNERS "f 1 2 4\nf 2 1 5\n", CUBE_CORNERS "f 5 2 4\nf 4 1 5\n").found);
    assert_false(match_text("v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 2 3\nf 1 3 4\n",
                            "v 0 0 0\nv 1 0 0\nv 0 2.01 0\nv 0 0 3\nf 1 2 3\nf 1 3 4\n")
                     .found);
}

/* Both quads may take the diagonal from 1 to 3. */
static void quads_may_share_three_corners(void **)
{
#define CORNERS "v 0 0 0\nv 1 1 .2\nv 0 3 .1\nv 0 1.2 .5\nv -2 1 0\n"
    assert_true(match_text(CORNERS "f 1 2 3\nf 1 3 4\nf 1 4 3\nf 1 3 5\n",
                           CORNERS "f 2 3 4\nf 2 4 1\nf 1 4 5\nf 4 3 5\n")
                    .found);
}

static void a_flat_shape_has_neither_hand_nor_inside(void **)
{
    const chiral_match result =
        match_text("v 0 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3\n", "v 0 0 0\nv -3 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_true(result.found);
    assert_int_equal(result.mirrored, CHIRAL_UNDECIDABLE);
    assert_int_equal(result.inside_out, CHIRAL_UNDECIDABLE);
}

static void hierarchy_and_bases_are_allowed_for(void **)
{
    const char *left = SOURCE_FOLDER "/scenes/stairs-left-handed.json";
    const char *right = SOURCE_FOLDER "/scenes/stairs-right-handed.json";
    const chiral_match result = match(chiral_scene_load(right, nullptr, nullptr),
                                      chiral_scene_load(left, nullptr, nullptr));
    assert_true(result.found);
    assert_near(result.b_from_a.m[2][2], -1, 0);
    assert_int_equal(result.mirrored, CHIRAL_NO);
    assert_int_equal(result.inside_out, CHIRAL_NO);

    /* A mirrored node keeps its fronts outside. */
    const chiral_match boxes =
        match(load(CUBE, "cube.obj"),
              load("{\"nodes\": [{\"shape\": \"box\", \"scale\": -4}]}", "b.json"));
    assert_near(boxes.scale, 4, 0);
    assert_int_equal(boxes.inside_out, CHIRAL_NO);
}

static chiral_answer is_inside_out(chiral_scene *scene)
{
    const chiral_answer answer = chiral_scene_mesh_is_inside_out(scene, 0);
    chiral_scene_destroy(scene);
    return answer;
}

static void only_a_closed_mesh_can_be_inside_out(void **)
{
    assert_int_equal(is_inside_out(ring(rough)), CHIRAL_NO);
    assert_int_equal(is_inside_out(ring((writing){.reversed_quads = QUADS})), CHIRAL_YES);
    assert_int_equal(is_inside_out(ring((writing){.reversed_quads = QUADS, .missing_quads = 1})),
                     CHIRAL_UNDECIDABLE);
    assert_int_equal(is_inside_out(load(CUBE_CORNERS "f 1 2 7\nf 7 2 1\n", "sheet.obj")),
                     CHIRAL_UNDECIDABLE);
    assert_int_equal(is_inside_out(ring((writing){.as_points = true})), CHIRAL_UNDECIDABLE);
}

static void a_scene_without_extent_is_refused(void **)
{
    chiral_scene *empty = chiral_scene_create(chiral_basis_default(), nullptr),
                 *cube = load(CUBE, "c.obj");
    chiral_match result;
    chiral_error error;
    assert_false(chiral_scene_match(cube, empty, nullptr, &result, &error));
    assert_contains(error.message, "no shape to match");
    chiral_scene_destroy(empty);
    chiral_scene_destroy(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_48_are_found_however_the_mesh_is_written),
        cmocka_unit_test(rounding_is_forgiven_and_round_units_come_back_round),
        cmocka_unit_test(rounding_is_still_seen_after_a_change_of_unit),
        cmocka_unit_test(quads_may_share_three_corners),
        cmocka_unit_test(a_slightly_different_shape_is_different),
        cmocka_unit_test(only_a_symmetric_shape_is_too_symmetric),
        cmocka_unit_test(a_few_reversed_faces_are_measured),
        cmocka_unit_test(point_clouds_match_each_other_and_meshes),
        cmocka_unit_test(flat_faces_may_be_divided_at_new_vertices_but_not_cut),
        cmocka_unit_test(a_flat_shape_has_neither_hand_nor_inside),
        cmocka_unit_test(hierarchy_and_bases_are_allowed_for),
        cmocka_unit_test(only_a_closed_mesh_can_be_inside_out),
        cmocka_unit_test(a_scene_without_extent_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

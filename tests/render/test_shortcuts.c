/* What a renderer skips as hidden, draws pixel by pixel or keeps for later changes nothing. */
#include "render/frame.h"
#include "render/oracle.h"

#include <string.h>

enum { WIDTH = 300, HEIGHT = 200, MOST_TRIANGLES = 30000 };

typedef struct heap {
    float positions[MOST_TRIANGLES][9];
    oracle_triangle triangles[MOST_TRIANGLES];
    uint32_t count;
} heap;

/* Tilted, so that they cut through each other. */
static void scatter(heap *all, uint64_t *seed, uint32_t count, double reach)
{
    for (const uint32_t end = all->count + count; all->count < end; all->count++) {
        const vec3 center = {random_between(seed, 0, WIDTH), random_between(seed, 0, HEIGHT),
                             random_between(seed, 1000, 2000)};
        oracle_triangle *truth = &all->triangles[all->count];
        *truth = (oracle_triangle){.number = (int32_t)all->count, .instance = 1};
        for (size_t k = 0; k < 3; k++) {
            float *corner = all->positions[all->count] + 3 * k;
            vec3_to_floats(vec3_add(center, random_vec3(seed, reach)), corner);
            truth->corners[k] = vec3_from_floats(corner);
        }
        const vec3 normal = vec3_normalize(
            vec3_triangle_cross(truth->corners[0], truth->corners[1], truth->corners[2]));
        truth->normals[0] = truth->normals[1] = truth->normals[2] = normal;
    }
}

static chiral_scene *show_heap(const heap *all)
{
    chiral_material white = unlit(1, 1, 1);
    white.double_sided = true;
    chiral_scene *canvas = new_canvas();
    show_triangles(canvas, (const float *)all->positions, all->count, white);
    return canvas;
}

static picture take_on(const chiral_scene *canvas, uint32_t threads, chiral_isa isa)
{
    const chiral_settings settings = plain_settings(WIDTH, HEIGHT);
    const chiral_camera camera = canvas_camera(&settings);
    chiral_renderer *renderer = new_renderer(threads, isa);
    const picture image = take_with(renderer, canvas, &camera, &settings);
    chiral_renderer_destroy(renderer);
    return image;
}

static void walls_hide_only_what_is_behind_them(void **state)
{
    heap *all = *state;
    const chiral_settings settings = plain_settings(WIDTH, HEIGHT);
    const chiral_camera camera = canvas_camera(&settings);
    uint64_t seed = 1;
    all->count = 0;
    scatter(all, &seed, 200, 700);
    chiral_scene *canvas = show_heap(all);
    picture image = take_on(canvas, 1, CHIRAL_ISA_AUTO);
    const oracle truth = {chiral_scene_basis(canvas), all->triangles, all->count};
    assert_true(oracle_check(&truth, &camera, &image) > WIDTH * HEIGHT * 3 / 4);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

/* Adds a rectangle on whole pixels, and notes where it is the nearest so far. */
static void add_card(heap *all, uint64_t *seed, float depth, float nearest[HEIGHT][WIDTH])
{
    const int left = (int)random_between(seed, 0, WIDTH - 110);
    const int top = (int)random_between(seed, 0, HEIGHT - 110);
    const int xs[] = {left, left + (int)random_between(seed, 35, 110)};
    const int ys[] = {top, top + (int)random_between(seed, 35, 110)};
    for (size_t half = 0; half < 2; half++, all->count++)
        for (size_t k = 0; k < 3; k++)
            vec3_to_floats((vec3){xs[(half + k) % 2], ys[half + k >= 2], depth},
                           all->positions[all->count] + 3 * k);
    for (int y = ys[0]; y < ys[1]; y++)
        for (int x = xs[0]; x < xs[1]; x++)
            if (nearest[y][x] == 0 || depth < nearest[y][x])
                nearest[y][x] = depth;
}

/* The cards of one cluster lie at all depths, so they come in no order. */
static void the_nearest_of_many_cards_shows(void **state)
{
    heap *all = *state;
    static float nearest[HEIGHT][WIDTH];
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        all->count = 0;
        memset(nearest, 0, sizeof nearest);
        for (int i = 0; i < 300; i++)
            add_card(all, &seed, (float)(int)random_between(&seed, 10, 40), nearest);
        chiral_scene *canvas = show_heap(all);
        picture image = take_on(canvas, 1, CHIRAL_ISA_AUTO);
        for (size_t i = 0; i < WIDTH * HEIGHT; i++)
            assert_near(image.target.depth[i], nearest[i / WIDTH][i % WIDTH], 0.01);
        picture_free(&image);
        chiral_scene_destroy(canvas);
    }
}

/* With four lanes, all triangles take the blocks' path. Each one here has a later twin. */
static void specks_cover_and_tie_as_blocks_do(void **state)
{
    heap *all = *state;
    uint64_t seed = 7;
    all->count = 0;
    scatter(all, &seed, 14000, 2.5);
    scatter(all, &seed, 1000, 9);
    const uint32_t half = all->count;
    memcpy(all->positions + half, all->positions, half * sizeof *all->positions);
    all->count += half;
    chiral_scene *canvas = show_heap(all);
    const bool is_x86 = chiral_isa_is_available(CHIRAL_ISA_SSE2);
    picture blocks = take_on(canvas, 1, is_x86 ? CHIRAL_ISA_SSE2 : CHIRAL_ISA_NEON);
    size_t covered = 0;
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        assert_true(blocks.target.triangle[i] < (int32_t)half);
        covered += blocks.target.triangle[i] >= 0;
    }
    assert_true(covered > WIDTH * HEIGHT / 4);
    for (chiral_isa isa = CHIRAL_ISA_AVX2; isa <= CHIRAL_ISA_AVX512; isa++) {
        if (!chiral_isa_is_available(isa))
            continue;
        picture specks = take_on(canvas, 3, isa);
        assert_true(same_passes(&specks, &blocks) && same_colors(&specks, &blocks));
        picture_free(&specks);
    }
    picture_free(&blocks);
    chiral_scene_destroy(canvas);
}

/* They leave a corner of their box open, so no cluster is skipped as hidden. */
static void a_pile_of_specks_takes_little_memory(void **state)
{
    heap *all = *state;
    uint64_t seed = 3;
    for (all->count = 0; all->count < MOST_TRIANGLES; all->count++) {
        const float z = (float)random_between(&seed, 10, 40);
        memcpy(all->positions[all->count], (float[9]){0, 0, z, 2.5F, 0, z, 0, 2.5F, z},
               sizeof *all->positions);
    }
    chiral_scene *canvas = show_heap(all);
    const chiral_settings settings = plain_settings(WIDTH, HEIGHT);
    const chiral_camera camera = canvas_camera(&settings);
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    picture image = take_with(renderer, canvas, &camera, &settings);
    assert_near(image.target.depth[0], 10, 0.01);
    assert_true(renderer->workspaces->dots.capacity < MOST_TRIANGLES / 2);
    picture_free(&image);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(canvas);
}

static void a_node_that_is_added_after_a_frame_is_drawn(void **)
{
    chiral_scene *canvas = new_canvas();
    for (int32_t instance = 1; instance <= 3; instance++) {
        show_rectangle(canvas, (rectangle){0, 0, 9, 9, (float)(9 - instance)}, unlit(1, 1, 1));
        picture image = take_on(canvas, 1, CHIRAL_ISA_AUTO);
        assert_int_equal(image.target.instance[0], instance);
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

int main(void)
{
    static heap all;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(walls_hide_only_what_is_behind_them, &all),
        cmocka_unit_test_prestate(the_nearest_of_many_cards_shows, &all),
        cmocka_unit_test_prestate(specks_cover_and_tie_as_blocks_do, &all),
        cmocka_unit_test_prestate(a_pile_of_specks_takes_little_memory, &all),
        cmocka_unit_test(a_node_that_is_added_after_a_frame_is_drawn),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

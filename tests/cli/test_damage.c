/* What chiral test catches with its default settings, and what it says of it. */
#include "cli/program.h"

#include <stdio.h>

#define TEST_CUBE "test cube.obj --golden cube --json"
#define TEST_ROOM "test room.json --golden room --json"

enum { CELLS = 16, NO_FACE = -1, BACK = 4 };

/* Faces are numbered -x, +x, -y, +y, -z, +z, and cells by row and column. */
typedef struct damage {
    int face, cell;
    enum { HOLE, FLIPPED_NORMAL } kind;
} damage;

/* One of a face's (CELLS + 1)² vertices. The axes are ordered so that the front is outside. */
static void write_vertex(FILE *file, int face, int u, int v)
{
    const int axis = face / 2, is_positive = face % 2;
    double point[3];
    point[axis] = is_positive ? 1 : -1;
    point[(axis + 2 - is_positive) % 3] = 2.0 * u / CELLS - 1;
    point[(axis + 1 + is_positive) % 3] = 2.0 * v / CELLS - 1;
    fprintf(file, "v %g %g %g\n", point[0], point[1], point[2]);
}

/* A cube of 3072 triangles. Through a hole one sees the inside of the far face, lit much alike. */
static void write_cube(damage harm)
{
    FILE *file = fopen("cube.obj", "w");
    assert_non_null(file);
    fputs("mtllib cube.mtl\no crate\nusemtl paint\n"
          "vn -1 0 0\nvn 1 0 0\nvn 0 -1 0\nvn 0 1 0\nvn 0 0 -1\nvn 0 0 1\n",
          file);
    for (int face = 0; face < 6; face++) {
        for (int i = 0; i < (CELLS + 1) * (CELLS + 1); i++)
            write_vertex(file, face, i % (CELLS + 1), i / (CELLS + 1));
        for (int cell = 0; cell < CELLS * CELLS; cell++) {
            const bool is_harmed = face == harm.face && cell == harm.cell;
            const int a = 1 + face * (CELLS + 1) * (CELLS + 1) + cell + cell / CELLS, n = 1 + face;
            if (!is_harmed || harm.kind != HOLE)
                fprintf(file, "f %d//%d %d//%d %d//%d %d//%d\n", a, is_harmed ? 1 + (face ^ 1) : n,
                        a + 1, n, a + CELLS + 2, n, a + CELLS + 1, n);
        }
    }
    assert_int_equal(fclose(file), 0);
}

static int restore_inputs(void **)
{
    write_cube((damage){.face = NO_FACE});
    write_text("cube.mtl", "newmtl paint\nKd 0.5 0.3 0.2\nd 1\n");
    write_room("room.json");
    return 0;
}

static int record_goldens(void **state)
{
    if (enter_scratch_folder(state) != 0 || restore_inputs(state) != 0)
        return -1;
    return run_chiral(TEST_CUBE " --update").status + run_chiral(TEST_ROOM " --update").status;
}

/* The run must fail, put it down to this node alone, and word it so. Returns its one test. */
static const json_t *expect_blame(const char *arguments, const char *node, const char *words)
{
    const json_t *test = json_at(expect_status(arguments, 1).json, "tests.0");
    assert_string_equal(text_at(test, "nodes.0.name"), node);
    assert_string_equal(text_at(test, "nodes.0.summary"), words);
    assert_int_equal(json_array_size(json_at(test, "nodes")), 1);
    return test;
}

static void what_did_not_change_passes(void **)
{
    expect_success(TEST_CUBE);
    /* Nor do names, an order or a float's last digit count. */
    edit_text("room.json", "\"ball\"", "\"globe\"");
    edit_text("room.json", "{\"name\": \"wall\"", "{\"name\": \"empty\"}, {\"name\": \"wall\"");
    edit_text("room.json", "[0, 0, -2]", "[0, 0, -2.000001]");
    expect_success(TEST_ROOM);
}

static void a_few_triangles_removed_at_the_back(void **)
{
    write_cube((damage){BACK, 100, HOLE});
    const json_t *test = expect_blame(TEST_CUBE, "crate", "triangles, depth and normals");
    assert_contains(text_at(test, "notes.0"), "2 of its 3072 triangles are gone");
    assert_contains(text_at(test, "failed_views.0.name"), "back");
}

/* Allowing a pixel turns the count of triangles off, so the views have to see these. */
static void a_hole_shows_anywhere_on_the_outside(void **)
{
    uint64_t seed = 1;
    for (int face = 0; face < 6; face++) {
        write_cube((damage){face, (int)(random_bits(&seed) % (CELLS * CELLS)), HOLE});
        assert_contains(
            text_at(expect_status(TEST_CUBE " --max-pixels 1", 1).json, "tests.0.message"),
            "depth");
    }
}

static void a_flipped_normal(void **)
{
    write_cube((damage){2, 77, FLIPPED_NORMAL});
    expect_blame(TEST_CUBE, "crate", "normals");

    /* On an unlit material it changes no colour. */
    edit_text("room.json", "[[0, 0, 1], [0, 0, 1]", "[[0, 0, 1], [0, 0, -1]");
    const json_t *test = expect_blame(TEST_ROOM, "arrow", "normals");
    assert_near(number_at(test, "failed_views.0.differing_pixels"), 0, 0);
}

static void a_mirrored_node(void **)
{
    edit_text("room.json", "[1, 1, 1]", "[-1, 1, 1]");
    expect_blame(TEST_ROOM, "arrow", "silhouette");
}

static void a_colour_off_by_a_few_steps(void **)
{
    edit_text("cube.mtl", "0.3", "0.31");
    expect_blame(TEST_CUBE, "crate", "only colour");

    edit_text("room.json", "#c04020", "#c04022");
    const json_t *test = expect_blame(TEST_ROOM, "arrow", "only colour");
    assert_string_equal(text_at(test, "message"), "only colour changed");
    assert_near(number_at(test, "failed_views.0.largest_error"), 2, 0);
    expect_status(TEST_ROOM " --tolerance 1", 1);
    expect_success(TEST_ROOM " --tolerance 2");
}

static void a_change_in_alpha_alone(void **)
{
    /* A pane of the background's own colour, so that only alpha can tell. */
    write_text("pane.json",
               "{\"nodes\": [{\"name\": \"pane\", \"mesh\": {\"triangles\": [[0, 1, 2]],\n"
               " \"positions\": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}, \"material\":\n"
               " {\"unlit\": true, \"color\": [0, 0, 0], \"alpha\": 0.8}}]}\n");
    expect_success("test pane.json --golden pane --update --strict");
    edit_text("pane.json", "0.8", "0.79");
    expect_blame("test pane.json --golden pane --json", "pane", "only alpha");
}

static void a_model_that_moved_or_grew_is_not_reframed(void **)
{
    const char *const changes[][2] = {{"\"scale\": 1", "\"scale\": 1.02"},
                                      {"[0, 0, 0]", "[5, 0, 0]"}};
    for (int i = 0; i < 2; i++) {
        write_text("box.json",
                   "{\"nodes\": [{\"shape\": \"box\", \"scale\": 1, \"translation\": [0, 0, 0]}]}");
        expect_success("test box.json --golden box --size 64x64 --update");
        edit_text("box.json", changes[i][0], changes[i][1]);
        const json_t *json =
            expect_status("test box.json --golden box --size 64x64 --json", 1).json;
        assert_string_equal(text_at(json, "tests.0.changes.0"), "bounds");
        assert_string_equal(text_at(json, "tests.0.changes.1"), "silhouette");
        expect_success("test box.json --golden box --size 64x64 --update");
        expect_success("test box.json --golden box --size 64x64");
    }
    /* A stray piece that no camera sees. */
    edit_text("box.json", "}]}", "}, {\"shape\": \"box\", \"translation\": [900, 380, 0]}]}");
    expect_status("test box.json --golden box --size 64x64", 1);
}

static void the_node_that_moved_is_named_and_not_those_it_covers(void **)
{
    edit_text("room.json", "[-0.5, 0, 0]", "[-0.3, 0.1, 0.2]");
    expect_blame(TEST_ROOM, "ball", "silhouette");

    write_room("room.json");
    edit_text("room.json", "[0, 0, -2]", "[0, 0, -2.01]");
    expect_blame(TEST_ROOM, "wall", "depth");

    write_room("room.json");
    edit_text("room.json", "\"shape\": \"sphere\", ", "");
    edit_text("room.json", "\"material\": {\"color\": \"#206080\"}", "\"children\": []");
    expect_blame(TEST_ROOM, "ball", "silhouette");
}

static void the_camera_and_the_size_are_named(void **)
{
    assert_contains(expect_status(TEST_ROOM " --size 96x60", 1).output, "size changed");
    edit_text("room.json", "\"fov\": 30", "\"fov\": 31");
    assert_string_equal(text_at(expect_status(TEST_ROOM, 1).json, "tests.0.changes.0"), "camera");
}

#define damage_test(test) cmocka_unit_test_setup(test, restore_inputs)

int main(void)
{
    const struct CMUnitTest tests[] = {
        damage_test(what_did_not_change_passes),
        damage_test(a_few_triangles_removed_at_the_back),
        damage_test(a_hole_shows_anywhere_on_the_outside),
        damage_test(a_flipped_normal),
        damage_test(a_mirrored_node),
        damage_test(a_colour_off_by_a_few_steps),
        damage_test(a_change_in_alpha_alone),
        damage_test(a_model_that_moved_or_grew_is_not_reframed),
        damage_test(the_node_that_moved_is_named_and_not_those_it_covers),
        damage_test(the_camera_and_the_size_are_named),
    };
    return cmocka_run_group_tests(tests, record_goldens, leave_scratch_folder);
}

/* A mesh's long arrays are parsed apart from the rest, and must read as short ones do. */
#include "scene_file/loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 9000, ODD_ONE = 8000 };

/* What replaces entry ODD_ONE of an array, and what follows the mesh in its node. */
typedef struct variation {
    const char *key, *entry, *after;
} variation;

/* An entry to a line. In `format`, I stands for the entry's number and N for the next. */
static void write_array(FILE *out, const char *key, const char *format, variation change)
{
    fprintf(out, "\"%s\" : [ ", key);
    for (int i = 0; i < COUNT; i++) {
        fputs(i > 0 ? " ,\n" : "", out);
        if (i == ODD_ONE && change.key && strcmp(change.key, key) == 0) {
            fputs(change.entry, out);
            continue;
        }
        for (const char *at = format; *at; at++) {
            if (*at == 'I' || *at == 'N')
                fprintf(out, "%d", (i + (*at == 'N')) % COUNT);
            else
                fputc(*at, out);
        }
    }
    fputs(" ]", out);
}

/* Release it with free(). */
static char *long_mesh(variation change)
{
    static const char *const arrays[][2] = {{"positions", "[I, -I.5, 2e0]"},
                                            {"colors", "[0, 0.25, 1]"},
                                            {"triangles", "[I,N,0]"},
                                            {"points", "N"}};
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    fputs("{\"nodes\": [{\"name\": \"mesh\", \"comment\": \"\\\"mesh\\\": {\", \"mesh\": {", out);
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        fputs(i > 0 ? ",\n" : "", out);
        write_array(out, arrays[i][0], arrays[i][1], change);
    }
    fprintf(out, "}%s}]}", change.after ? change.after : "");
    assert_int_equal(fclose(out), 0);
    return text;
}

static void every_entry_keeps_its_place(void **)
{
    static const variation changes[] = {{0},
                                        {"colors", "\"#ff00ff\"", nullptr},
                                        {"colors", "[1, 0, 1, 1]", nullptr},
                                        {"triangles", "[8e3, 8001.0, 0]", nullptr}};
    chiral_load_options options = strict_options();
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char *text = long_mesh(changes[i]);
        options.threads = 1 + (uint32_t)i % 3;
        chiral_scene *scene = try_text(text, &options, nullptr);
        assert_non_null(scene);
        assert_int_equal(scene->drawn_elements, 2 * COUNT);
        const mesh_part *parts = scene->parts.items;
        for (size_t k = 0; k < COUNT; k++) {
            const bool is_odd = k == ODD_ONE && (i == 1 || i == 2);
            assert_vec3(vec3_from_floats(part_position(parts, 3 * k)), (double)k, -0.5 - (double)k,
                        2);
            assert_near(parts->geometry.colors[4 * k + 1], is_odd ? 0 : 0.25, 0);
            assert_int_equal(part_vertex(parts, 3 * k + 1), (k + 1) % COUNT);
            assert_int_equal(part_vertex(parts + 1, k), (k + 1) % COUNT);
        }
        chiral_scene_destroy(scene);
        free(text);
    }
}

static void faults_keep_their_place(void **)
{
    static const struct {
        variation change;
        const char *message;
    } cases[] = {
        {{"triangles", "[0, 9000, 1]", nullptr},
         "mesh.triangles[8000][1]: index 9000 is out of range"},
        {{"points", "0.5", nullptr}, "nodes[0].mesh.points[8000]: must be an index"},
        {{"positions", "[1, 2]", nullptr}, "positions[8000]: must be an array of 3 numbers"},
        {{"positions", "[1, 2, null]", nullptr}, "positions[8000][2]: must be a number, not null"},
        {{"positions", "[1, 2, 1e39]", nullptr}, "positions[8000]: is too large"},
        {{"positions", "[1, 2 3]", nullptr}, "line 8001, column 7: invalid JSON"},
        {{"positions", "[1, 2, 3]], [[1, 2, 3]", nullptr}, "line 8001, column 13: invalid JSON"},
        {{"points", "", nullptr}, "line 35001, column 2: invalid JSON"},
        {{.after = ",\nx"}, "line 36001, column 1: invalid JSON"},
        {{.after = ", \"scale\": [1, 2]"}, "nodes[0].scale: must be an array of 3"},
        {{.after = ", \"children\": [{\"mesh\": {\"positions\": [null, 0], \"points\": true}}]"},
         "children[0].mesh.positions[0]: must be an array of 3 numbers, not null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = long_mesh(cases[i].change);
        assert_refused(text, cases[i].message);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_entry_keeps_its_place),
        cmocka_unit_test(faults_keep_their_place),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* The files in tests/cases. Each ordinary one looks like the reference of its group, and each
 * broken one gets its outcome, with a message that names the cause. */
#include "models.h"
#include "support/scratch.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { SIDE = 96, LEVELS_FORGIVEN = 8, PIXELS_FORGIVEN = 6, CHAIN = 100000 };

typedef struct picture {
    uint8_t pixels[SIDE * SIDE][4];
} picture;

/* With the defaults. Textures are decoded only now, so this may add warnings. */
static void draw(outcome *result, picture *drawn)
{
    chiral_renderer_options options = chiral_renderer_options_default();
    options.threads = 1;
    options.warnings = (chiral_warnings){.report = collect_warning, .user = result};
    chiral_renderer *renderer = chiral_renderer_create(&options, nullptr);
    chiral_settings settings = chiral_scene_settings(result->scene);
    settings.width = settings.height = SIDE;
    settings.background = CHIRAL_BACKGROUND_TRANSPARENT;
    chiral_camera camera;
    if (!chiral_scene_camera(result->scene, &settings, &camera, &result->error) ||
        !chiral_render(renderer, result->scene, &camera, &settings,
                       &(chiral_target){.color = drawn->pixels[0]}, &result->error))
        fail_msg("%s", result->error.message);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(result->scene);

    int covered = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        covered += drawn->pixels[i][3] == 255;
    assert_true(covered > SIDE * SIDE / 10);
}

static uint64_t count_differences(picture *a, picture *b)
{
    return chiral_image_compare(&(chiral_image){SIDE, SIDE, a->pixels[0]},
                                &(chiral_image){SIDE, SIDE, b->pixels[0]},
                                &(chiral_tolerance){.channel = LEVELS_FORGIVEN})
        .differing_pixels;
}

typedef struct table_row {
    char cells[3][128];
} table_row;

static bool read_row(FILE *table, table_row *row)
{
    return fscanf(table, "%127[^\t]\t%127[^\t]\t%127[^\n]\n", row->cells[0], row->cells[1],
                  row->cells[2]) == 3;
}

/* After its heading, where there must be more. */
static FILE *open_table(const char *path)
{
    FILE *table = fopen(path, "r");
    table_row heading;
    assert_non_null(table);
    assert_true(read_row(table, &heading));
    assert_false(feof(table));
    return table;
}

static void ordinary_files_look_like_their_reference(void **)
{
    static picture reference, variant;
    FILE *table = open_table(CASES_FOLDER "/ordinary/cases.tsv");
    for (table_row row; read_row(table, &row);) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, CASES_FOLDER "/ordinary/%s/%s", row.cells[0], row.cells[1]);
        outcome result = try_file(path, nullptr);
        if (!result.scene)
            fail_msg("%s", result.error.message);
        const bool is_reference = strncmp(row.cells[1], "reference.", strlen("reference.")) == 0;
        draw(&result, is_reference ? &reference : &variant);
        if ((*result.warnings != '\0') != (strstr(row.cells[2], "warning only") != nullptr))
            fail_msg("%s has the wrong warnings: %s", path, result.warnings);
        const uint64_t differences = is_reference ? 0 : count_differences(&reference, &variant);
        if (differences > PIXELS_FORGIVEN)
            fail_msg("%s differs in %" PRIu64 " pixels", path, differences);
    }
    assert_true(feof(table));
    fclose(table);
}

static void broken_files_name_their_cause(void **)
{
    static picture drawn;
    FILE *table = open_table(CASES_FOLDER "/broken/expected.tsv");
    for (table_row row; read_row(table, &row);) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, CASES_FOLDER "/broken/%s", row.cells[0]);
        outcome result = try_file(path, nullptr);
        if (strcmp(row.cells[1], "error") == 0) {
            expect_error(result, row.cells[2]);
            assert_contains(result.error.message, row.cells[0]);
            continue;
        }
        if (!result.scene)
            fail_msg("%s", result.error.message);
        draw(&result, &drawn);
        if (strcmp(row.cells[1], "warning") == 0)
            assert_contains(result.warnings, row.cells[2]);
        else
            assert_string_equal(result.warnings, "");
    }
    assert_true(feof(table));
    fclose(table);
}

/* These two cases are too large to keep, so they are written here. */
static void depth_is_drawn_in_nodes_and_refused_in_json(void **)
{
    FILE *file = fopen("nodes.gltf", "w");
    assert_non_null(file);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],"
          "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
          "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
          "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
          "\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":36}],\"nodes\":[",
          file);
    for (int i = 1; i < CHAIN; i++)
        fprintf(file, "{\"children\":[%d]},", i);
    fputs("{\"mesh\":0}]}", file);
    fclose(file);
    const float triangle[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    assert_true(file_replace("a.bin", &(byte_span){triangle, sizeof triangle}, 1, nullptr));
    static picture drawn;
    outcome result = try_file("nodes.gltf", nullptr);
    assert_int_equal(expect_clean(result)->nodes.count, CHAIN);
    draw(&result, &drawn);

    static char json[CHAIN] = "{\"asset\":{\"version\":\"2.0\"},\"extras\":";
    memset(json + strlen(json), '[', CHAIN / 2);
    expect_error(try_text(json), "nested too deep");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_files_look_like_their_reference),
        cmocka_unit_test(broken_files_name_their_cause),
        scratch_test(depth_is_drawn_in_nodes_and_refused_in_json),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

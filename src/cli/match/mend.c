/* The convert command that undoes a match. Its output stays in B's basis, so it takes B's place. */
#include "match.h"

#include "draft.h"
#include "input.h"
#include "json.h"
#include "paths.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* B's own if it can be written, and else one that can hold all of B and be read in its basis. */
static const char *choose_ending(const char *input)
{
    static const char *const endings[][2] = {
        {".gltf", ".glb"}, {".glb", ".glb"}, {".obj", ".obj"}, {".ply", ".ply"}, {".stl", ".stl"}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(input, endings[i][0]))
            return endings[i][1];
    return ".json";
}

/* Beside B. */
static char *name_file(const char *input, const char *suffix, const char *ending)
{
    const char *name = is_standard_input(input) ? "input" : input;
    char *path;
    return asprintf(&path, "%.*s%s%s", (int)length_without_ending(name), name, suffix, ending) < 0
               ? nullptr
               : path;
}

static void print_basis_option(FILE *line, const char *name, chiral_basis basis)
{
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    fprintf(line, " %s %s", name, basis_word(basis, axes));
}

static void print_conversion(FILE *line, const char *input, const char *output, chiral_basis from,
                             chiral_basis to)
{
    fputs("chiral convert ", line);
    print_path(line, input);
    fputs(" -o ", line);
    print_path(line, output);
    print_basis_option(line, "--basis", from);
    print_basis_option(line, "--to", to);
}

/* Whatever else B took to be read. */
static void print_input_options(FILE *line, const request *asked)
{
    for (const option *row = options; row < options + OPTION_COUNT; row++) {
        const char *value = asked->given[row - options];
        if (value && row->value && row != &options[OPTION_BASIS] &&
            (row->group & (GROUP_INPUT | GROUP_LIMITS | GROUP_POSE))) {
            fprintf(line, " %s ", row->name);
            print_word(line, value);
        }
    }
}

static void print_corrections(FILE *line, const chiral_match *match, chiral_basis own)
{
    const chiral_transform turn = chiral_basis_change(match->basis, own);
    const chiral_vec3 shift = chiral_transform_direction(
        &turn, chiral_transform_point(&match->b_from_a, (chiral_vec3){0, 0, 0}));
    if (match->scale != 1)
        fprintf(line, " --scale %.15g", 1 / match->scale);
    if (shift.x != 0 || shift.y != 0 || shift.z != 0)
        fprintf(line, " --shift %.15g,%.15g,%.15g", 0 - shift.x / match->scale,
                0 - shift.y / match->scale, 0 - shift.z / match->scale);
    if (mend_flips_faces(match))
        fputs(" --flip-faces", line);
}

/* A scene file lays its shapes, orbits and models out by its basis, so reading it in another may
 * change its numbers instead of their meaning. */
static bool keeps_its_numbers(const matched_pair *pair)
{
    const chiral_scene *b = pair->scenes[1];
    const chiral_basis own = chiral_scene_basis(b);
    if (strcmp(chiral_scene_inspect(b).format, "scene file") != 0 ||
        memcmp(&own, &pair->result.basis, sizeof own) == 0)
        return true;
    chiral_load_options load = input_load_options(&pair->sides[1]);
    load.basis = &pair->result.basis;
    chiral_scene *reread = is_standard_input(pair->sides[1].input)
                               ? nullptr
                               : chiral_scene_load(pair->sides[1].input, &load, nullptr);
    chiral_match again;
    bool is_same = reread &&
                   chiral_scene_match(pair->scenes[0], reread, &pair->options, &again, nullptr) &&
                   again.found && mend_flips_faces(&again) == mend_flips_faces(&pair->result);
    for (int i = 0; is_same && i < 12; i++)
        is_same = again.b_from_a.m[i / 4][i % 4] == pair->result.b_from_a.m[i / 4][i % 4];
    chiral_scene_destroy(reread);
    return is_same;
}

enum { PLAIN, OUTPUT, FILE_COUNT };

static void print_command(FILE *line, const matched_pair *pair, char *const files[FILE_COUNT])
{
    const chiral_basis own = chiral_scene_basis(pair->scenes[1]), like_a = pair->result.basis;
    const bool is_direct = keeps_its_numbers(pair);
    print_conversion(line, pair->sides[1].input, files[is_direct ? OUTPUT : PLAIN],
                     is_direct ? like_a : own, own);
    print_input_options(line, &pair->sides[1]);
    if (!is_direct) {
        fputs(" && ", line);
        print_conversion(line, files[PLAIN], files[OUTPUT], like_a, own);
    }
    print_corrections(line, &pair->result, own);
}

bool mend_add_command(const matched_pair *pair, report *out)
{
    const char *input = pair->sides[1].input;
    char *files[FILE_COUNT] = {name_file(input, "-plain", ".glb"),
                               name_file(input, "-mended", choose_ending(input))};
    draft line = {};
    bool ok = files[PLAIN] && files[OUTPUT] ? draft_start(&line, out) : fail_memory(out);
    if (ok) {
        print_command(line.stream, pair, files);
        ok = draft_finish(&line, out) &&
             report_add(out, json_pack("{s:o}", "mend", json_from_text(line.text)));
    }
    free(line.text);
    for (int i = 0; i < FILE_COUNT; i++)
        free(files[i]);
    return ok;
}

/* chiral convert: a change of basis, unit or format. */
#include "draft.h"
#include "input.h"
#include "json.h"
#include "outputs.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool choose_format(const request *asked, chiral_file_format *format, report *out)
{
    const char *path = asked->given[OPTION_MODEL_OUTPUT];
    const bool is_named = chiral_file_format_from_path(path, format, nullptr);
    if (!asked->given[OPTION_FORMAT]) {
        if (!is_named && !chiral_file_format_from_path(path, format, &out->error))
            report_append(out, ", or give --format");
        return is_named;
    }
    if (is_named && *format != asked->format)
        return fail_usage(out, "--format %s contradicts the name %s", asked->given[OPTION_FORMAT],
                          path);
    *format = asked->format;
    return true;
}

static bool check_request(const request *asked, chiral_file_format *format, report *out)
{
    const char *path = asked->given[OPTION_MODEL_OUTPUT];
    if (!path)
        return fail_usage(out, "convert needs an output: -o FILE.json, .glb, .obj, .ply or .stl");
    if (!output_check_stream(asked, path, out) || !choose_format(asked, format, out))
        return false;
    if (*format == CHIRAL_FILE_GLB && (asked->given[OPTION_TIME] || asked->given[OPTION_ANIMATION]))
        return fail_usage(out, "GLB keeps every animation, so there is no pose for --time or "
                               "--animation to choose");
    if (asked->given[OPTION_TO])
        return true;
    chiral_basis usual = chiral_basis_default();
    chiral_file_format_assumes_basis(*format, &usual);
    return fail_usage(out, "convert needs --to BASIS; the usual one for this format is --to %s",
                      chiral_basis_name(usual));
}

/* A preset stays as it was typed, since several name one basis. */
static const char *name_target(const request *asked, char axes[CHIRAL_BASIS_TEXT_SIZE])
{
    const char *typed = asked->given[OPTION_TO];
    return strchr(typed, ',') ? basis_word(asked->conversion.to, axes) : typed;
}

/* Null where the file reads rightly as it is, or cannot be read again. */
static json_t *render_command_for(const request *asked, const chiral_save_options *save,
                                  report *out)
{
    const char *path = asked->given[OPTION_MODEL_OUTPUT];
    chiral_basis assumed;
    if (is_standard_output(path) || !chiral_file_format_assumes_basis(save->format, &assumed) ||
        memcmp(&assumed, &asked->conversion.to, sizeof assumed) == 0)
        return json_null();
    draft line;
    if (!draft_start(&line, out))
        return nullptr;
    fputs("chiral render ", line.stream);
    print_path(line.stream, path);
    fprintf(line.stream, " --basis %s -o picture.png", save->basis_name);
    json_t *text = draft_finish(&line, out) ? json_from_text(line.text) : nullptr;
    free(line.text);
    return text;
}

static void list_file(void *user, const char *path)
{
    json_t **files = user;
    *files = json_append(*files, json_from_text(path));
}

static bool convert(const request *asked, chiral_scene *scene, chiral_save_options *save,
                    report *out)
{
    const char *path = asked->given[OPTION_MODEL_OUTPUT];
    const chiral_basis from = chiral_scene_basis(scene);
    const chiral_conversion conversion = asked->conversion;
    if (!input_moment(asked, scene, &save->moment, out) ||
        !chiral_scene_convert(scene, &conversion, &out->error))
        return false;

    json_t *files = json_array();
    save->written = list_file;
    save->user = &files;
    if (!chiral_scene_save(scene, path, save, &out->error)) {
        json_decref(files);
        return false;
    }
    char from_axes[CHIRAL_BASIS_TEXT_SIZE];
    const chiral_transform matrix = chiral_conversion_transform(&conversion, from);
    return report_add(out,
                      json_pack("{s:o, s:o, s:s, s:s, s:s, s:o, s:o, s:o}", "input",
                                json_from_text(asked->input), "output", json_from_text(path),
                                "from", basis_word(from, from_axes), "to", save->basis_name, "mode",
                                conversion.mode == CHIRAL_CONVERT_ROOT ? "root" : "full", "matrix",
                                json_from_transform(&matrix), "files", files, "render_command",
                                render_command_for(asked, save, out)));
}

static bool run(const request *asked, report *out)
{
    chiral_save_options save = chiral_save_options_default();
    save.overwrite_input = asked->force;
    save.max_bytes = asked->limits.unpacked_bytes;
    save.threads = asked->threads;
    save.warnings = report_warnings(out, asked->strict);
    if (!check_request(asked, &save.format, out))
        return false;
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    save.basis_name = name_target(asked, axes);
    chiral_scene *scene = input_load(asked, out);
    const bool done = scene && convert(asked, scene, &save, out);
    chiral_scene_destroy(scene);
    return done;
}

static void print(const report *out)
{
    const char *line = member_text(out->results, "render_command");
    if (line) {
        fputs("To see it: ", stdout);
        text_print(stdout, line);
        putchar('\n');
    }
}

const command convert_command = {
    .name = "convert",
    .synopsis = "chiral convert INPUT -o OUT --to BASIS [OPTION...]",
    .summary = "Change a model's or scene's basis, unit or format.",
    .description = "Writes the input with its numbers in another basis, so that it looks the same "
                   "to a program that works in that one. A point becomes FACTOR * P * point + "
                   "shift, where P permutes and mirrors the axes. A warning names whatever the "
                   "format cannot hold, and --strict makes that an error.",
    .examples = "  chiral convert robot.glb -o robot-unity.glb --to unity\n"
                "  chiral convert part.stl -o part.glb --to gltf --scale 0.001\n"
                "  chiral convert level.obj --basis unreal -o level.json --to blender --mode root\n"
                "  chiral convert fox.glb -o fox.stl --to blender --animation Run --time 0.4\n",
    .groups = GROUP_CONVERT | GROUP_POSE | GROUPS_LOAD,
    .run = run,
    .print = print,
};

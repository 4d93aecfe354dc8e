/* Saving a scene: choosing the format, running its writer, and saying what was left out. */
#include "base/float_mode.h"
#include "formats/text.h"
#include "formats/write/writer.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct output_format {
    const char *name, *extensions;
    const char *basis; /* The preset that its readers assume, or null if the file states one. */
    bool (*write)(writer *out);
    unsigned lacks;
    unsigned element_bytes; /* What a triangle takes, roughly, if each instance is written out. */
} output_format;

enum {
    BEYOND_GLB = HAS_SETTINGS | HAS_DEFAULT_CAMERA,
    BEYOND_OBJ = HAS_TANGENTS | HAS_SECOND_UVS | HAS_VERTEX_ALPHA | HAS_HIERARCHY | HAS_CAMERAS |
                 HAS_LIGHTS | HAS_ANIMATIONS | HAS_SKINS | HAS_MORPHS | HAS_SETTINGS,
    BEYOND_PLY = BEYOND_OBJ | HAS_MATERIALS | HAS_OBJECTS,
    BEYOND_STL =
        BEYOND_PLY | HAS_POINTS | HAS_LINES | HAS_NORMALS | HAS_UVS | HAS_COLORS | HAS_TEXTURES
};

static const output_format FORMATS[] = {
    [CHIRAL_FILE_SCENE] = {"a scene file", ".json ", nullptr, scene_json_write,
                           HAS_SKINS | HAS_MORPHS, 0},
    [CHIRAL_FILE_GLB] = {"GLB", ".glb ", "gltf", glb_write, BEYOND_GLB, 0},
    [CHIRAL_FILE_OBJ] = {"OBJ", ".obj ", "opengl", obj_write, BEYOND_OBJ, 80},
    [CHIRAL_FILE_PLY] = {"PLY", ".ply ", "opengl", ply_write, BEYOND_PLY, 30},
    [CHIRAL_FILE_STL] = {"STL", ".stl ", "blender", stl_write, BEYOND_STL, 50},
};

chiral_save_options chiral_save_options_default(void)
{
    return (chiral_save_options){.moment = chiral_moment_default(),
                                 .max_bytes = chiral_limits_default().unpacked_bytes};
}

bool chiral_file_format_from_path(const char *path, chiral_file_format *format, chiral_error *error)
{
    for (chiral_file_format each = CHIRAL_FILE_SCENE; each < COUNT_OF(FORMATS); each++) {
        if (text_has_extension(path, FORMATS[each].extensions)) {
            *format = each;
            return true;
        }
    }
    return fail(error, CHIRAL_ERROR_ARGUMENT,
                "%s: the name tells no format that chiral writes; end it in .json, .glb, .obj, "
                ".ply or .stl",
                path);
}

bool chiral_file_format_assumes_basis(chiral_file_format format, chiral_basis *basis)
{
    return (size_t)format < COUNT_OF(FORMATS) && FORMATS[format].basis &&
           chiral_basis_parse(FORMATS[format].basis, basis, nullptr);
}

/* As "a, b or c". */
static chiral_error list_words(const char *const *words, size_t count, const char *conjunction)
{
    chiral_error list = {};
    for (size_t i = 0; i < count; i++) {
        const char *separator = i == 0 ? "" : i + 1 < count ? ", " : conjunction;
        error_set(&list, CHIRAL_OK, "%s%s%s", list.message, separator, words[i]);
    }
    return list;
}

static bool report_losses(const writer *out, const output_format *format)
{
    const chiral_error list = list_words(out->losses, out->loss_count, " or ");
    return out->loss_count == 0 ||
           warn(&out->options->warnings, out->error, "%s: %s cannot hold %s", out->label,
                format->name, list.message);
}

static bool report_unread(const writer *out)
{
    /* In the order of unread_content. */
    static const char *const names[] = {"other scenes", "material variants", "extras",
                                        "copyright notice"};
    const char *present[COUNT_OF(names)];
    size_t count = 0;
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (out->scene->unread >> bit & 1)
            present[count++] = names[bit];
    const chiral_error list = list_words(present, count, " and ");
    return count == 0 ||
           warn(&out->options->warnings, out->error,
                "%s: it is written without the input's %s, which chiral does not keep", out->label,
                list.message);
}

/* The caller chose the basis, so this is advice and never a failure. */
static bool report_basis(const writer *out, const output_format *format)
{
    const chiral_basis own = out->scene->basis;
    chiral_basis assumed;
    if (!chiral_file_format_assumes_basis((chiral_file_format)(format - FORMATS), &assumed) ||
        memcmp(&own, &assumed, sizeof own) == 0)
        return true;
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    chiral_basis_format(own, axes);
    const char *name = out->options->basis_name ? out->options->basis_name : chiral_basis_name(own);
    name = name ? name : axes;
    const chiral_warnings advice = {out->options->warnings.report, out->options->warnings.user,
                                    false};
    return warn(&advice, out->error,
                "%s: its numbers are in %s, but %s is taken to be in %s; read it with --basis %s",
                out->label, name, format->name, format->basis, name);
}

static bool check_size(const writer *out, const output_format *format)
{
    const double bytes = (double)out->scene->drawn_elements * format->element_bytes;
    return bytes <= (double)out->options->max_bytes ||
           fail(out->error, CHIRAL_ERROR_INPUT,
                "%s: as %s it would take about %.0f bytes, past the limit of %" PRIu64
                "; GLB holds each mesh only once",
                scene_label(out->scene), format->name, bytes, out->options->max_bytes);
}

/* What a reader made up is no loss: normals where no file stated any, and whatever a file of the
 * same format would get again. */
static unsigned features_made_up(const chiral_scene *scene, const output_format *format)
{
    if (scene->format && strcmp(scene->format, format->name) == 0)
        return HAS_NORMALS | HAS_TANGENTS | HAS_MATERIALS;
    for (size_t i = 0; i < scene->parts.count; i++)
        if (scene->parts.items[i].geometry.normals && !scene->parts.items[i].has_made_up_normals)
            return 0;
    return HAS_NORMALS;
}

static bool write_as(writer *out, const output_format *format)
{
    if (!check_size(out, format) || !writer_survey(out))
        return false;
    writer_lose_features(out, format->lacks & ~features_made_up(out->scene, format));
    if (!format->write(out))
        return false;
    for (size_t i = 0; i < WRITER_SECTIONS; i++)
        if (out->sections[i].is_out_of_memory)
            return fail_memory(out->error);
    return report_losses(out, format) && report_unread(out) && writer_commit(out) &&
           report_basis(out, format);
}

bool chiral_scene_save(const chiral_scene *scene, const char *path,
                       const chiral_save_options *options, chiral_error *error)
{
    chiral_save_options chosen = options ? *options : chiral_save_options_default();
    if (!scene || !path || (size_t)chosen.format >= COUNT_OF(FORMATS))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "saving needs a scene, a path and a format");
    if (chosen.format == CHIRAL_FILE_BY_NAME &&
        !chiral_file_format_from_path(path, &chosen.format, error))
        return false;

    const fenv_t callers = float_mode_enter();
    writer out = {.scene = scene,
                  .options = &chosen,
                  .path = path,
                  .label = strcmp(path, "-") == 0 ? "standard output" : path,
                  .error = error,
                  .pool = pool_create(chosen.threads)};
    const bool done = out.pool ? write_as(&out, &FORMATS[chosen.format]) : fail_memory(error);
    writer_release(&out);
    float_mode_leave(&callers);
    return done;
}

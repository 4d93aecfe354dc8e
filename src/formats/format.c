#include "formats/format.h"

#include "formats/foreign.h"
#include "formats/json_skim.h"
#include "formats/stl/stl.h"
#include "formats/text.h"

#include <string.h>

/* The first whose contents match is taken. A binary STL's header may hold anything, so it leads. */
static const file_format formats[] = {
    {"STL", "blender", ".stl ", stl_recognise, stl_read},
    {"glTF", "gltf", ".gltf .glb ", gltf_recognise, gltf_read},
    {"3MF", "blender", ".3mf ", threemf_recognise, threemf_read},
    {"scene file", "opengl", ".json ", scene_file_recognise, scene_file_read},
    {"PLY", "opengl", ".ply ", ply_recognise, ply_read},
    {"OBJ", "opengl", ".obj ", obj_recognise, obj_read},
};

bool chiral_path_is_input(const char *path)
{

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_has_extension(path, formats[i].extensions))
            return true;
    return false;
}

static const char *first_visible(const reader *source)
{
    const char *start = text_start(&source->file);
    return start + strspn(start, " \t\r\n");
}

bool format_starts_with(const reader *source, const char *text)
{
    return text_same_letters(first_visible(source), text, strlen(text));
}

/* Skimming all of a large scene file takes ten times as long as searching it. */
bool gltf_recognise(const reader *source)
{
    const char *start = first_visible(source);
    return memcmp(source->file.bytes, "glTF", 4) == 0 ||
           (*start == '{' && strstr(start, "\"asset\"") &&
            json_skim_to_member(start, text_end(&source->file), "asset"));
}

/* A glTF file that has lost its "asset" is better judged by its own reader. */
bool scene_file_recognise(const reader *source)
{
    return format_starts_with(source, "{") && !text_has_extension(source->name, ".gltf .glb ") &&
           !gltf_recognise(source);
}

const file_format *format_identify(const reader *source)
{
    if (first_visible(source) == text_end(&source->file)) {
        reader_set_error(source, "the file is empty");
        return nullptr;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].recognise(source))
            return &formats[i];

    const char *foreign = foreign_by_contents(source);
    for (size_t i = 0; i < COUNT_OF(formats) && !foreign; i++)
        if (text_has_extension(source->name, formats[i].extensions))
            return &formats[i];

    foreign = foreign ? foreign : foreign_by_name(source);
    if (!foreign && stl_may_be_uncounted(&source->file))
        return &formats[0];
    reader_set_error(
        source, "this is %s",
        foreign
            ? foreign
            : "in no format that chiral reads: glTF, GLB, OBJ, STL, PLY, 3MF or a JSON scene file");
    return nullptr;
}

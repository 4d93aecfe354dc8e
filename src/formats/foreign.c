#include "formats/foreign.h"

#include "formats/format.h"

#include <string.h>

#define NOT_READ ", which chiral does not read; "
#define EXPORT_MODEL NOT_READ "export it as glTF, OBJ, STL, PLY or 3MF"
#define EXPORT_CAD NOT_READ "export it from a CAD program as STL, 3MF or glTF"
#define NOT_A_MODEL ", not a model"
#define UNPACK "; unpack it first"

typedef struct foreign_format {
    const char *signatures[3]; /* What the file may start with. */
    const char *extensions;
    const char *description;
    bool is_wrapper; /* Other formats are built on it, and the name tells them apart. */
} foreign_format;

static const foreign_format foreign_formats[] = {
    {{"version https://git-lfs"},
     "",
     "a Git LFS pointer, not the model itself; fetch that with `git lfs pull`",
     false},
    {{"<!doctype html", "<html", "<head"},
     ".html .htm ",
     "an HTML page" NOT_A_MODEL "; download the raw file, not the page that shows it",
     false},
    {{"\x89PNG"}, ".png ", "a PNG image" NOT_A_MODEL, false},
    {{"\xff\xd8\xff"}, ".jpg .jpeg ", "a JPEG image" NOT_A_MODEL, false},
    {{"GIF87a", "GIF89a"}, ".gif .webp .bmp .tga .tif .tiff .exr ", "an image" NOT_A_MODEL, false},
    {{"#?RADIANCE", "#?RGBE"}, ".hdr ", "an HDR image" NOT_A_MODEL "; give it to --env", false},
    {{"%PDF-"}, ".pdf ", "a PDF document" NOT_A_MODEL, false},
    {{"newmtl "}, ".mtl ", "an MTL material library; give the OBJ file that uses it", false},
    {{"Kaydara FBX", "; FBX"}, ".fbx ", "an FBX file" EXPORT_MODEL, false},
    {{"#usda", "PXR-USDC"}, ".usd .usda .usdc .usdz ", "a USD file" EXPORT_MODEL, false},
    {{"BLENDER"}, ".blend ", "a Blender file" EXPORT_MODEL, false},
    {{"#VRML"}, ".wrl .vrml .x3d ", "a VRML or X3D file" EXPORT_MODEL, false},
    {{"OFF\n", "OFF\r", "COFF"}, ".off ", "an OFF file" EXPORT_MODEL, false},
    {{"LASF"}, ".las .laz .e57 ", "a laser scan in LAS or E57" NOT_READ "export it as PLY", false},
    {{"DRACO"}, ".drc ", "a bare Draco mesh" EXPORT_MODEL, false},
    {{"ISO-10303-21"}, ".step .stp ", "a STEP file" EXPORT_CAD, false},
    {{NULL}, ".iges .igs ", "an IGES file" EXPORT_CAD, false},
    {{NULL}, ".dwg .dxf .sldprt .sldasm .f3d .fcstd .3dm .scad ", "a CAD file" EXPORT_CAD, false},
    {{NULL}, ".dae ", "a COLLADA file" EXPORT_MODEL, false},
    {{NULL}, ".3ds .max .ma .mb .c4d .skp .abc ", "a modelling program's file" EXPORT_MODEL, false},
    {{"PK\3\4"}, ".zip ", "a ZIP archive, or a format inside one such as USDZ" UNPACK, true},
    {{"\x1f\x8b", "7z\xbc\xaf", "Rar!"}, ".gz .7z .rar .xz .zst ", "compressed" UNPACK, true},
    {{"<?xml"}, "", "an XML document" EXPORT_MODEL, true},
};

const char *foreign_by_name(const reader *source)
{
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
        if (format_has_extension(source, foreign_formats[i].extensions))
            return foreign_formats[i].description;
    return NULL;
}

bool foreign_is_utf16(const blob *file)
{
    if (memcmp(file->bytes, "\xff\xfe", 2) == 0 || memcmp(file->bytes, "\xfe\xff", 2) == 0)
        return true;
    /* Without a byte order mark, ASCII letters in it still alternate with zeros. */
    enum { EXAMINED = 16 };
    for (size_t i = 1; i < EXAMINED; i++)
        if ((file->bytes[i] == 0) == (file->bytes[i - 1] == 0))
            return false;
    return true;
}

const char *foreign_by_contents(const reader *source)
{
    if (foreign_is_utf16(&source->file))
        return FOREIGN_UTF16;
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const foreign_format *format = &foreign_formats[i];
        for (size_t k = 0; k < COUNT_OF(format->signatures) && format->signatures[k]; k++) {
            if (!format_starts_with(source, format->signatures[k]))
                continue;
            const char *wrapped = format->is_wrapper ? foreign_by_name(source) : NULL;
            return wrapped ? wrapped : format->description;
        }
    }
    return NULL;
}

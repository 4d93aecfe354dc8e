#include "packages.h"

#include "support/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static outcome try_archive(const void *text, size_t size)
{
    const blob archive = archive_pack(text, size);
    const outcome result = try_bytes("a.3mf", archive.bytes, archive.size);
    free(archive.bytes);
    return result;
}

outcome try_parts(const char *text)
{
    return try_archive(text, strlen(text));
}

outcome try_textured(const char *parts)
{
    char *text;
    size_t size, png_size;
    uint8_t *png = chiral_image_encode_png(&(chiral_image){1, 1, (uint8_t[]){255, 255, 255, 51}}, 0,
                                           &png_size, nullptr);
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "%s=== 3D/Texture.png\n", parts);
    fwrite(png, 1, png_size, out);
    fclose(out);
    const outcome result = try_archive(text, size);
    free(text);
    free(png);
    return result;
}

outcome try_seed(const char *path)
{
    blob parts;
    assert_true(file_read(path, UINT32_MAX, &parts, nullptr));
    const outcome result = try_textured((const char *)parts.bytes);
    free(parts.bytes);
    return result;
}

void assert_bounds(const chiral_scene *scene, vec3 min, vec3 max)
{
    chiral_bounds bounds;
    assert_true(chiral_scene_bounds(scene, nullptr, 0, &bounds, nullptr));
    assert_vector(bounds.min, min.x, min.y, min.z);
    assert_vector(bounds.max, max.x, max.y, max.z);
}

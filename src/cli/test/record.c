#include "record.h"

#include "json.h"
#include "outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool record_fail(const char *path, const char *cause, report *out)
{
    return fail_input(out, "%s: is damaged: %s; restore it, or run with --update", path, cause);
}

static bool has_its_members(json_t *record, json_error_t *why)
{
    json_t *nodes, *views, *item;
    const char *text, *name;
    json_int_t number;
    if (json_unpack_ex(record, why, 0, "{s:I, s:I, s:o, s:o}", "format", &number, "picture_version",
                       &number, "nodes", &nodes, "views", &views) != 0)
        return false;
    size_t index;
    json_array_foreach (nodes, index, item) {
        if (json_unpack_ex(item, why, 0, "{s:s, s:I}", "name", &text, "triangles", &number) != 0)
            return false;
    }
    json_object_foreach (views, name, item) {
        if (json_unpack_ex(item, why, 0, "{s:I, s:I, s:{}, s:s}", "width", &number, "height",
                           &number, "camera", "surfaces", &text) != 0)
            return false;
    }
    return true;
}

bool record_load(const char *path, bool may_be_damaged, json_t **record, report *out)
{
    *record = nullptr;
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOENT)
        return true;
    if (!file)
        return fail_reading(out, path, errno);
    json_error_t why;
    json_t *root = json_loadf(file, 0, &why);
    fclose(file);

    const double format = member_number(root, "format");
    if (format <= RECORD_FORMAT && root && has_its_members(root, &why)) {
        *record = root;
        return true;
    }
    json_decref(root);
    if (format <= RECORD_FORMAT)
        return may_be_damaged || record_fail(path, why.text, out);
    return fail_input(out, "%s: is in format %g, and this chiral reads format %d; upgrade chiral",
                      path, format, RECORD_FORMAT);
}

bool record_save(json_t *record, const char *path, const char *input, report *out)
{
    char from[FULL_PATH_SIZE], to[FULL_PATH_SIZE], way[WAY_SIZE];
    if (!find_full_name(path, from, out) || !find_full_name(input, to, out))
        return false;
    find_way(from, to, way);
    /* A name that is not UTF-8 is left out, since no other would lead to the file. */
    return json_add(record, json_pack("{s:o*}", "input", json_string(way)), out) &&
           output_save_json(record, JSON_INDENT(1), path, out);
}

bool record_find_input(const char *path, char input[FULL_PATH_SIZE])
{
    report ignored = {};
    json_t *record;
    record_load(path, true, &record, &ignored);
    const char *way = member_text(record, "input");
    char joined[PATH_MAX];
    const bool is_found = way &&
                          snprintf(joined, sizeof joined, "%.*s%s", (int)(basename(path) - path),
                                   path, way) < PATH_MAX &&
                          find_full_name(joined, input, &ignored);
    json_decref(record);
    return is_found;
}

json_t *record_view(const json_t *record, const char *name)
{
    return json_object_get(json_object_get(record, "views"), name);
}

bool record_view_fits(const json_t *entry, const chiral_image *picture)
{
    return member_number(entry, "width") == picture->width &&
           member_number(entry, "height") == picture->height;
}

bool record_read_survey(const json_t *record, const json_t *entry, survey *stored, report *out)
{
    return survey_decode(stored, member_text(entry, "surfaces"),
                         (uint32_t)member_number(entry, "width"),
                         (uint32_t)member_number(entry, "height"),
                         1 + json_array_size(json_object_get(record, "nodes")), out);
}

bool record_read_camera(const json_t *entry, chiral_camera *camera)
{
    chiral_vec3 *eye = &camera->eye, *forward = &camera->forward, *up = &camera->up;
    camera->lens = chiral_lens_default();
    return json_unpack(json_object_get(entry, "camera"), "{s:[FFF], s:[FFF], s:[FFF], s:{s:F}}",
                       "eye", &eye->x, &eye->y, &eye->z, "forward", &forward->x, &forward->y,
                       &forward->z, "up", &up->x, &up->y, &up->z, "lens", "fov",
                       &camera->lens.fov_degrees) == 0;
}

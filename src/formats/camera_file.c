/* Camera files: {"width", "height", "K", "world_to_camera"}, or a list of those. */
#include "formats/foreign.h"
#include "formats/json.h"
#include "scene/viewport.h"

#include <chiral/calibration.h>
#include <chiral/utility.h>

#include <stdlib.h>
#include <string.h>

static const char *const keys[] = {"width", "height", "K",    "K_parallel", "world_to_camera",
                                   "near",  "far",    "name", nullptr};

/* What a matrix's fixed entries may be off by, after someone has inverted it in single precision.
 */
static const double slack = 1e-5;

static bool is_near(double value, double wanted)
{
    return fabs(value - wanted) <= slack;
}

/* Numbers may come in rows, as OpenCV returns its coefficients. */
static bool is_all_zeros(json_cursor at)
{
    for (size_t i = 0; i < json_array_size(at.value); i++) {
        const json_t *item = json_array_get(at.value, i);
        for (size_t j = 0; j < json_array_size(item); j++)
            if (json_number_value(json_array_get(item, j)) != 0)
                return false;
        if (json_number_value(item) != 0)
            return false;
    }
    return !json_is_object(at.value) && json_number_value(at.value) == 0;
}

/* Other tools keep their own notes beside a camera. Those that would change the picture, or that
 * stand where one of our keys should, are refused. */
static bool check_stranger(json_cursor camera, json_cursor member)
{
    static const char *const inverses[] = {"camera_to_world", "cam_to_world", "cam2world", "c2w",
                                           nullptr};
    static const char *const distortions[] = {
        "D",    "dist", "dist_coeffs", "distCoeffs", "distortion", "distortion_coefficients",
        "k1",   "k2",   "k3",          "k4",         "p1",         "p2",
        nullptr};
    const bool has_pose = json_member(camera, "world_to_camera").value;
    if (text_is_listed(member.key, distortions))
        return is_all_zeros(member) ||
               json_fail(member, "lens distortion is not drawn; remove it to get the undistorted "
                                 "picture");
    if (!has_pose && text_is_listed(member.key, inverses))
        return json_fail(member, "give its inverse, as \"world_to_camera\"");
    if (!has_pose && json_member(camera, "frames").value)
        return json_fail(camera, "this looks like NeRF's transforms.json; a camera file has the "
                                 "keys width, height, K and world_to_camera");
    const char *meant = chiral_word_suggest(member.key, keys, COUNT_OF(keys) - 1);
    if (meant && !json_member(camera, meant).value)
        return json_fail(camera, "unknown key \"%.80s\"; did you mean \"%s\"?", member.key, meant);
    return reader_warn(camera.document->source, "the key \"%.80s\" is ignored", member.key);
}

static bool check_keys(json_cursor camera)
{
    if (!json_is_object(camera.value))
        return json_fail_mismatch(camera, "an object with width, height, K and world_to_camera");
    for (json_cursor member = {}; json_next_member(camera, &member);)
        if (!text_is_listed(member.key, keys) && !check_stranger(camera, member))
            return false;
    return true;
}

/* From three rows to `side` of them, as lists or run together. Other rows are left alone. */
static bool read_matrix(json_cursor at, size_t side, double *values)
{
    if (!json_require(at))
        return false;
    const size_t count = json_array_size(at.value);
    if (!json_is_array(json_array_get(at.value, 0)) && (count == 3 * side || count == side * side))
        return json_get_doubles(at, JSON_ANY, count, values);
    if (count < 3 || count > side)
        return json_fail_mismatch(at, side == 3 ? "3 rows of 3 numbers" : "4 rows of 4 numbers");
    for (size_t row = 0; row < count; row++)
        if (!json_require(json_item(at, row)) ||
            !json_get_doubles(json_item(at, row), JSON_ANY, side, values + row * side))
            return false;
    return true;
}

static bool read_intrinsics(json_cursor camera, chiral_calibration *out)
{
    const json_cursor pinhole = json_member(camera, "K");
    const json_cursor parallel = json_member(camera, "K_parallel");
    const json_cursor at = parallel.value ? parallel : pinhole;
    double k[9] = {};
    if (pinhole.value && parallel.value)
        return json_fail(camera, "has both K and K_parallel; give one of them");
    if (!read_matrix(at, 3, k))
        return false;
    if (!is_near(k[3], 0) || !is_near(k[6], 0) || !is_near(k[7], 0) || !is_near(k[8], 1))
        return json_fail(at, "must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]%s",
                         k[2] == 0 && k[5] == 0 && k[6] != 0 ? "; it looks transposed" : "");
    /* The skew moves a pixel sideways by its share of fy for each row from the principal point. */
    if (fabs(k[1]) * (out->height + fabs(k[5])) > 0.01 * fabs(k[4]))
        return json_fail(at, "has a skew of %g, which is not drawn; make its second number 0",
                         k[1]);
    if (!parallel.value && k[2] > 0 && k[2] < 1 && k[5] > 0 && k[5] < 1 && k[0] < out->width / 20.0)
        return json_fail(at, "looks divided by the picture's size; give it in pixels");
    out->projection = parallel.value ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
    out->fx = k[0];
    out->fy = k[4];
    out->cx = k[2];
    out->cy = k[5];
    return true;
}

static bool read_pose(json_cursor at, chiral_transform *pose)
{
    double m[16] = {[15] = 1};
    if (!read_matrix(at, 4, m))
        return false;
    if (!is_near(m[12], 0) || !is_near(m[13], 0) || !is_near(m[14], 0) || !is_near(m[15], 1))
        return json_fail(at, "its last row must be 0, 0, 0, 1%s",
                         m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1
                             ? "; it looks transposed, for the translation is the last column"
                             : "");
    memcpy(pose->m, m, sizeof pose->m);
    return true;
}

static bool read_side(json_cursor at, uint32_t *pixels)
{
    const uint32_t limit = at.document->source->options->limits.picture_side;
    return json_require(at) &&
           json_get_uint32(at, 1, (uint32_t)math_min(limit, CHIRAL_MAX_PICTURE_SIDE), pixels);
}

static bool read_camera(json_cursor at, chiral_calibration *out)
{
    *out = (chiral_calibration){.near_plane = NAN, .far_plane = NAN};
    if (!check_keys(at) || !read_side(json_member(at, "width"), &out->width) ||
        !read_side(json_member(at, "height"), &out->height) || !read_intrinsics(at, out) ||
        !read_pose(json_member(at, "world_to_camera"), &out->camera_from_world) ||
        !json_get_double(json_member(at, "near"), JSON_ANY, &out->near_plane) ||
        !json_get_double(json_member(at, "far"), JSON_ANY, &out->far_plane))
        return false;
    const reader *source = at.document->source;
    chiral_viewport unused;
    chiral_error why;
    if (!chiral_viewport_from_calibration(source->basis, out, &unused, &why))
        return json_fail(at, "%s", why.message);
    /* Three decimals are never this far off. */
    return pose_rotation_error(&out->camera_from_world) < 0.002 ||
           reader_warn(source, "a pose is only roughly a rotation, so the nearest one is used; "
                               "give more decimals, and no scale");
}

static chiral_calibration *read_cameras(json_cursor root, size_t *count)
{
    const bool is_list = json_is_array(root.value);
    *count = is_list ? json_array_size(root.value) : 1;
    if (*count == 0) {
        json_set_error(root, "the list has no cameras");
        return nullptr;
    }
    chiral_calibration *cameras = calloc(*count, sizeof *cameras);
    bool ok = cameras || reader_fail_memory(root.document->source);
    for (size_t i = 0; ok && i < *count; i++)
        ok = read_camera(is_list ? json_item(root, i) : root, &cameras[i]);
    if (ok)
        return cameras;
    free(cameras);
    return nullptr;
}

chiral_calibration *chiral_calibration_load(const char *path, chiral_basis basis,
                                            const chiral_load_options *options, size_t *count,
                                            chiral_error *error)
{
    const chiral_load_options defaults = chiral_load_options_default();
    chiral_error unreported;
    reader source = {.options = options ? options : &defaults,
                     .error = error ? error : &unreported,
                     .name = strcmp(path, "-") == 0 ? "standard input" : path,
                     .basis = basis};
    if (!file_read(path, source.options->limits.unpacked_bytes, &source.file, source.error))
        return nullptr;
    json_document document = {};
    const byte_span text = {source.file.bytes, source.file.size};
    const bool is_json = foreign_is_utf16(&source.file)
                             ? reader_fail(&source, "this is " FOREIGN_UTF16)
                             : json_open_any(&document, &source, text, JSON_UNIQUE_KEYS);
    chiral_calibration *cameras = is_json ? read_cameras(json_root(&document), count) : nullptr;
    json_close(&document);
    reader_release_file(&source);
    return cameras;
}

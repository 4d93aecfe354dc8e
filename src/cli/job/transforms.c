/* --transforms: the cameras as NeRF and Gaussian-splatting tools read them. Poses go from the
 * camera to a right-handed world, the camera has y up and looks along -z, and a pixel's centre is
 * at 0.5. */
#include "dataset.h"
#include "json.h"
#include "outputs.h"
#include "paths.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The original NeRF and Gaussian splatting open only these names. They add ".png" to each path, and
 * know nothing of a lens but camera_angle_x. */
static bool is_split(const job *work)
{
    const char *pattern = work->patterns->of[OUTPUT_TRANSFORMS];
    return text_ends_with(pattern, "transforms_train.json") ||
           text_ends_with(pattern, "transforms_val.json") ||
           text_ends_with(pattern, "transforms_test.json");
}

/* Centred, with square pixels, to a hundredth of a pixel anywhere in the picture. */
static bool is_plain(const chiral_calibration *camera)
{
    return fabs(camera->cx - (camera->width - 1) / 2.0) < 0.01 &&
           fabs(camera->cy - (camera->height - 1) / 2.0) < 0.01 &&
           fabs(camera->fy / camera->fx - 1) * camera->height / 2 < 0.01;
}

static bool same_intrinsics(const chiral_calibration *a, const chiral_calibration *b)
{
    return a->width == b->width && a->height == b->height && a->fx == b->fx && a->fy == b->fy &&
           a->cx == b->cx && a->cy == b->cy;
}

typedef struct lens_survey {
    chiral_calibration first;
    bool are_same, has_parallel;
} lens_survey;

static bool survey_lenses(const job *work, lens_survey *lenses, report *out)
{
    *lenses = (lens_survey){.are_same = true};
    for (size_t picture = 0; picture < job_picture_count(work); picture++) {
        chiral_calibration camera;
        if (!picture_calibration(work, picture, &camera, out))
            return false;
        if (picture == 0)
            lenses->first = camera;
        lenses->are_same &= same_intrinsics(&camera, &lenses->first);
        lenses->has_parallel |= camera.projection == CHIRAL_PARALLEL;
    }
    return true;
}

bool transforms_check(const job *work, report *out)
{
    const char *pictures = work->patterns->of[PASS_COLOR];
    if (!pictures || output_is_stream(pictures))
        return fail_usage(out, "--transforms lists the pictures' files; give -o a folder, or a "
                               "name that ends in .png");
    lens_survey lenses;
    if (!survey_lenses(work, &lenses, out))
        return false;
    if (lenses.has_parallel)
        return fail_usage(out,
                          "%s: --transforms cannot describe a parallel camera; --camera-out can",
                          work->asked->input);
    return !is_split(work) || (lenses.are_same && is_plain(&lenses.first)) ||
           fail_usage(out,
                      "%s: the tools that open this name take every lens to be the same, centred "
                      "and with square pixels; for other lenses, name it transforms.json",
                      work->patterns->of[OUTPUT_TRANSFORMS]);
}

/* The way from the folder of one full name to a file, without the last `cut` bytes of that. */
static json_t *json_from_way(const char *from, const char *path, size_t cut, report *out)
{
    char to[FULL_PATH_SIZE], way[WAY_SIZE];
    if (!find_full_name(path, to, out))
        return nullptr;
    find_way(from, to, way);
    way[strlen(way) - cut] = '\0';
    return json_or_fail(json_from_text(way), out);
}

typedef struct description {
    const job *work;
    char own_name[FULL_PATH_SIZE];
    lens_survey lenses;
    chiral_transform stated_from_world;
} description;

/* A left-handed world is mirrored along its forward axis, which keeps its up, and keeps each camera
 * a rotation that sees the same picture. */
static chiral_transform make_right_handed(chiral_basis basis)
{
    chiral_basis stated = basis;
    if (chiral_basis_is_left_handed(basis))
        stated.forward = (chiral_axis)-basis.forward;
    return chiral_basis_change(basis, stated);
}

/* The library's trigonometry is the same on every machine, and libm's is not. */
static double radians_spanned(double pixels, double focal_length)
{
    const chiral_vec3 edge = {pixels / 2, focal_length, 0};
    return chiral_spherical_from_cartesian(chiral_basis_default(), edge).theta_degrees * M_PI / 90;
}

static json_t *json_from_intrinsics(const chiral_calibration *camera)
{
    json_t *lens =
        json_pack("{s:i, s:i, s:f, s:f, s:f, s:f}", "w", camera->width, "h", camera->height, "fl_x",
                  camera->fx, "fl_y", camera->fy, "cx", camera->cx + 0.5, "cy", camera->cy + 0.5);
    if (!is_plain(camera))
        return lens;
    return json_merge(lens, json_pack("{s:f, s:f}", "camera_angle_x",
                                      radians_spanned(camera->width, camera->fx), "camera_angle_y",
                                      radians_spanned(camera->height, camera->fy)));
}

/* From the camera that the picture is drawn with, whose rotation is a true one. */
static bool add_pose(const description *whole, size_t picture, json_t *frame, report *out)
{
    static const chiral_transform opencv_from_opengl = {
        {{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}}};
    const job *work = whole->work;
    const viewpoint *from = &work->views[job_place(work, picture).view];
    chiral_viewport viewport = {.basis = chiral_scene_basis(work->shot.scene),
                                .width = from->width,
                                .height = from->height};
    chiral_calibration camera;
    chiral_transform pose;
    if (!picture_camera(work, picture, &viewport.camera, out) ||
        !chiral_calibration_from_viewport(&viewport, &camera, &out->error))
        return false;
    chiral_transform_invert(&camera.camera_from_world, &pose);
    pose = chiral_transform_multiply(&pose, &opencv_from_opengl);
    pose = chiral_transform_multiply(&whole->stated_from_world, &pose);
    return json_add(frame, json_pack("{s:o}", "transform_matrix", json_from_transform(&pose)), out);
}

static bool add_path(const description *whole, pass kind, size_t picture, const char *key,
                     json_t *frame, report *out)
{
    char path[PATH_MAX];
    if (!job_path(whole->work, (output_kind)kind, picture, path, out))
        return false;
    const size_t cut = kind == PASS_COLOR && is_split(whole->work) ? strlen(".png") : 0;
    json_t *way = json_from_way(whole->own_name, path, cut, out);
    return way && json_add(frame, json_pack("{s:o}", key, way), out);
}

static bool has_depth_files(const job *work)
{
    return work->patterns->of[PASS_DEPTH16] && !output_is_stream(work->patterns->of[PASS_DEPTH16]);
}

/* instant-ngp takes the scale of depths from this file. nerfstudio assumes a thousand. */
static bool add_paths(const description *whole, size_t picture, json_t *frame, report *out)
{
    if (!add_path(whole, PASS_COLOR, picture, "file_path", frame, out))
        return false;
    return !has_depth_files(whole->work) ||
           (add_path(whole, PASS_DEPTH16, picture, "depth_path", frame, out) &&
            (whole->work->depth_scale != 1000 ||
             add_path(whole, PASS_DEPTH16, picture, "depth_file_path", frame, out)));
}

static bool add_frame(const description *whole, size_t picture, json_t *frames, report *out)
{
    const job *work = whole->work;
    json_t *frame = json_object();
    if (json_array_append_new(frames, frame) != 0)
        return fail_memory(out);
    chiral_calibration camera;
    if (!add_paths(whole, picture, frame, out) || !add_pose(whole, picture, frame, out) ||
        !picture_calibration(work, picture, &camera, out))
        return false;
    /* nerfstudio lets the top of the file override its frames, so a lens is in one or the other. */
    if (!whole->lenses.are_same && !json_add(frame, json_from_intrinsics(&camera), out))
        return false;
    const double last = (double)work->shot.frame_count - 1;
    return last == 0 ||
           json_add(frame,
                    json_pack("{s:f}", "time", (double)job_place(work, picture).frame / last), out);
}

/* instant-ngp fits this box into the cube that it learns. */
static bool add_box(const description *whole, json_t *document, report *out)
{
    const view *shot = &whole->work->shot;
    chiral_bounds box;
    if (!chiral_scene_bounds(shot->scene, shot->moments, shot->frame_count, &box, &out->error))
        return false;
    if (box.min.x > box.max.x)
        return true;
    const chiral_vec3 a = chiral_transform_point(&whole->stated_from_world, box.min);
    const chiral_vec3 b = chiral_transform_point(&whole->stated_from_world, box.max);
    const double margin = 0.05 * fmax(fabs(b.x - a.x), fmax(fabs(b.y - a.y), fabs(b.z - a.z)));
    const chiral_vec3 low = {fmin(a.x, b.x) - margin, fmin(a.y, b.y) - margin,
                             fmin(a.z, b.z) - margin};
    const chiral_vec3 high = {fmax(a.x, b.x) + margin, fmax(a.y, b.y) + margin,
                              fmax(a.z, b.z) + margin};
    return json_add(document,
                    json_pack("{s:[o,o]}", "aabb", json_from_vector(low), json_from_vector(high)),
                    out);
}

static bool add_world(const description *whole, json_t *document, report *out)
{
    const chiral_basis basis = chiral_scene_basis(whole->work->shot.scene);
    if (!add_box(whole, document, out) ||
        !json_add(document,
                  json_pack("{s:o}", "up", json_from_vector(chiral_axis_vector(basis.up))), out))
        return false;
    if (!chiral_basis_is_left_handed(basis))
        return true;
    json_t *rows = json_from_transform(&whole->stated_from_world);
    json_array_remove(rows, 3);
    return json_add(document, json_pack("{s:o}", "applied_transform", rows), out);
}

static bool describe(const description *whole, json_t *document, report *out)
{
    const job *work = whole->work;
    if ((whole->lenses.are_same &&
         !json_add(document, json_from_intrinsics(&whole->lenses.first), out)) ||
        (has_depth_files(work) &&
         !json_add(document, json_pack("{s:f}", "integer_depth_scale", 1 / work->depth_scale),
                   out)) ||
        !add_world(whole, document, out) || !json_add(document, json_pack("{s:[]}", "frames"), out))
        return false;
    for (size_t picture = 0; picture < job_picture_count(work); picture++)
        if (!add_frame(whole, picture, json_object_get(document, "frames"), out))
            return false;
    return true;
}

json_t *transforms_document(const job *work, report *out)
{
    description whole = {
        .work = work, .stated_from_world = make_right_handed(chiral_scene_basis(work->shot.scene))};
    char path[PATH_MAX];
    if (!job_path(work, OUTPUT_TRANSFORMS, 0, path, out) ||
        !find_full_name(output_is_stream(path) ? "-" : path, whole.own_name, out) ||
        !survey_lenses(work, &whole.lenses, out))
        return nullptr;
    json_t *document = json_or_fail(json_object(), out);
    if (document && describe(&whole, document, out))
        return document;
    json_decref(document);
    return nullptr;
}

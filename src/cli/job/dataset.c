#include "dataset.h"

#include "outputs.h"

#include <math.h>

/* No picture has a greater depth than a corner of the scene's box. */
static bool find_farthest(const job *work, double *farthest, report *out)
{
    const view *shot = &work->shot;
    chiral_bounds box;
    if (!chiral_scene_bounds(shot->scene, shot->moments, shot->frame_count, &box, &out->error))
        return false;
    *farthest = 0;
    for (size_t picture = 0; box.min.x <= box.max.x && picture < job_picture_count(work);
         picture++) {
        chiral_calibration camera;
        if (!picture_calibration(work, picture, &camera, out))
            return false;
        const double *ahead = camera.camera_from_world.m[2];
        const chiral_vec3 corner = {ahead[0] > 0 ? box.max.x : box.min.x,
                                    ahead[1] > 0 ? box.max.y : box.min.y,
                                    ahead[2] > 0 ? box.max.z : box.min.z};
        const double depth = chiral_transform_point(&camera.camera_from_world, corner).z;
        *farthest = fmax(*farthest, fmin(depth, camera.far_plane));
    }
    return true;
}

/* Tools expect millimetres of a scene in metres. Where those would overflow or be coarse, it is the
 * largest power of ten that fits. The margin is for poses that are only roughly rotations. */
static double choose_depth_scale(double farthest)
{
    const double usual = 1000, most_steps = 64000, fewest_steps = 1000;
    if (!(farthest > 0) || (farthest * usual <= most_steps && farthest * usual >= fewest_steps))
        return usual;
    double scale = 1, divisor = 1;
    while (scale < 1e100 && farthest * scale * 10 <= most_steps)
        scale *= 10;
    while (divisor < 1e100 && farthest / divisor > most_steps)
        divisor *= 10;
    return scale / divisor;
}

bool dataset_prepare(job *work, report *out)
{
    work->depth_scale = work->asked->depth_scale;
    if (work->patterns->of[PASS_DEPTH16] && !work->asked->given[OPTION_DEPTH_SCALE]) {
        double farthest;
        if (!find_farthest(work, &farthest, out))
            return false;
        work->depth_scale = choose_depth_scale(farthest);
    }
    return !work->patterns->of[OUTPUT_TRANSFORMS] || transforms_check(work, out);
}

json_t *json_or_fail(json_t *value, report *out)
{
    if (!value)
        (void)fail_memory(out);
    return value;
}

/* jansson writes 17 digits, which give back the same doubles. */
bool document_write(const job *work, output_kind kind, const char *path, report *out)
{
    json_t *document = kind == OUTPUT_CAMERAS  ? cameras_document(work, out)
                       : kind == OUTPUT_LABELS ? labels_document(work, out)
                                               : transforms_document(work, out);
    const bool saved =
        document && output_save_json(document, JSON_INDENT(2) | JSON_ENSURE_ASCII, path, out);
    json_decref(document);
    return saved;
}

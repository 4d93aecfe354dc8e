/* --camera-file and --camera-out. */
#include "dataset.h"
#include "input.h"
#include "json.h"
#include "paths.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool cameras_check_file(const request *asked, bool is_for_many, report *out)
{
    const char *path = asked->given[OPTION_CAMERA_FILE];
    if (!path)
        return true;
    struct stat status = {};
    if (!is_standard_input(path) && stat(path, &status) != 0)
        return fail_reading(out, path, errno);
    if (is_for_many)
        return S_ISREG(status.st_mode) ||
               fail_usage(
                   out,
                   "--camera-file %s: with many inputs it must be a file, not a pipe or a folder",
                   path);
    return !is_standard_input(path) || !is_standard_input(asked->input) ||
           fail_usage(out, "the input and --camera-file cannot both be standard input");
}

bool picture_calibration(const job *work, size_t picture, chiral_calibration *calibration,
                         report *out)
{
    if (work->shot.calibrations) {
        *calibration = work->shot.calibrations[job_place(work, picture).view];
        return true;
    }
    view seen;
    if (!job_view(work, picture, &seen, out))
        return false;
    const chiral_viewport viewport = {chiral_scene_basis(seen.scene), seen.camera,
                                      seen.settings.width, seen.settings.height};
    return chiral_calibration_from_viewport(&viewport, calibration, &out->error);
}

bool picture_camera(const job *work, size_t picture, chiral_camera *camera, report *out)
{
    chiral_calibration calibration;
    chiral_viewport viewport;
    if (!picture_calibration(work, picture, &calibration, out) ||
        !chiral_viewport_from_calibration(chiral_scene_basis(work->shot.scene), &calibration,
                                          &viewport, &out->error))
        return false;
    *camera = viewport.camera;
    return true;
}

static json_t *json_from_plane(const char *key, double distance)
{
    return isfinite(distance) ? json_pack("{s:f}", key, distance) : json_object();
}

/* A parallel camera has no "K", so that code which would divide by depth stops instead. */
static json_t *json_from_calibration(const chiral_calibration *camera)
{
    json_t *intrinsics = json_pack("[[f,f,f], [f,f,f], [f,f,f]]", camera->fx, 0.0, camera->cx, 0.0,
                                   camera->fy, camera->cy, 0.0, 0.0, 1.0);
    json_t *entry =
        json_pack("{s:i, s:i, s:o, s:o}", "width", camera->width, "height", camera->height,
                  camera->projection == CHIRAL_PARALLEL ? "K_parallel" : "K", intrinsics,
                  "world_to_camera", json_from_transform(&camera->camera_from_world));
    return json_merge(json_merge(entry, json_from_plane("near", camera->near_plane)),
                      json_from_plane("far", camera->far_plane));
}

json_t *cameras_document(const job *work, report *out)
{
    const size_t count = job_picture_count(work);
    const bool is_list =
        count > 1 || work->asked->given[OPTION_VIEWS] || input_is_sequence(work->asked);
    json_t *document = is_list ? json_array() : nullptr;
    for (size_t picture = 0; picture < count; picture++) {
        chiral_calibration camera;
        if (!picture_calibration(work, picture, &camera, out)) {
            json_decref(document);
            return nullptr;
        }
        json_t *entry = json_from_calibration(&camera);
        document = is_list ? json_append(document, entry) : entry;
    }
    return json_or_fail(document, out);
}

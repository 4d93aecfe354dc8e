/* What the view options come to for one scene: everything that drawing its frames takes. */
#ifndef CLI_VIEW_H
#define CLI_VIEW_H

#include "options.h"

typedef struct view {
    chiral_scene *scene;
    chiral_renderer *renderer;
    chiral_environment *environment;            /* That of --env. */
    const chiral_environment *lent_environment; /* The same, if it was loaded beforehand. */
    chiral_settings settings;

    chiral_moment *moments;
    size_t frame_count;

    chiral_camera camera; /* In the first frame. */
    chiral_id follows;    /* The scene's camera that it moves with, or CHIRAL_NONE. */

    chiral_calibration *calibrations; /* Those of --camera-file, or null. */
    size_t calibration_count;
} view;

/* Starts from all zeros. Close it even if this fails. */
bool view_open(view *shot, const request *asked, report *out);
void view_close(view *shot);

/* Follows other options for the picture, the camera and the pose. The files of --env and
 * --camera-file stay. A set of views is left for the caller to place. */
bool view_update(view *shot, const request *asked, report *out);

bool view_camera_at(const view *shot, size_t frame, chiral_camera *camera, report *out);
bool view_draw(const view *shot, size_t frame, const chiral_target *target, report *out);

/* Draws one pixel: a scene's first frame decodes its textures and clusters its meshes, whatever its
 * size. */
bool view_warm_up(const view *shot, report *out);

/* The files that it is read from. Release the array with free(); null on failure. */
const char **view_sources(const view *shot, const request *asked, size_t *count, report *out);

/* Adds the input, the picture's size and the camera to the results. */
bool view_report(const view *shot, const request *asked, report *out);

/* Sets `camera` and `follows`, given the scene, the settings and the moments. */
bool view_place_camera(view *shot, const request *asked, report *out);

/* Fails if --size is not that of the cameras of --camera-file. Only a window may differ. */
bool view_check_size(const view *shot, const request *asked, report *out);

/* The cameras of a set, all at `radius` from the target or, if that is 0, at one that fits. */
bool view_place_set(view *shot, const request *asked, const chiral_views *set, double radius,
                    chiral_camera *cameras, report *out);

json_t *json_from_lens(const chiral_lens *lens);
json_t *json_from_camera(const chiral_camera *camera);

#endif

/* Fitting a camera to a scene's vertices. The work is done in the viewer's frame, about the centre
 * of the bounds, so that neither the basis nor an offset changes the picture. */
#include "base/error.h"
#include "base/float_mode.h"
#include "math/basis.h"
#include "scene/extent.h"
#include "scene/viewport.h"

#include <chiral/views.h>

static const chiral_spherical three_quarter_view = {66, -56, 1};

/* The share of the picture's width or height that the scene spans. */
static const double fill = 0.92;

/* A scene this much thinner than it is wide is flat, and is seen at an angle with at least this
 * sine. One that has no thickness at all may be drawn from one side only. */
static const double flat_ratio = 0.06, sheet_ratio = 1e-4, least_facing = 0.6;

/* The eye stays this share of the bounds' diagonal ahead of the nearest vertex. */
static const double clearance = 0.05;

enum { MAX_PROBES = 5, MAX_CENTRING_STEPS = 8 };

typedef struct subject {
    scene_extent extent;
    chiral_error *error;
    chiral_transform world_from_viewer, viewer_from_world;
    vec3 origin;  /* In the world: the target, or the centre of the bounds. */
    double size;  /* The bounds' diagonal. */
    vec3 axes[3]; /* The camera's right, up and forward. */
} subject;

static vec3 seen_point(const subject *model, vec3 point)
{
    return chiral_transform_direction(&model->viewer_from_world, vec3_sub(point, model->origin));
}

/* Finds the farthest vertex along each direction. An empty scene is a point at the origin. */
static bool probe(subject *model, const vec3 *directions, size_t count, vec3 *points)
{
    vec3 in_world[MAX_PROBES];
    extreme found[MAX_PROBES];
    for (size_t i = 0; i < count; i++)
        in_world[i] = chiral_transform_direction(&model->world_from_viewer, directions[i]);
    if (!extent_search(&model->extent, in_world, count, found, model->error))
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = found[i].reach > -INFINITY ? seen_point(model, found[i].point) : (vec3){};
    return true;
}

/* The longest line between two of the vertices on the bounds, as its start and its extent. */
static vec3 longest_chord(const subject *model, const extreme on_faces[6], vec3 *start)
{
    vec3 chord = {};
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < i; j++) {
            const vec3 from = seen_point(model, on_faces[i].point);
            const vec3 line = vec3_sub(seen_point(model, on_faces[j].point), from);
            if (vec3_length(line) > vec3_length(chord)) {
                chord = line;
                *start = from;
            }
        }
    return chord;
}

/* The plane through the longest chord and the vertex farthest from it holds the whole of a flat
 * scene. `thinness` gets the scene's thickness across it over its width within it. */
static bool find_plane(subject *model, const extreme on_faces[6], vec3 *normal, double *thinness)
{
    *thinness = INFINITY;
    vec3 start = {}, points[4];
    const vec3 along = vec3_normalize(longest_chord(model, on_faces, &start));
    const vec3 aside = vec3_cross(along, fabs(along.y) < 0.7 ? (vec3){0, 1, 0} : (vec3){1, 0, 0});
    const vec3 other = vec3_cross(along, aside);
    if (!probe(model, (vec3[]){aside, vec3_scale(aside, -1), other, vec3_scale(other, -1)}, 4,
               points))
        return false;
    vec3 widest = {};
    for (int i = 0; i < 4; i++) {
        const vec3 spanned = vec3_cross(along, vec3_sub(points[i], start));
        if (vec3_length(spanned) > vec3_length(widest))
            widest = spanned;
    }
    *normal = vec3_normalize(widest);
    if (!(vec3_length(widest) > 1e-6 * model->size))
        return true;
    if (!probe(model, (vec3[]){*normal, vec3_scale(*normal, -1)}, 2, points))
        return false;
    /* The chord may be a diagonal, with half of the width on either side. */
    *thinness = vec3_dot(*normal, vec3_sub(points[0], points[1])) / (2 * vec3_length(widest));
    return true;
}

static bool choose_direction(subject *model, const extreme on_faces[6], chiral_spherical *direction)
{
    *direction = three_quarter_view;
    vec3 normal;
    double thinness;
    if (!find_plane(model, on_faces, &normal, &thinness))
        return false;
    const vec3 outward = chiral_spherical_to_cartesian(basis_viewer(), three_quarter_view);
    const double facing = vec3_dot(normal, outward);
    if (!(thinness < flat_ratio) || fabs(facing) >= least_facing)
        return true;

    /* Stay on the nearer side. Where neither is, take a sheet's front or a plate's top. */
    double side = facing;
    if (fabs(facing) < least_facing / 3) {
        const vec3 front = chiral_transform_direction(&model->viewer_from_world, on_faces[0].front);
        side = thinness < sheet_ratio ? vec3_dot(normal, front) : 0;
        if (side == 0)
            side = normal.y != 0 ? normal.y : -normal.z;
    }
    const vec3 in_plane = vec3_normalize(vec3_sub(outward, vec3_scale(normal, facing)));
    *direction = chiral_spherical_from_cartesian(
        basis_viewer(), vec3_add(vec3_scale(in_plane, sqrt(1 - least_facing * least_facing)),
                                 vec3_scale(normal, side < 0 ? -least_facing : least_facing)));
    return true;
}

static void choose_axes(subject *model, chiral_spherical direction, const vec3 *up)
{
    const chiral_camera orbit = chiral_camera_orbit(basis_viewer(), (vec3){}, direction);
    const vec3 top = up ? chiral_transform_direction(&model->viewer_from_world, *up) : orbit.up;
    chiral_transform view = chiral_transform_identity();
    if (!basis_look_along(basis_viewer(), (vec3){}, orbit.forward, top, &view))
        basis_look_along(basis_viewer(), (vec3){}, orbit.forward, orbit.up, &view);
    for (int i = 0; i < 3; i++)
        model->axes[i] = transform_column(&view, i);
}

/* One of the picture's two axes, which measures from the line of sight through the picture's
 * middle. Its sides are planes through the eye that spread by `slope` for each unit of depth, and
 * `high` and `low` are the vertices that they touch first. */
typedef struct side_pair {
    vec3 axis;
    double slope;
    vec3 high, low;
} side_pair;

static vec3 side_normal(const subject *model, const side_pair *sides, double sign)
{
    return vec3_sub(vec3_scale(sides->axis, sign), vec3_scale(model->axes[2], sides->slope));
}

/* How far out the side lies where the depth is 0. */
static double side_offset(const subject *model, const side_pair *sides, double sign)
{
    return vec3_dot(side_normal(model, sides, sign), sign > 0 ? sides->high : sides->low);
}

/* Half of the gap between the sides where the depth is 0, if they must or need not be centred on
 * the origin. */
static double half_gap(const subject *model, const side_pair *sides, bool about_origin)
{
    const double high = side_offset(model, sides, 1), low = side_offset(model, sides, -1);
    return about_origin ? math_max(high, low) : (high + low) / 2;
}

static double middle(const subject *model, const side_pair *sides)
{
    return (side_offset(model, sides, 1) - side_offset(model, sides, -1)) / 2;
}

/* Where the other axis decided the distance, this one has room to spare, and its sides close in
 * until they meet at the eye. Each step takes the slope that would do so for the two vertices now
 * touched, which is Newton's method on a convex, piecewise linear function. */
static bool close_in(subject *model, side_pair *sides, double distance)
{
    for (int step = 0; step < MAX_CENTRING_STEPS; step++) {
        const double depths = vec3_dot(model->axes[2], vec3_add(sides->high, sides->low));
        const double slope =
            vec3_dot(sides->axis, vec3_sub(sides->high, sides->low)) / (depths + 2 * distance);
        if (fabs(slope - sides->slope) <= 1e-9 * sides->slope)
            break;
        sides->slope = slope;
        vec3 points[2];
        if (!probe(model, (vec3[]){side_normal(model, sides, 1), side_normal(model, sides, -1)}, 2,
                   points))
            return false;
        sides->high = points[0];
        sides->low = points[1];
    }
    return true;
}

/* From the forward axis to the middle of a picture that spans `height`. */
static vec3 to_middle(const subject *model, const chiral_lens *lens, double height)
{
    return vec3_add(vec3_scale(model->axes[0], -lens->shift_x * lens->pixel_aspect * height),
                    vec3_scale(model->axes[1], lens->shift_y * height));
}

/* The eye that has the origin in the middle of its picture, at a depth of `distance`. */
static vec3 eye_at(const subject *model, const chiral_lens *lens, double distance)
{
    return vec3_sub(vec3_scale(model->axes[2], -distance),
                    to_middle(model, lens, lens_span(lens, distance)));
}

/* `lean` is how far the middle line of sight strays for each unit of depth. */
static side_pair sides_along(const subject *model, int axis, vec3 lean, double slope)
{
    const vec3 shear = vec3_scale(model->axes[2], vec3_dot(model->axes[axis], lean));
    return (side_pair){.axis = vec3_sub(model->axes[axis], shear), .slope = slope};
}

/* Gives the eye in the viewer's frame, and a parallel lens its height. */
static bool fit(subject *model, double aspect, bool about_origin, chiral_lens *lens, vec3 *eye)
{
    aspect *= lens->pixel_aspect;
    const bool parallel = lens->projection == CHIRAL_PARALLEL;
    const double spread = parallel ? 0 : tan_degrees(lens->fov_degrees / 2), slope = fill * spread;
    const vec3 lean = to_middle(model, lens, 2 * spread);
    side_pair across = sides_along(model, 0, lean, slope * aspect);
    side_pair upward = sides_along(model, 1, lean, slope);
    const vec3 backward = vec3_scale(model->axes[2], -1);
    vec3 points[5];
    if (!probe(model,
               (vec3[]){side_normal(model, &across, 1), side_normal(model, &across, -1),
                        side_normal(model, &upward, 1), side_normal(model, &upward, -1), backward},
               5, points))
        return false;
    across.high = points[0];
    across.low = points[1];
    upward.high = points[2];
    upward.low = points[3];

    const double half_height = math_max(half_gap(model, &across, about_origin) / aspect,
                                        half_gap(model, &upward, about_origin));
    const double nearest = vec3_dot(backward, points[4]);
    double distance = parallel ? nearest + model->size
                               : math_max(half_height / slope, nearest + clearance * model->size);
    if (about_origin)
        distance = math_max(distance, clearance * model->size);
    if (parallel)
        lens->height = half_height > 1e-9 * model->size ? 2 * half_height / fill : model->size;

    *eye = eye_at(model, lens, distance);
    if (about_origin)
        return true;
    if (!parallel && !(close_in(model, &across, distance) && close_in(model, &upward, distance)))
        return false;
    *eye = vec3_add(*eye, vec3_add(vec3_scale(model->axes[0], middle(model, &across)),
                                   vec3_scale(model->axes[1], middle(model, &upward))));
    return true;
}

static bool measure(subject *model, const chiral_framing *framing, extreme on_faces[6])
{
    chiral_bounds bounds;
    if (!extent_bounds(&model->extent, on_faces, &bounds, model->error))
        return false;
    if (bounds_is_empty(&bounds))
        bounds = (chiral_bounds){};
    model->origin = framing->target ? *framing->target : bounds_center(&bounds);
    model->size = vec3_length(
        chiral_transform_direction(&model->viewer_from_world, vec3_sub(bounds.max, bounds.min)));
    if (model->size == 0)
        model->size = math_max(1, 1e-3 * vec3_length(bounds.max));
    return true;
}

/* The camera with the subject's axes, and an eye that is given in the viewer's frame. */
static bool place(const subject *model, vec3 eye, chiral_lens lens, chiral_camera *camera)
{
    const chiral_scene *scene = model->extent.scene;
    const chiral_transform *to_world = &model->world_from_viewer;
    eye = vec3_add(model->origin, chiral_transform_direction(to_world, eye));
    if (!vec3_is_finite(eye))
        return fail(model->error, CHIRAL_ERROR_INPUT, "%s: the coordinates are too large to frame",
                    scene_label(scene));
    *camera = (chiral_camera){.eye = eye,
                              .forward = chiral_transform_direction(to_world, model->axes[2]),
                              .up = chiral_transform_direction(to_world, model->axes[1]),
                              .lens = lens};
    return true;
}

static bool frame_one(subject *model, const chiral_framing *framing, const extreme on_faces[6],
                      chiral_camera *camera)
{
    chiral_spherical direction;
    if (framing->direction)
        direction = *framing->direction;
    else if (!choose_direction(model, on_faces, &direction))
        return false;
    choose_axes(model, direction, framing->up);

    chiral_lens lens = framing->lens;
    vec3 eye;
    return fit(model, framing->aspect, framing->direction || framing->target, &lens, &eye) &&
           place(model, eye, lens, camera);
}

static bool frame_views(subject *model, const chiral_framing *framing, const chiral_views *views,
                        chiral_camera *cameras)
{
    chiral_lens widest = framing->lens;
    double farthest = 0;
    for (uint32_t i = 0; i < views->count; i++) {
        choose_axes(model, chiral_views_direction(views, i), framing->up);
        chiral_lens lens = framing->lens;
        vec3 eye;
        if (!fit(model, framing->aspect, true, &lens, &eye))
            return false;
        farthest = math_max(farthest, -vec3_dot(eye, model->axes[2]));
        widest = i == 0 || lens.height > widest.height ? lens : widest;
    }
    for (uint32_t i = 0; i < views->count; i++) {
        choose_axes(model, chiral_views_direction(views, i), framing->up);
        if (!place(model, eye_at(model, &widest, farthest), widest, &cameras[i]))
            return false;
    }
    return true;
}

static bool check_framing(const chiral_framing *framing, chiral_error *error)
{
    const chiral_spherical *direction = framing->direction;
    if (!(framing->aspect > 0 && isfinite(framing->aspect)))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "framing: the aspect must be above 0");
    if ((direction && !(isfinite(direction->theta_degrees) && isfinite(direction->phi_degrees))) ||
        (framing->target && !vec3_is_finite(*framing->target)) ||
        (framing->up && !vec3_is_finite(*framing->up)))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "framing: the direction, target and up must be finite");
    return lens_check(&framing->lens, error);
}

chiral_framing chiral_framing_default(void)
{
    return (chiral_framing){.aspect = 1, .lens = chiral_lens_default()};
}

/* `views` is null for one camera. */
static bool frame(const chiral_scene *scene, const chiral_framing *framing,
                  const chiral_views *views, chiral_camera *cameras, chiral_error *error)
{
    if (!check_framing(framing, error))
        return false;
    /* Waking threads costs more than searching a small scene. */
    const bool is_large = scene->drawn_elements > 200000;
    thread_pool *pool = is_large ? pool_create(framing->threads) : nullptr;
    if (is_large && !pool)
        return fail_memory(error);
    const fenv_t callers = float_mode_enter();
    subject model = {.extent = {.scene = scene,
                                .moments = framing->moments,
                                .moment_count = framing->moment_count,
                                .pool = pool},
                     .error = error,
                     .world_from_viewer = chiral_basis_change(basis_viewer(), scene->basis),
                     .viewer_from_world = chiral_basis_change(scene->basis, basis_viewer())};
    extreme on_faces[6];
    const bool ok = measure(&model, framing, on_faces) &&
                    (views ? frame_views(&model, framing, views, cameras)
                           : frame_one(&model, framing, on_faces, cameras));
    extent_release(&model.extent);
    pool_destroy(pool);
    float_mode_leave(&callers);
    return ok;
}

bool chiral_camera_frame(const chiral_scene *scene, const chiral_framing *framing,
                         chiral_camera *camera, chiral_error *error)
{
    return frame(scene, framing, nullptr, camera, error);
}

bool chiral_camera_frame_views(const chiral_scene *scene, const chiral_framing *framing,
                               const chiral_views *views, chiral_camera *cameras,
                               chiral_error *error)
{
    chiral_framing from_start = *framing;
    from_start.direction = &views->start;
    return frame(scene, &from_start, views, cameras, error);
}

bool chiral_scene_camera(const chiral_scene *scene, const chiral_settings *settings,
                         chiral_camera *camera, chiral_error *error)
{
    if (scene->default_camera != CHIRAL_NONE)
        return chiral_camera_from_scene(scene, scene->default_camera, settings->moment, camera,
                                        error);
    chiral_framing framing = chiral_framing_default();
    framing.aspect = (double)settings->width / settings->height;
    framing.moments = &settings->moment;
    framing.moment_count = 1;
    return chiral_camera_frame(scene, &framing, camera, error);
}

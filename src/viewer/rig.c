#include "rig.h"

#include <math.h>

static constexpr double LOOK_DEGREES = 90.0;

/* The limits of the wheel, in sizes of the scene. */
static constexpr double NEAREST = 1e-5;
static constexpr double FARTHEST = 1e3;

static const chiral_basis seen = {CHIRAL_PLUS_X, CHIRAL_PLUS_Y, CHIRAL_PLUS_Z};

static chiral_vec3 moved(chiral_vec3 point, chiral_vec3 direction, double times)
{
    return (chiral_vec3){point.x + direction.x * times, point.y + direction.y * times,
                         point.z + direction.z * times};
}

static double dot(chiral_vec3 a, chiral_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double distance(chiral_vec3 a, chiral_vec3 b)
{
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

static chiral_vec3 direction_at(const rig *held, double theta_degrees, double phi_degrees)
{
    const chiral_spherical unit = {theta_degrees, phi_degrees, 1};
    return chiral_transform_direction(&held->frame, chiral_spherical_to_cartesian(seen, unit));
}

/* From the target to the eye. */
static chiral_vec3 outward(const rig *held)
{
    return direction_at(held, held->position.theta_degrees, held->position.phi_degrees);
}

static chiral_vec3 top(const rig *held)
{
    return direction_at(held, held->position.theta_degrees - 90, held->position.phi_degrees);
}

static chiral_vec3 right(const rig *held)
{
    return direction_at(held, 90, held->position.phi_degrees + 90);
}

/* The picture's height at a distance of 1. */
static double spread(const rig *held)
{
    return 2 * tan(held->fov_degrees * (M_PI / 360));
}

static void slide(rig *held, double x, double y)
{
    const double height = spread(held) * held->position.radius;
    held->target = moved(moved(held->target, right(held), x * height), top(held), y * height);
}

static chiral_transform frame_about(chiral_basis basis, chiral_vec3 direction)
{
    /* A camera that looks that way has it as a unit vector, and another across it. */
    chiral_camera camera = {};
    chiral_camera_look_at(basis, (chiral_vec3){}, direction, nullptr, &camera, nullptr);
    const chiral_vec3 u = camera.forward, f = camera.up;
    const double hand = chiral_basis_is_left_handed(basis) ? 1 : -1;
    return (chiral_transform){{{hand * (u.y * f.z - u.z * f.y), u.x, f.x, 0},
                               {hand * (u.z * f.x - u.x * f.z), u.y, f.y, 0},
                               {hand * (u.x * f.y - u.y * f.x), u.z, f.z, 0}}};
}

static chiral_spherical angles_of(const rig *held, chiral_vec3 direction, double sign)
{
    chiral_transform inverse = chiral_transform_identity();
    chiral_transform_invert(&held->frame, &inverse);
    return chiral_spherical_from_cartesian(
        seen, chiral_transform_direction(&inverse, moved((chiral_vec3){}, direction, sign)));
}

void rig_set_scene(rig *held, const chiral_bounds *scene)
{
    const bool is_empty = scene->min.x > scene->max.x;
    const double size = is_empty ? 0 : distance(scene->min, scene->max);
    held->scene_centre =
        is_empty ? (chiral_vec3){} : moved(scene->min, moved(scene->max, scene->min, -1), 0.5);
    held->scene_size = size > 0 ? size : 1;
}

rig rig_from_camera(const chiral_camera *camera, const request *asked, chiral_basis basis,
                    const chiral_bounds *scene)
{
    rig held = {.is_tilted = asked->given[OPTION_UP],
                .is_parallel = camera->lens.projection == CHIRAL_PARALLEL};
    held.frame = held.is_tilted ? frame_about(basis, asked->up) : chiral_basis_change(seen, basis);
    held.fov_degrees = (held.is_parallel ? chiral_lens_default() : camera->lens).fov_degrees;
    rig_set_scene(&held, scene);

    held.position = angles_of(&held, camera->forward, -1);
    const double theta = held.position.theta_degrees;
    if (fabs(theta - 90) > 90 - 1e-4) /* At a pole, only the camera's top tells φ. */
        held.position.phi_degrees = angles_of(&held, camera->up, theta < 90 ? -1 : 1).phi_degrees;

    /* The target is abreast of the scene's centre, unless that is behind or very near. */
    const bool has_target = asked->given[OPTION_TARGET];
    const chiral_vec3 aim = has_target ? asked->target : held.scene_centre;
    const double ahead = fmax(dot(moved(camera->eye, aim, -1), outward(&held)),
                              held.scene_size * (has_target ? NEAREST : 0.1));
    held.target = moved(camera->eye, outward(&held), -ahead);
    held.position.radius = held.is_parallel ? camera->lens.height / spread(&held) : ahead;
    return held;
}

static void choose_vector(choices *chosen, option_id id, chiral_vec3 vector)
{
    choices_set_numbers(chosen, id, (double[]){vector.x, vector.y, vector.z}, 3);
}

void rig_choose(const rig *held, choices *chosen)
{
    choices_take(chosen, nullptr, GROUP_CAMERA);
    chiral_spherical at = held->position;
    double fov_degrees = held->fov_degrees;
    if (held->is_parallel) {
        /* It stands clear of the scene, so as to cut nothing off, with a narrower angle to match.
         */
        const double half_height = spread(held) / 2 * at.radius;
        const double clear = distance(held->target, held->scene_centre) + held->scene_size / 2;
        const double narrowest = options[OPTION_FOV].low;
        fov_degrees = fmax(atan(half_height / fmax(at.radius, clear)) * (360 / M_PI), narrowest);
        at.radius = half_height / tan(fov_degrees * (M_PI / 360));
        choices_set(chosen, OPTION_ORTHO, "on");
    }
    choices_set_numbers(chosen, OPTION_FOV, &fov_degrees, 1);
    choose_vector(chosen, OPTION_TARGET, held->target);
    if (held->is_tilted) {
        choose_vector(chosen, OPTION_EYE, moved(held->target, outward(held), at.radius));
        choose_vector(chosen, OPTION_UP, top(held));
    } else {
        choices_set_numbers(chosen, OPTION_ORBIT,
                            (double[]){at.theta_degrees, at.phi_degrees, at.radius}, 3);
    }
}

static void turn(rig *held, double right_degrees, double up_degrees)
{
    chiral_spherical *at = &held->position;
    at->phi_degrees = remainder(at->phi_degrees - right_degrees, 360);
    at->theta_degrees = fmin(fmax(at->theta_degrees + up_degrees, 0), 180);
}

void rig_orbit(rig *held, double x, double y)
{
    turn(held, x * RIG_ORBIT_DEGREES, y * RIG_ORBIT_DEGREES);
}

void rig_pan(rig *held, double x, double y)
{
    slide(held, -x, -y);
}

void rig_zoom(rig *held, double factor, double x, double y)
{
    /* A camera that started beyond a limit does not jump to it. */
    const double sizes = held->position.radius / held->scene_size;
    factor = fmin(fmax(factor, fmin(NEAREST / sizes, 1)), fmax(FARTHEST / sizes, 1));
    slide(held, x * (1 - factor), y * (1 - factor));
    held->position.radius *= factor;
}

void rig_centre(rig *held, chiral_vec3 point)
{
    const double beyond = dot(moved(held->target, point, -1), outward(held));
    if (!held->is_parallel)
        held->position.radius = fmax(held->position.radius + beyond, NEAREST * held->scene_size);
    held->target = point;
}

void rig_look(rig *held, double x, double y)
{
    const chiral_vec3 eye = moved(held->target, outward(held), held->position.radius);
    turn(held, x * LOOK_DEGREES, y * LOOK_DEGREES);
    held->target = moved(eye, outward(held), -held->position.radius);
}

void rig_fly(rig *held, chiral_vec3 step)
{
    const double size = held->scene_size;
    held->target = moved(held->target, right(held), step.x * size);
    held->target = moved(held->target, direction_at(held, 0, 0), step.y * size);
    held->target = moved(held->target, outward(held), -step.z * size);
}

/* A node's transform: a matrix, or a position, an orientation and a scale. */
#include "formats/scene_file/scene_file.h"

#include "math/basis.h"

static bool read_matrix(json_cursor at, chiral_transform *matrix)
{
    if (json_array_size(at.value) != 4)
        return json_fail_mismatch(at, "four rows of four numbers");
    double last[4];
    for (size_t row = 0; row < 4; row++)
        if (!json_get_doubles(json_item(at, row), JSON_ANY, 4, row < 3 ? matrix->m[row] : last))
            return false;
    return (last[0] == 0 && last[1] == 0 && last[2] == 0 && last[3] == 1) ||
           json_fail(json_item(at, 3), "the last row must be [0, 0, 0, 1]; a translation belongs "
                                       "in the last column");
}

static chiral_transform rotation_matrix(chiral_quat rotation)
{
    return chiral_transform_from_trs((vec3){}, rotation, (vec3){1, 1, 1});
}

static bool read_quaternion(json_cursor at, chiral_transform *rotation)
{
    double q[4];
    if (json_array_size(at.value) != 4)
        return json_fail_mismatch(at, "a quaternion [x, y, z, w], a turn such as {\"axis\": \"y\", "
                                      "\"degrees\": 30}, or a list of turns");
    if (!json_get_doubles(at, JSON_ANY, 4, q))
        return false;
    const double norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (!isnormal(norm))
        return json_fail(at, "the quaternion's length is 0 or out of range; no rotation is "
                             "[0, 0, 0, 1]");
    *rotation = rotation_matrix((chiral_quat){q[0], q[1], q[2], q[3]});
    /* VRML and X3D write a turn as a unit axis and an angle, which is four numbers too. */
    const bool is_axis_and_angle = fabs(norm - q[3] * q[3] - 1) < 0.02 && fabs(q[3]) > 1;
    return !is_axis_and_angle ||
           json_warn(at, "this looks like an axis and an angle, but is read as a quaternion; "
                         "write a turn as {\"axis\": [x, y, z], \"degrees\": 30}");
}

static bool read_axis(json_cursor at, vec3 *axis)
{
    if (!json_is_string(at.value))
        return json_require(at) && read_direction(at, axis);
    int choice = 0;
    if (!json_get_choice(at, WORDS("x", "y", "z"), &choice))
        return false;
    *axis = chiral_axis_vector((chiral_axis)(CHIRAL_PLUS_X + choice));
    return true;
}

size_t count_turns(json_cursor rotation)
{
    if (json_is_object(json_array_get(rotation.value, 0)))
        return json_array_size(rotation.value);
    return json_is_object(rotation.value);
}

json_cursor turn_at(json_cursor rotation, size_t index)
{
    return json_is_object(rotation.value) ? rotation : json_item(rotation, index);
}

bool read_turn(json_cursor at, vec3 *axis, double *degrees)
{
    const json_cursor angle = json_member(at, "degrees");
    return json_check_keys(at, WORDS("axis", "degrees")) &&
           read_axis(json_member(at, "axis"), axis) && json_require(angle) &&
           json_get_double(angle, JSON_ANY, degrees);
}

bool read_rotation(json_cursor at, chiral_transform *rotation)
{
    if (count_turns(at) == 0)
        return !at.value || read_quaternion(at, rotation);
    for (size_t i = 0; i < count_turns(at); i++) {
        vec3 axis = {};
        double degrees = 0;
        if (!read_turn(turn_at(at, i), &axis, &degrees))
            return false;
        const chiral_transform turn = rotation_matrix(chiral_quat_from_axis(axis, degrees));
        *rotation = chiral_transform_multiply(&turn, rotation);
    }
    return true;
}

chiral_quat rotation_as_quaternion(json_cursor at, const chiral_transform *rotation)
{
    double q[4];
    if (at.value && count_turns(at) == 0 && json_get_doubles(at, JSON_ANY, 4, q))
        return (chiral_quat){q[0], q[1], q[2], q[3]};
    chiral_trs factors;
    chiral_transform_decompose(rotation, &factors);
    return factors.rotation;
}

static bool read_orbit(json_cursor at, chiral_basis basis, vec3 target, chiral_camera *pose)
{
    double numbers[3];
    if (json_array_size(at.value) != 3)
        return json_fail_mismatch(at, "[theta, phi, radius]");
    if (!json_get_doubles(at, JSON_ANY, 3, numbers) ||
        !json_get_double(json_item(at, 2), JSON_POSITIVE, &numbers[2]))
        return false;
    *pose =
        chiral_camera_orbit(basis, target, (chiral_spherical){numbers[0], numbers[1], numbers[2]});
    return true;
}

/* Turns the node's forward axis to its target. An orbit also moves it. */
static bool read_aim(json_cursor node, chiral_basis basis, vec3 *position,
                     chiral_transform *rotation)
{
    const json_cursor look_at = json_member(node, "look_at"), orbit = json_member(node, "orbit"),
                      up = json_member(node, "up");
    if (!look_at.value && !orbit.value)
        return true;
    vec3 target = {};
    chiral_camera pose;
    if (!json_get_vec3(look_at, &target) ||
        (orbit.value && !read_orbit(orbit, basis, target, &pose)))
        return false;
    if (!orbit.value && !chiral_camera_look_at(basis, *position, target, nullptr, &pose, nullptr))
        return json_fail(look_at, "is the node's own position, which gives no direction");
    if (!read_direction(up, &pose.up))
        return false;

    chiral_transform parent_from_view;
    if (!basis_look_along(basis, (vec3){}, pose.forward, pose.up, &parent_from_view))
        return json_fail(up.value ? up : node, "up must not lie along the line of sight");
    const chiral_transform view_from_local = chiral_basis_change(basis, basis_viewer());
    *rotation = chiral_transform_multiply(&parent_from_view, &view_from_local);
    *position = pose.eye;
    return true;
}

bool read_scale(json_cursor at, vec3 *scale)
{
    if (!json_is_number(at.value))
        return json_get_vec3(at, scale);
    *scale = vec3_scale((vec3){1, 1, 1}, json_number_value(at.value));
    return true;
}

static bool read_steps(json_cursor node, chiral_basis basis, vec3 *position,
                       chiral_transform *rotation, vec3 *scale)
{
    *position = (vec3){0, 0, 0};
    *rotation = chiral_transform_identity();
    *scale = (vec3){1, 1, 1};
    return json_get_vec3(json_member(node, "translation"), position) &&
           read_rotation(json_member(node, "rotation"), rotation) &&
           read_aim(node, basis, position, rotation) &&
           read_scale(json_member(node, "scale"), scale);
}

bool read_placement_factors(json_cursor node, chiral_basis basis, chiral_trs *factors)
{
    chiral_transform rotation;
    if (!read_steps(node, basis, &factors->translation, &rotation, &factors->scale))
        return false;
    factors->rotation = rotation_as_quaternion(json_member(node, "rotation"), &rotation);
    return true;
}

bool read_placement(json_cursor node, chiral_basis basis, chiral_transform *parent_from_local)
{
    if (!check_apart(node, "matrix",
                     WORDS("translation", "rotation", "scale", "look_at", "orbit", "animate")) ||
        !check_apart(node, "orbit", WORDS("translation", "rotation")) ||
        !check_apart(node, "look_at", WORDS("rotation")) ||
        !check_needs(node, "up", WORDS("look_at", "orbit"), "\"look_at\" or \"orbit\""))
        return false;
    const json_cursor matrix = json_member(node, "matrix");
    if (matrix.value)
        return read_matrix(matrix, parent_from_local);

    vec3 position, scale;
    chiral_transform rotation;
    if (!read_steps(node, basis, &position, &rotation, &scale))
        return false;
    *parent_from_local =
        transform_from_columns(vec3_scale(transform_column(&rotation, 0), scale.x),
                               vec3_scale(transform_column(&rotation, 1), scale.y),
                               vec3_scale(transform_column(&rotation, 2), scale.z), position);
    return true;
}

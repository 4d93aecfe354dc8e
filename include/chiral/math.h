/* Vectors, matrices, bases and spherical coordinates. Results are the same on every machine. */
#ifndef CHIRAL_MATH_H
#define CHIRAL_MATH_H

#include <chiral/core.h>

typedef struct chiral_vec3 {
    double x, y, z;
} chiral_vec3;

typedef struct chiral_quat {
    double x, y, z, w;
} chiral_quat;

/* An affine transform of column vectors, as m[row][column]. Its fourth row is 0 0 0 1. */
typedef struct chiral_transform {
    double m[3][4];
} chiral_transform;

typedef struct chiral_bounds {
    chiral_vec3 min, max; /* Empty where min.x > max.x. */
} chiral_bounds;

CHIRAL_API chiral_transform chiral_transform_identity(void);

/* T·R·S. The quaternion is normalised first. */
CHIRAL_API chiral_transform chiral_transform_from_trs(chiral_vec3 translation, chiral_quat rotation,
                                                      chiral_vec3 scale);

typedef struct chiral_trs {
    chiral_vec3 translation;
    chiral_quat rotation;
    chiral_vec3 scale;
} chiral_trs;

/* The factors of T·R·S. A mirror stays a negative scale, on the axes that leave the least rotation.
 * False if there are none because the transform shears: its axes are not at right angles, to within
 * what six digits can state. `factors` then has the translation, the axes' lengths and a rotation
 * near to theirs. */
CHIRAL_API bool chiral_transform_decompose(const chiral_transform *transform, chiral_trs *factors);

/* a·b, which applies b first. */
CHIRAL_API chiral_transform chiral_transform_multiply(const chiral_transform *a,
                                                      const chiral_transform *b);

/* False, with `inverse` untouched, if the transform flattens space, to within rounding. */
CHIRAL_API bool chiral_transform_invert(const chiral_transform *transform,
                                        chiral_transform *inverse);

/* Negative for a mirror. */
CHIRAL_API double chiral_transform_determinant(const chiral_transform *transform);

/* A position has h = 1 and is translated; a direction has h = 0 and is not. */
CHIRAL_API chiral_vec3 chiral_transform_point(const chiral_transform *transform, chiral_vec3 point);
CHIRAL_API chiral_vec3 chiral_transform_direction(const chiral_transform *transform,
                                                  chiral_vec3 direction);

/* A positive angle about z turns x towards y, in every basis. `axis` need not have unit length. */
CHIRAL_API chiral_quat chiral_quat_from_axis(chiral_vec3 axis, double degrees);

typedef enum chiral_axis {
    CHIRAL_MINUS_Z = -3,
    CHIRAL_MINUS_Y = -2,
    CHIRAL_MINUS_X = -1,
    CHIRAL_PLUS_X = 1,
    CHIRAL_PLUS_Y = 2,
    CHIRAL_PLUS_Z = 3
} chiral_axis;

/* The signed axes that point right, up and forward (into the screen) for a viewer. */
typedef struct chiral_basis {
    chiral_axis right, up, forward;
} chiral_basis;

enum { CHIRAL_BASIS_TEXT_SIZE = sizeof "+x,+y,+z" };

/* +x,+y,-z: the basis of OpenGL and glTF. */
CHIRAL_API chiral_basis chiral_basis_default(void);

/* Reads a preset's name or three axes such as "+y,+z,+x". The error lists the presets. */
CHIRAL_API bool chiral_basis_parse(const char *text, chiral_basis *basis, chiral_error *error);
CHIRAL_API void chiral_basis_format(chiral_basis basis, char text[CHIRAL_BASIS_TEXT_SIZE]);

/* The presets' names, from 0; NULL past the last. */
CHIRAL_API const char *chiral_basis_preset(uint32_t index);

/* The name of the first preset that equals `basis`, or NULL. */
CHIRAL_API const char *chiral_basis_name(chiral_basis basis);
CHIRAL_API bool chiral_basis_is_valid(chiral_basis basis);
CHIRAL_API bool chiral_basis_is_left_handed(chiral_basis basis);
CHIRAL_API chiral_vec3 chiral_axis_vector(chiral_axis axis);

/* The signed permutation P that takes numbers in `from` to numbers that look the same in `to`. */
CHIRAL_API chiral_transform chiral_basis_change(chiral_basis from, chiral_basis to);

/* θ is measured from up, and φ from right towards forward. The front view is 90, -90. */
typedef struct chiral_spherical {
    double theta_degrees, phi_degrees, radius;
} chiral_spherical;

CHIRAL_API chiral_vec3 chiral_spherical_to_cartesian(chiral_basis basis, chiral_spherical point);
CHIRAL_API chiral_spherical chiral_spherical_from_cartesian(chiral_basis basis, chiral_vec3 point);

#endif

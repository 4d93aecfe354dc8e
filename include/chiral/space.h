/* Going between a node's local space, the world, and a picture's pixels. */
#ifndef CHIRAL_SPACE_H
#define CHIRAL_SPACE_H

#include <chiral/camera.h>

/* Where every node of a scene is at one moment. Making one takes time in proportion to the nodes,
 * and each question after that takes constant time. It does not refer to the scene. */
typedef struct chiral_pose chiral_pose;

CHIRAL_API chiral_pose *chiral_pose_create(const chiral_scene *scene, chiral_moment moment,
                                           chiral_error *error);
CHIRAL_API void chiral_pose_destroy(chiral_pose *pose);

/* The product of the matrices from a root down to the node. Here and below, `node` must exist, or
 * be CHIRAL_NONE for the world itself. */
CHIRAL_API chiral_transform chiral_pose_world_from_local(const chiral_pose *pose, chiral_id node);

/* A point has h = 1 and is translated. A direction has h = 0, and is only turned and scaled. */
CHIRAL_API chiral_vec3 chiral_pose_point_to_world(const chiral_pose *pose, chiral_id node,
                                                  chiral_vec3 local);
CHIRAL_API chiral_vec3 chiral_pose_direction_to_world(const chiral_pose *pose, chiral_id node,
                                                      chiral_vec3 local);

/* These fail if the node or a parent has a scale of zero. */
CHIRAL_API bool chiral_pose_point_to_local(const chiral_pose *pose, chiral_id node,
                                           chiral_vec3 world, chiral_vec3 *local,
                                           chiral_error *error);
CHIRAL_API bool chiral_pose_direction_to_local(const chiral_pose *pose, chiral_id node,
                                               chiral_vec3 world, chiral_vec3 *local,
                                               chiral_error *error);

/* The numbers of the instance pass run from 1 to this, and are the same at every moment. */
CHIRAL_API int32_t chiral_pose_instance_count(const chiral_pose *pose);

/* The node behind a number of the instance pass. CHIRAL_NONE for 0, or a number not in use. */
CHIRAL_API chiral_id chiral_pose_instance_node(const chiral_pose *pose, int32_t instance);

/* A picture of `width` by `height` pixels that `camera` takes of a scene in `basis`. */
typedef struct chiral_viewport {
    chiral_basis basis;
    chiral_camera camera;
    uint32_t width, height;
} chiral_viewport;

/* x runs right and y down from the picture's top left corner, so the centre of the pixel in column
 * i and row j is at i + 0.5, j + 0.5. `depth` is that of the depth pass. */
typedef struct chiral_pixel_point {
    double x, y, depth;
} chiral_pixel_point;

/* Where a point in world space is drawn, which may be outside the picture or the clip planes. Fails
 * for a point that is not in front of a perspective camera. */
CHIRAL_API bool chiral_viewport_project(const chiral_viewport *viewport, chiral_vec3 world,
                                        chiral_pixel_point *pixel, chiral_error *error);

/* The reverse. Two depths at one pixel give two points of the ray through it. */
CHIRAL_API bool chiral_viewport_unproject(const chiral_viewport *viewport, chiral_pixel_point pixel,
                                          chiral_vec3 *world, chiral_error *error);

#endif

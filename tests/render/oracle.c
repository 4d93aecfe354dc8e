#include "render/oracle.h"

/* Vertices snap to 1/256 of a pixel. Rays this far around a centre show what that can change. */
static constexpr double PIXEL_DOUBT = 1.0 / 128;
static constexpr double DEPTH_DOUBT = 1e-4; /* Relative. */

typedef struct hit {
    const oracle_triangle *triangle; /* Null for a miss. */
    double depth;
    vec3 weights, normal;
    bool is_close_call;
} hit;

ray ray_through(chiral_basis basis, const chiral_camera *camera, const picture *image, double x,
                double y)
{
    const double hand =
        vec3_dot(chiral_axis_vector(basis.right),
                 vec3_cross(chiral_axis_vector(basis.up), chiral_axis_vector(basis.forward)));
    const vec3 forward = vec3_normalize(camera->forward);
    const vec3 up =
        vec3_normalize(vec3_sub(camera->up, vec3_scale(forward, vec3_dot(camera->up, forward))));
    const vec3 right = vec3_scale(vec3_cross(up, forward), hand);

    const bool parallel = camera->lens.projection == CHIRAL_PARALLEL;
    const double span =
        parallel ? camera->lens.height : 2 * tan(camera->lens.fov_degrees * M_PI / 360);
    const vec3 aside = vec3_scale(vec3_add(vec3_scale(right, x - image->width / 2.0),
                                           vec3_scale(up, image->height / 2.0 - y)),
                                  span / image->height);
    return parallel ? (ray){vec3_add(camera->eye, aside), forward}
                    : (ray){camera->eye, vec3_add(forward, aside)};
}

/* Each corner weighs as much as the volume that the ray spans with the other two. */
static bool intersect(const oracle_triangle *triangle, ray line, hit *found)
{
    if (vec3_dot(triangle->front, line.step) > 0)
        return false;
    const vec3 a = vec3_sub(triangle->corners[0], line.origin),
               b = vec3_sub(triangle->corners[1], line.origin),
               c = vec3_sub(triangle->corners[2], line.origin);
    const vec3 volumes = {vec3_dot(vec3_cross(b, c), line.step),
                          vec3_dot(vec3_cross(c, a), line.step),
                          vec3_dot(vec3_cross(a, b), line.step)};
    const double total = volumes.x + volumes.y + volumes.z;
    if (total == 0 || volumes.x * total < 0 || volumes.y * total < 0 || volumes.z * total < 0)
        return false;
    const vec3 weights = vec3_scale(volumes, 1 / total);
    const vec3 *normals = triangle->normals;
    *found = (hit){
        .triangle = triangle,
        .depth = vec3_dot(a, vec3_cross(b, c)) / total,
        .weights = weights,
        .normal = vec3_normalize(
            vec3_add(vec3_add(vec3_scale(normals[0], weights.x), vec3_scale(normals[1], weights.y)),
                     vec3_scale(normals[2], weights.z))),
    };
    return true;
}

static bool nearly_equal(double depth, double other)
{
    return fabs(depth - other) < DEPTH_DOUBT * depth;
}

static hit cast(const oracle *truth, const chiral_lens *lens, ray line)
{
    hit nearest = {.depth = INFINITY};
    bool at_a_plane = false;
    for (size_t i = 0; i < truth->count; i++) {
        hit found;
        if (!intersect(&truth->triangles[i], line, &found) || found.depth <= 0)
            continue;
        at_a_plane = at_a_plane || nearly_equal(found.depth, lens->near_plane) ||
                     nearly_equal(found.depth, lens->far_plane);
        if (found.depth < lens->near_plane || found.depth > lens->far_plane)
            continue;
        const bool is_tie = nearly_equal(found.depth, nearest.depth);
        if (found.depth < nearest.depth)
            nearest = found;
        nearest.is_close_call = nearest.is_close_call || is_tie;
    }
    nearest.is_close_call = nearest.is_close_call || at_a_plane;
    nearest.depth = nearest.triangle ? nearest.depth : 0;
    return nearest;
}

static double distance(vec3 a, vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

typedef struct verdict {
    hit center;
    double depth_slack, weight_slack, normal_slack;
} verdict;

static bool judge(const oracle *truth, const chiral_camera *camera, const picture *image, double x,
                  double y, verdict *result)
{
    const hit center = cast(truth, &camera->lens, ray_through(truth->basis, camera, image, x, y));
    *result = (verdict){.center = center};
    for (int corner = 0; corner < 4; corner++) {
        const ray line =
            ray_through(truth->basis, camera, image, x + (corner & 1 ? PIXEL_DOUBT : -PIXEL_DOUBT),
                        y + (corner & 2 ? PIXEL_DOUBT : -PIXEL_DOUBT));
        const hit aside = cast(truth, &camera->lens, line);
        if (aside.triangle != center.triangle)
            return false;
        result->depth_slack = fmax(result->depth_slack, fabs(aside.depth - center.depth));
        result->weight_slack = fmax(result->weight_slack, distance(aside.weights, center.weights));
        result->normal_slack = fmax(result->normal_slack, distance(aside.normal, center.normal));
    }
    if (center.triangle) {
        result->depth_slack += 1e-5 * center.depth;
        result->weight_slack += 1e-4;
        result->normal_slack += 1e-4;
    }
    return !center.is_close_call;
}

static void compare(const verdict *expected, const picture *image, uint32_t x, uint32_t y)
{
    const size_t i = (size_t)y * image->width + x;
    const chiral_target *passes = &image->target;
    const hit *center = &expected->center;
    const int32_t number = center->triangle ? center->triangle->number : -1,
                  instance = center->triangle ? center->triangle->instance : 0;
    if (passes->triangle[i] != number || passes->instance[i] != instance)
        fail_msg("pixel %u,%u shows triangle %d of instance %d, not %d of %d at depth %g", x, y,
                 passes->triangle[i], passes->instance[i], number, instance, center->depth);
    assert_near(passes->depth[i], center->depth, expected->depth_slack);
    assert_near_vector(vec3_from_floats(passes->barycentric + 3 * i), center->weights,
                       expected->weight_slack);
    assert_near_vector(vec3_from_floats(passes->normal + 3 * i), center->normal,
                       expected->normal_slack);
}

size_t oracle_check(const oracle *truth, const chiral_camera *camera, const picture *image)
{
    size_t covered = 0, doubtful = 0;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            verdict expected;
            if (!judge(truth, camera, image, x + 0.5, y + 0.5, &expected)) {
                doubtful++;
                continue;
            }
            compare(&expected, image, x, y);
            covered += expected.center.triangle != nullptr;
        }
    }
    assert_in_range(doubtful, 0, image->width * image->height / 20);
    return covered;
}

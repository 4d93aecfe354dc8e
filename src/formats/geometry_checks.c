#include "formats/geometry_checks.h"

#include "scene/pose.h"

#include <float.h>

static bool has_extent(const chiral_bounds *bounds)
{
    return bounds->max.x > bounds->min.x || bounds->max.y > bounds->min.y ||
           bounds->max.z > bounds->min.z;
}

bool geometry_check_visible(const reader *source)
{
    const chiral_scene *scene = source->scene;
    if (scene->drawn_elements == 0)
        return reader_fail(source, "there is no geometry");
    /* A point needs no extent to show. */
    for (size_t i = 0; i < scene->parts.count; i++)
        if (scene->parts.items[i].geometry.topology == CHIRAL_POINTS ||
            has_extent(&scene->parts.items[i].bounds))
            return true;

    /* Every part has shrunk to one place, but nodes may spread them out. */
    scene_pose pose = {};
    chiral_bounds all = bounds_empty();
    const bool posed = pose_evaluate(&pose, scene, chiral_moment_default(), nullptr, source->error);
    for (size_t i = 0; posed && i < pose.placements.count; i++) {
        const placement *placed = &pose.placements.items[i];
        const scene_mesh *mesh = &scene->meshes.items[scene->nodes.items[placed->node].mesh];
        for (uint32_t k = 0; k < mesh->part_count; k++)
            if (!bounds_is_empty(&placed->parts[k].bounds))
                bounds_include(&all, chiral_transform_point(placed->world_from_mesh,
                                                            placed->parts[k].bounds.min));
    }
    pose_release(&pose);
    return posed && (has_extent(&all) ||
                     reader_fail(source, "the geometry has no extent: it is all at one point"));
}

/* Below FLT_MIN, floats have ever fewer digits. */
bool geometry_check_magnitude(const reader *source, double largest)
{
    return largest == 0 || largest >= FLT_MIN ||
           reader_fail(source,
                       "the coordinates are about %.0e, too small for single precision; export the "
                       "model at a larger scale",
                       largest);
}

bool geometry_check_parts(const reader *source, size_t first)
{
    double largest = 0;
    for (size_t i = first; i < source->scene->parts.count && largest < FLT_MIN; i++) {
        const chiral_bounds *bounds = &source->scene->parts.items[i].bounds;
        if (!bounds_is_empty(bounds))
            largest =
                math_max(largest, math_max(vec3_length(bounds->min), vec3_length(bounds->max)));
    }
    return geometry_check_magnitude(source, largest);
}

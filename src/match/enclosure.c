/* Whether a mesh is closed, and which way it faces if it is. */
#include "base/scramble.h"
#include "match/figure.h"

#include <chiral/match.h>

uint64_t edge_signature(uint64_t from, uint64_t to)
{
    const uint64_t low = from < to ? from : to, high = from < to ? to : from;
    const uint64_t signature = scramble(low * GOLDEN_MULTIPLIER + high);
    return from < to ? signature : from > to ? -signature : 0;
}

typedef struct enclosure {
    uint64_t outline;
    double volume, area; /* Six times the one and twice the other, at a diagonal of 1. */
} enclosure;

/* A corner is named by where it is, so vertices that were split along a seam still meet. */
static void add_part(enclosure *sums, const mesh_part *part, vec3 center, double scale)
{
    for (size_t face = 0; face < part_element_count(part); face++) {
        vec3 corners[3];
        uint64_t names[3];
        for (size_t i = 0; i < 3; i++) {
            const vec3 position = vec3_from_floats(part_position(part, 3 * face + i));
            corners[i] = vec3_scale(vec3_sub(position, center), scale);
            names[i] = cell_along((float)corners[i].x) |
                       cell_along((float)corners[i].y) << CELL_BITS |
                       cell_along((float)corners[i].z) << 2 * CELL_BITS;
        }
        for (size_t i = 0; i < 3; i++)
            sums->outline += edge_signature(names[i], names[(i + 1) % 3]);
        const vec3 cross = vec3_triangle_cross(corners[0], corners[1], corners[2]);
        sums->volume += vec3_dot(corners[0], cross);
        sums->area += vec3_length(cross);
    }
}

chiral_answer chiral_scene_mesh_is_inside_out(const chiral_scene *scene, chiral_id mesh)
{
    const mesh_part *first = scene->parts.items + scene->meshes.items[mesh].first_part;
    const mesh_part *end = first + scene->meshes.items[mesh].part_count;
    const chiral_bounds bounds = parts_bounds(first, (size_t)(end - first));
    const double scale = 0.5 / vec3_length(bounds_half_size(&bounds));
    enclosure sums = {};
    for (const mesh_part *part = first; part < end; part++)
        if (part->geometry.topology == CHIRAL_TRIANGLES)
            add_part(&sums, part, bounds_center(&bounds), scale);
    /* A sheet with a face on each side has no outline either, but no volume. */
    if (sums.outline != 0 || !(fabs(sums.volume) > 1e-6 * sums.area))
        return CHIRAL_UNDECIDABLE;
    return sums.volume < 0 ? CHIRAL_YES : CHIRAL_NO;
}

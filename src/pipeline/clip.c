/* Stage 2: clipping in homogeneous space, for the few triangles that cross the near plane or leave
 * the guard band. (Sutherland and Hodgman, "Reentrant polygon clipping", 1974.)
 *
 * Only positions are cut. The pieces keep their triangle's ID, and interpolation later works from
 * its unclipped corners.
 */
#include "math/vector.h"
#include "pipeline/project.h"

enum { CLIP_PLANES = 5, MAX_CORNERS = 3 + CLIP_PLANES };

typedef struct polygon {
    int count;
    vec3 corners[2 * MAX_CORNERS];
} polygon;

/* Planes 0 to 3 are x and y = ±limit·h, and plane 4 is the near plane. Positive inside. */
static double plane_distance(const projection *lens, int plane, vec3 view)
{
    if (plane == 4)
        return view.z - lens->near_depth;
    const int axis = plane / 2;
    const double h = lens->perspective ? view.z : 1;
    const double clip = (axis == 0 ? view.x : view.y) * lens->scale[axis] + h * lens->center[axis];
    return h * (GUARD_BAND / SUBPIXELS) + (plane % 2 ? clip : -clip);
}

/* Always from the inside corner, so that the two triangles on an edge cut it at the same point. */
static vec3 cut_edge(vec3 inside, double inside_distance, vec3 outside, double outside_distance)
{
    const double share = inside_distance / (inside_distance - outside_distance);
    return vec3_add(inside, vec3_scale(vec3_sub(outside, inside), share));
}

static void clip_to_plane(const projection *lens, int plane, polygon *shape)
{
    const polygon old = *shape;
    shape->count = 0;
    for (int i = 0; i < old.count; i++) {
        const vec3 from = old.corners[i], to = old.corners[i + 1 < old.count ? i + 1 : 0];
        const double from_distance = plane_distance(lens, plane, from);
        const double to_distance = plane_distance(lens, plane, to);
        if (from_distance >= 0)
            shape->corners[shape->count++] = from;
        if (from_distance >= 0 && to_distance < 0)
            shape->corners[shape->count++] = cut_edge(from, from_distance, to, to_distance);
        else if (from_distance < 0 && to_distance >= 0)
            shape->corners[shape->count++] = cut_edge(to, to_distance, from, from_distance);
    }
    /* Only rounding in a polygon of no area can add more than one corner. */
    shape->count = shape->count < MAX_CORNERS ? shape->count : MAX_CORNERS;
}

/* Chosen by position, so that a triangle and its reversed twin are cut into the same pieces. */
static int fan_hub(const polygon *shape)
{
    int hub = 0;
    for (int i = 1; i < shape->count; i++) {
        const vec3 a = shape->corners[i], b = shape->corners[hub];
        if (a.z != b.z ? a.z > b.z : a.y != b.y ? a.y > b.y : a.x > b.x)
            hub = i;
    }
    return hub;
}

static screen_vertex project_clipped(const projection *lens, vfloat3 view)
{
    const float limit = GUARD_BAND / SUBPIXELS;
    view.z = at_least(view.z, lens->near_depth);
    const vfloat3 screen = project(lens, view);
    return snap(
        (vfloat3){clamp(screen.x, -limit, limit), clamp(screen.y, -limit, limit), screen.z});
}

static void draw_fan(const tile *area, const packet *uncut, uint32_t lane_cut, const polygon *shape)
{
    const int hub = fan_hub(shape);
    const uint32_t last = uncut->vector_count - 1;
    packet pieces;
    pieces.source = uncut->source;
    pieces.may_overlap = true;
    pieces.vector_count = 0;
    for (int first = 1; first + 1 < shape->count; first += LANES) {
        const int left = shape->count - 1 - first, count = left < LANES ? left : LANES;
        pieces.ids.vectors[pieces.vector_count] = int_splat(uncut->ids.vectors[last][lane_cut]);
        struct packet_vector *next = &pieces.vectors[pieces.vector_count++];
        next->places = int_splat(uncut->vectors[last].places[lane_cut]);
        next->lanes = first_lanes(count);
        for (int corner = 0; corner < 3; corner++) {
            vfloat3 view = grey(splat(1));
            for (int lane = 0; lane < count; lane++) {
                const int step = corner == 0 ? 0 : first + lane + corner - 1;
                const vec3 point = shape->corners[(hub + step) % shape->count];
                view.x[lane] = (float)point.x;
                view.y[lane] = (float)point.y;
                view.z[lane] = (float)point.z;
            }
            next->corners[corner] = project_clipped(&area->job->lens, view);
        }
    }
    draw_triangles(area, &pieces);
}

void clip_triangles(const tile *area, const packet *uncut, const vfloat3 view[3], vmask lanes)
{
    const pixel_box box = box_shift(area->active, area->left, area->top);
    FOR_EACH_BIT (lane, mask_bits(lanes & mask_not(misses_box(area->job, box, view)))) {
        polygon shape;
        shape.count = 3;
        for (int i = 0; i < 3; i++)
            shape.corners[i] = (vec3){view[i].x[lane], view[i].y[lane], view[i].z[lane]};
        for (int plane = 0; plane < CLIP_PLANES; plane++)
            clip_to_plane(&area->job->lens, plane, &shape);
        draw_fan(area, uncut, lane, &shape);
    }
}

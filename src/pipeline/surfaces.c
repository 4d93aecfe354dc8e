/* The passes that describe the visible surface instead of shading it. */
#include "math/vector.h"
#include "pipeline/shader.h"
#include "pipeline/transform.h"

/* In pixels' widths: what snapping a corner can do to the depth of a face that is tilted by 89°. */
static constexpr float LONGEST_STEP = 0.25F;

static void fill_rows(const tile *area, void *buffer, size_t pixel_size, int byte)
{
    for (int32_t y = area->top; buffer && y < area->top + area->height; y++)
        memset((char *)buffer + ((size_t)y * area->job->width + area->left) * pixel_size, byte,
               area->width * pixel_size);
}

void clear_surfaces(const tile *area)
{
    const chiral_target *target = &area->job->target;
    fill_rows(area, target->depth, sizeof(float), 0);
    fill_rows(area, target->normal, 3 * sizeof(float), 0);
    fill_rows(area, target->barycentric, 3 * sizeof(float), 0);
    fill_rows(area, target->triangle, sizeof(int32_t), 0xff);
    fill_rows(area, area->job->nearest_glass, sizeof(int32_t), 0xff);
    fill_rows(area, target->instance, sizeof(int32_t), 0);
    fill_rows(area, target->camera_normal, 3 * sizeof(float), 0);
    fill_rows(area, target->position, 3 * sizeof(float), 0);
    fill_rows(area, target->albedo, 3 * sizeof(float), 0);
    fill_rows(area, target->uv, 2 * sizeof(float), 0);
    fill_rows(area, target->material, sizeof(int32_t), 0xff);
}

/* Adding zero makes a negative zero positive, so that mirrored scenes give the same bytes. */
LANE_INLINE void scatter3(float *buffer, vint places, uint32_t lanes, vfloat3 values)
{
    values = add3(values, grey(splat(0)));
    FOR_EACH_BIT (lane, lanes) {
        float *out = buffer + 3 * (size_t)places[lane];
        out[0] = values.x[lane];
        out[1] = values.y[lane];
        out[2] = values.z[lane];
    }
}

static vec3 corner_in_view(const draw *source, uint32_t vertex)
{
    const vec3 p = vec3_from_floats(source->geometry->positions + 3 * (size_t)vertex);
    const float (*m)[4] = source->view_from_mesh;
    return (vec3){vec3_dot(vec3_from_floats(m[0]), p) + m[0][3],
                  vec3_dot(vec3_from_floats(m[1]), p) + m[1][3],
                  vec3_dot(vec3_from_floats(m[2]), p) + m[2][3]};
}

/* Where a line of sight from the eye meets a triangle's plane. */
static float depth_on_plane(const draw *source, const element *triangle, vec3 ray)
{
    const vec3 a = corner_in_view(source, triangle->corners[0]),
               b = corner_in_view(source, triangle->corners[1]),
               c = corner_in_view(source, triangle->corners[2]);
    const vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    return (float)math_clamp(vec3_dot(normal, a) / vec3_dot(normal, ray),
                             math_max(math_min(a.z, math_min(b.z, c.z)), NEAREST_DEPTH),
                             math_max(a.z, math_max(b.z, c.z)));
}

/* A pixel can lie a hair outside the triangle that covers it, and is then interpolated at the edge.
 * This is the rest of the way to the plane, unless the face is seen nearly edge-on. */
LANE_INLINE vfloat step_to_plane(const shader *state, const fragments *f, vfloat3 face)
{
    const projection *lens = &state->area->job->lens;
    const vfloat3 corner = fetch_corner(window_of(state, f), PLANE_POSITION, 0);
    const vfloat approach =
        lens->perspective ? dot3(face, (vfloat3){f->ray_x, f->ray_y, splat(1)}) : face.z;
    const vfloat step = dot3(face, sub3(corner, position_of(state, f))) / approach;
    const vfloat pixel = homogeneous_h(lens, f->depth) * (1 / coarser_scale(lens));
    return choose(less(absolute(step), LONGEST_STEP * pixel), step, splat(0));
}

/* Interpolation is good to a float's precision of the triangle's size. Shading needs no more, but
 * on a floor that reaches the horizon, measured depths do. */
static vfloat measured_depth(const shader *state, const fragments *f, uint32_t lanes)
{
    const pass *job = state->area->job;
    const vfloat3 ab = fetch_corner(window_of(state, f), PLANE_POSITION, 1);
    const vfloat3 ac = fetch_corner(window_of(state, f), PLANE_POSITION, 2);
    const vmask is_vast = less(square(16 * f->depth), dot3(ab, ab) + dot3(ac, ac));
    vfloat depth = job->exact_depth ? f->depth + step_to_plane(state, f, cross3(ab, ac)) : f->depth;
    FOR_EACH_BIT (lane, job->lens.perspective ? lanes & mask_bits(is_vast) : 0) {
        const owner from = owner_of(state, f, lane);
        if (from.source->geometry->topology == CHIRAL_TRIANGLES)
            depth[lane] = depth_on_plane(from.source, from.element,
                                         (vec3){f->ray_x[lane], f->ray_y[lane], 1});
    }
    return depth;
}

static void write_places(const shader *state, const fragments *f, vint places, uint32_t lanes)
{
    const pass *job = state->area->job;
    const vfloat depth = measured_depth(state, f, lanes);
    const vfloat distance = job->depth_origin + depth * job->view_unit;
    FOR_EACH_BIT (lane, job->target.depth ? lanes : 0)
        job->target.depth[places[lane]] = distance[lane];
    if (job->target.position) {
        const vfloat h = homogeneous_h(&job->lens, depth);
        const vfloat3 offset =
            transform_linear(job->world_from_view, (vfloat3){f->ray_x * h, f->ray_y * h, depth});
        scatter3(job->target.position, places, lanes,
                 add_scaled3(splat3(job->view_origin), offset, splat(job->view_unit)));
    }
}

static void write_attributes(const shader *state, const fragments *f, vint places, uint32_t lanes)
{
    const pass *job = state->area->job;
    const chiral_target *target = &job->target;
    if (target->normal)
        scatter3(target->normal, places, lanes, transform_linear(job->world_from_view, f->normal));
    if (target->camera_normal)
        scatter3(target->camera_normal, places, lanes,
                 (vfloat3){f->normal.x, -f->normal.y, f->normal.z});
    if (target->barycentric) {
        const vfloat others = f->beta + f->gamma, scale = 1 / at_least(others, 1);
        scatter3(target->barycentric, places, lanes,
                 (vfloat3){at_least(1 - others, 0), f->beta * scale, f->gamma * scale});
    }
    if (target->albedo)
        scatter3(target->albedo, places, lanes, base_color(state, f));
    for (size_t axis = 0; target->uv && axis < 2; axis++) {
        const vfloat coordinate = interpolate(window_of(state, f), f, PLANE_UV + 3 * axis) + 0;
        FOR_EACH_BIT (lane, lanes)
            target->uv[2 * (size_t)places[lane] + axis] = coordinate[lane];
    }
}

static void write_owners(const shader *state, const fragments *f, vint places, uint32_t lanes)
{
    const pass *job = state->area->job;
    const chiral_target *target = &job->target;
    FOR_EACH_BIT (lane, target->triangle || target->instance || job->nearest_glass ? lanes : 0) {
        const owner from = owner_of(state, f, lane);
        if (job->nearest_glass)
            job->nearest_glass[places[lane]] = (int32_t)(from.source - job->draws);
        if (target->triangle)
            target->triangle[places[lane]] = (int32_t)from.element->number;
        if (target->instance)
            target->instance[places[lane]] = from.source->instance;
    }
    FOR_EACH_BIT (lane, target->material ? lanes : 0)
        target->material[places[lane]] = (int32_t)state->material->number;
}

static void write_vector(const shader *state, const fragments *f)
{
    const tile *area = state->area;
    const pass *job = area->job;
    const vint x = picture_column(area, f->pixel), y = picture_row(area, f->pixel);
    const vint places = y * (int32_t)job->width + x;
    const uint32_t lanes =
        mask_bits(int_less(int_splat(0), f->samples) & int_less(x, int_splat((int32_t)job->width)) &
                  int_less(y, int_splat((int32_t)job->height)));
    if (job->target.depth || job->target.position)
        write_places(state, f, places, lanes);
    write_attributes(state, f, places, lanes);
    write_owners(state, f, places, lanes);
}

void write_surfaces(const tile *area)
{
    const chiral_target *target = &area->job->target;
    const uint32_t wanted =
        target->albedo ? FEATURE_UV_0 | FEATURE_UV_1 | FEATURE_VERTEX_COLORS : 0;
    const uint32_t forced = (target->normal || target->camera_normal ? FEATURE_NORMALS : 0) |
                            (target->uv ? FEATURE_UV_0 : 0);
    const shader_needs needs = {wanted, forced, target->albedo ? 1U << CHIRAL_MAP_COLOR : 0};
    for (shader *state = start_shader(area, needs); state && next_batch(state);) {
        area->work->drew_something = true;
        FOR_EACH_VECTOR (f, state)
            write_vector(state, f);
    }
}

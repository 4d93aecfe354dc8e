/* Fetches the vertices of the visible triangles, one triangle in each lane, and sets up the planes
 * that their fragments interpolate. A mesh that lacks an attribute gets a stand-in here, so later
 * stages depend on the material alone. */
#include "pipeline/shader.h"
#include "pipeline/transform.h"
#include "pipeline/widen.h"

#include <math.h>

enum { RUNS_AHEAD = 4 };

/* LANES slots of one draw. */
typedef struct slot_group {
    shader *state;
    const draw *source;
    size_t place; /* In the planes. */
    const element *elements;
    vfloat3 origin, edges[2];
    vfloat side; /* -1 where the surface is turned round to show its back. */
} slot_group;

LANE_INLINE void put_plane(const slot_group *group, size_t plane, vfloat values)
{
    store(group->state->planes[plane] + group->place, values);
}

LANE_INLINE vfloat get_plane(const slot_group *group, size_t plane)
{
    return load(group->state->planes[plane] + group->place);
}

LANE_INLINE void put_corner(const slot_group *group, size_t attribute, size_t corner, vfloat3 v)
{
    put_plane(group, attribute + corner, v.x);
    put_plane(group, attribute + 3 + corner, v.y);
    put_plane(group, attribute + 6 + corner, v.z);
}

LANE_INLINE void put_vectors(const slot_group *group, size_t attribute, const vfloat3 v[3])
{
    put_corner(group, attribute, 0, v[0]);
    put_corner(group, attribute, 1, sub3(v[1], v[0]));
    put_corner(group, attribute, 2, sub3(v[2], v[0]));
}

LANE_INLINE void put_numbers(const slot_group *group, size_t attribute, const float *values,
                             size_t width, float missing)
{
    const vint fill = (vint)splat(missing);
    vquad v[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        v[i] = values ? gather_corner(values, width, group->elements, i)
                      : (vquad){{fill, fill, fill, fill}};
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++) {
        put_plane(group, attribute + 3 * i, (vfloat)v[0].word[i]);
        put_plane(group, attribute + 3 * i + 1, (vfloat)v[1].word[i] - (vfloat)v[0].word[i]);
        put_plane(group, attribute + 3 * i + 2, (vfloat)v[2].word[i] - (vfloat)v[0].word[i]);
    }
}

/* Edges are taken before the transform, where the subtraction loses least. A line's second edge is
 * made to run across it, so that it interpolates like a triangle. */
LANE_INLINE void set_up_positions(slot_group *group)
{
    const float (*m)[4] = group->source->view_from_mesh;
    const chiral_mesh *geometry = group->source->geometry;
    const vfloat3 first = gather_corner3(geometry->positions, group->elements, 0);
    group->origin = transform_point(m, first);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
        group->edges[i] = transform_direction(
            m, sub3(gather_corner3(geometry->positions, group->elements, i + 1), first));
    if (geometry->topology != CHIRAL_TRIANGLES) {
        const vfloat3 end = add3(group->origin, group->edges[0]);
        group->edges[1] = find_line_axes(&group->state->area->job->lens, group->origin, end).across;
    }
    put_corner(group, PLANE_POSITION, 0, group->origin);
    put_corner(group, PLANE_POSITION, 1, group->edges[0]);
    put_corner(group, PLANE_POSITION, 2, group->edges[1]);
}

/* Normals take the inverse transpose, which is the cofactors over the determinant. Only the
 * determinant's sign matters, so a flattened mesh works too. */
static surface_frame find_frame(const draw *source)
{
    const float (*m)[4] = source->view_from_mesh;
    double squares = 0; /* For a very small or large mesh, these are beyond a float. */
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            squares += (double)m[row][column] * m[row][column];
    surface_frame frame = {.source = source, .scale = (float)sqrt(squares / 3)};
    const float shrink = 1 / frame.scale, sign = source->mirrored ? -1 : 1;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            frame.tangents[row][column] = m[row][column] * shrink;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        const float *a = frame.tangents[(row + 1) % 3], *b = frame.tangents[(row + 2) % 3];
        frame.normals[row][0] = (a[1] * b[2] - a[2] * b[1]) * sign;
        frame.normals[row][1] = (a[2] * b[0] - a[0] * b[2]) * sign;
        frame.normals[row][2] = (a[0] * b[1] - a[1] * b[0]) * sign;
    }
    return frame;
}

/* -1 if the normals are on the side of the face that the eye is not. That is the back for a mesh
 * whose winding agrees with its normals, and still right for one whose winding does not. */
LANE_INLINE vfloat find_side(const slot_group *group, vfloat3 face, vfloat3 normal)
{
    const bool perspective = group->state->area->job->lens.perspective;
    const vfloat away = perspective ? dot3(face, group->origin) : face.z;
    const vmask turned = (is_positive(away) & is_positive(dot3(face, normal))) |
                         (is_negative(away) & is_negative(dot3(face, normal)));
    return choose(turned, splat(-1), splat(1));
}

LANE_INLINE void set_up_normals(slot_group *group, const surface_frame *frame)
{
    const draw *source = group->source;
    const float *given = source->geometry->normals;
    vfloat3 normals[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        normals[i] =
            given ? transform_linear(frame->normals, gather_corner3(given, group->elements, i))
                  : grey(splat(0));
    vfloat3 sum = add3(normals[0], add3(normals[1], normals[2]));
    const vmask unusable = mask_not(less(splat(1e-30F), dot3(sum, sum)));
    const bool turns = source->material->two_sided && (group->state->features & FEATURE_LIT);

    group->side = splat(1);
    if (turns || any(unusable)) {
        const vfloat3 face = source->geometry->topology == CHIRAL_TRIANGLES
                                 ? scale3(unit_cross3(group->edges[0], group->edges[1]),
                                          splat(source->mirrored ? -1 : 1))
                                 : (vfloat3){splat(0), splat(0), splat(-1)};
        if (turns)
            group->side = find_side(group, face, choose3(unusable, face, sum));
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            normals[i] = scale3(choose3(unusable, face, normals[i]), group->side);
    }
    put_vectors(group, PLANE_NORMAL, normals);
}

/* What shadow.c needs of a face and its normals. */
static void set_up_receivers(const slot_group *group)
{
    const vfloat3 face = unit_cross3(group->edges[0], group->edges[1]);
    vfloat3 normals[3];
    vmask is_front = first_lanes(LANES), is_back = is_front;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const vfloat3 stored = {get_plane(group, PLANE_NORMAL + i),
                                get_plane(group, PLANE_NORMAL + 3 + i),
                                get_plane(group, PLANE_NORMAL + 6 + i)};
        normals[i] = i ? add3(normals[0], stored) : stored;
        const vfloat over_length = inverse_root(dot3(normals[i], normals[i]));
        const vfloat cosine = dot3(scale3(normals[i], over_length), face);
        is_front &= less(splat(0.9999F), cosine);
        is_back &= less(cosine, splat(-0.9999F));
        put_plane(group, PLANE_OVER_NORMAL_LENGTH + i, over_length);
    }
    const vfloat shorter_2 =
        minimum(dot3(group->edges[0], group->edges[0]), dot3(group->edges[1], group->edges[1]));
    put_plane(group, PLANE_FLAT_WIDTH,
              choose(is_front | is_back, square_root(shorter_2), splat(0)));
    put_plane(group, PLANE_FACE_NORMAL, face.x);
    put_plane(group, PLANE_FACE_NORMAL + 1, face.y);
    put_plane(group, PLANE_FACE_NORMAL + 2, face.z);
}

/* For a mesh without tangents: the direction in which u grows across the face. The bitangent is
 * where v falls, since v counts from the top of an image. */
static void derive_tangents(const slot_group *group)
{
    const shader *state = group->state;
    const size_t uv = PLANE_UV + 6 * state->values->maps[CHIRAL_MAP_NORMAL].uv_set;
    const vfloat du_1 = get_plane(group, uv + 1);
    const vfloat du_2 = get_plane(group, uv + 2);
    const vfloat dv_1 = get_plane(group, uv + 4);
    const vfloat dv_2 = get_plane(group, uv + 5);
    const vfloat winding =
        choose(is_negative(du_1 * dv_2 - du_2 * dv_1), -group->side, group->side);
    const vfloat3 along_u = sub3(scale3(group->edges[0], dv_2), scale3(group->edges[1], dv_1));
    const vfloat3 tangent = scale3(normalize3(along_u), winding);
    put_vectors(group, PLANE_TANGENT, (const vfloat3[]){tangent, tangent, tangent});
    put_plane(group, PLANE_BITANGENT_SIGN, winding * (group->source->mirrored ? 1.F : -1.F));
}

/* A mirror reverses cross(normal, tangent); a back face reverses the whole frame. */
LANE_INLINE void set_up_tangents(const slot_group *group, const surface_frame *frame)
{
    const float *given = group->source->geometry->tangents;
    if (!given) {
        derive_tangents(group);
        return;
    }
    vfloat3 tangents[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const vquad tangent = gather_corner(given, 4, group->elements, i);
        tangents[i] = scale3(transform_linear(frame->tangents, first_three(tangent)), group->side);
        if (i == 0)
            put_plane(group, PLANE_BITANGENT_SIGN,
                      choose(is_negative((vfloat)tangent.word[3]), -group->side, group->side) *
                          (group->source->mirrored ? -1.F : 1.F));
    }
    put_vectors(group, PLANE_TANGENT, tangents);
}

/* Slots in a row that share a draw, LANES at most. The first element fills the idle lanes. */
typedef struct slot_run {
    element elements[LANES];
    const draw *source;
    uint32_t count;
} slot_run;

LANE_INLINE void find_run(const tile *area, uint32_t first, slot_run *out)
{
    const workspace *work = area->work;
    const uint32_t *draws = work->slot_draws.items + first,
                   *places = work->slot_elements.items + first;
    const vmask same_draw = int_equal(int_load(draws), int_splat((int32_t)*draws)) &
                            first_lanes(work->slot_draws.count - first);
    const uint32_t count = (uint32_t)__builtin_ctz(~mask_bits(same_draw));
    out->source = &area->job->draws[*draws];
    out->count = count;
    const element *all = out->source->clusters->elements;
#pragma GCC unroll 16
    for (uint32_t lane = 0; lane < LANES; lane++)
        out->elements[lane] = all[places[lane < count ? lane : 0]];
}

static void extend_window(shader *state, const slot_run *run)
{
    surface_frame *frame = &state->frame;
    const uint32_t features = state->features;
    slot_group group;
    group.state = state;
    group.source = run->source;
    group.place = state->window_end - state->window_first;
    group.elements = run->elements;
    if (frame->source != group.source)
        *frame = find_frame(group.source);

    const chiral_mesh *geometry = group.source->geometry;
    set_up_positions(&group);
    for (int set = 0; set < 2; set++)
        if (features & FEATURE_UV_0 << set)
            put_numbers(&group, PLANE_UV + 6 * set, geometry->uvs[set], 2, 0);
    if (features & FEATURE_NORMALS) {
        set_up_normals(&group, frame);
        if (features & FEATURE_TANGENTS)
            set_up_tangents(&group, frame);
        if (features & FEATURE_SHADOWS)
            set_up_receivers(&group);
    }
    if (features & FEATURE_VERTEX_COLORS)
        put_numbers(&group, PLANE_COLOR, geometry->colors, 4, 1);
    if (features & FEATURE_GLASS)
        put_plane(&group, PLANE_MESH_SCALE, splat(frame->scale));
    if (features & FEATURE_IDS)
        put_plane(&group, PLANE_ID,
                  (vfloat)(element_numbers(run->elements) + run->source->first_id));
    state->window_end += run->count;
}

/* Runs are found well before their vertices are fetched, and several batches ahead. */
void set_up_slots(shader *state, uint32_t first, uint32_t last)
{
    if (last >= state->window_first + WINDOW_SIZE)
        state->window_first = state->window_end = first;
    const uint32_t slot_count = (uint32_t)state->area->work->slot_draws.count;
    const uint32_t room = state->window_first + WINDOW_SIZE;
    const uint32_t end = slot_count < room ? slot_count : room;
    while (state->window_end <= last) {
        slot_run runs[RUNS_AHEAD];
        size_t count = 0;
        for (uint32_t next = state->window_end; next < end && count < RUNS_AHEAD; count++) {
            find_run(state->area, next, &runs[count]);
            next += runs[count].count;
        }
        for (size_t i = 0; i < count; i++)
            extend_window(state, &runs[i]);
    }
}

/* Shapes are made of flat faces and of profiles turned about the vertical. They are drawn up in
 * OpenGL's basis (x right, y up, z towards the viewer) and changed into the scene's as each vertex
 * is written. Seen from outside, u grows to the right and v downwards, so no picture is mirrored.
 */
#include "scene/shapes.h"

#include "base/error.h"
#include "base/float_mode.h"

#include <float.h>

/* A cone's normals fan out around its tip, which one band of triangles would show as facets. */
enum { CONE_BANDS = 8 };

static const vec3 RIGHT = {1, 0, 0}, UP = {0, 1, 0}, NEAR = {0, 0, 1};

typedef struct shape_builder {
    const chiral_shape *shape;
    chiral_transform mesh_from_draft;
    bool mirrored;
    float *positions, *normals, *tangents, *uvs;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} shape_builder;

/* A point of a profile: its distance from the axis, its height, and its normal in that plane. */
typedef struct profile_point {
    double radius, y, normal_out, normal_up, v;
} profile_point;

/* `along` runs from 0 to 1, downwards where the surface faces outwards. */
typedef profile_point profile_curve(const chiral_shape *shape, double along);

static void add_vertex(shape_builder *mesh, vec3 position, vec3 normal, vec3 tangent, double u,
                       double v)
{
    const size_t i = mesh->vertex_count++;
    const chiral_transform *change = &mesh->mesh_from_draft;
    vec3_to_floats(chiral_transform_direction(change, position), mesh->positions + 3 * i);
    vec3_to_floats(chiral_transform_direction(change, normal), mesh->normals + 3 * i);
    vec3_to_floats(chiral_transform_direction(change, tangent), mesh->tangents + 4 * i);
    mesh->tangents[4 * i + 3] = mesh->mirrored ? -1 : 1;
    mesh->uvs[2 * i] = (float)u;
    mesh->uvs[2 * i + 1] = (float)v;
}

/* The corners are counter-clockwise from outside. A mirror reverses cross products, and so them. */
static void add_triangle(shape_builder *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = mesh->mirrored ? c : b;
    mesh->indices[mesh->index_count++] = mesh->mirrored ? b : c;
}

/* The side that faces `normal` of a box with that size. */
static void add_face(shape_builder *mesh, vec3 size, vec3 normal, vec3 right)
{
    const vec3 up = vec3_cross(normal, right);
    const uint32_t first = mesh->vertex_count;
    for (int v = 0; v < 2; v++) {
        for (int u = 0; u < 2; u++) {
            const vec3 corner =
                vec3_add(vec3_add(vec3_scale(right, u - 0.5), vec3_scale(up, 0.5 - v)),
                         vec3_scale(normal, 0.5));
            add_vertex(mesh, (vec3){corner.x * size.x, corner.y * size.y, corner.z * size.z},
                       normal, right, u, v);
        }
    }
    add_triangle(mesh, first, first + 2, first + 3);
    add_triangle(mesh, first, first + 3, first + 1);
}

static void add_box(shape_builder *mesh)
{
    const vec3 size = {mesh->shape->width, mesh->shape->height, mesh->shape->depth};
    for (int side = 1; side >= -1; side -= 2) {
        add_face(mesh, size, vec3_scale(NEAR, side), vec3_scale(RIGHT, side));
        add_face(mesh, size, vec3_scale(RIGHT, side), vec3_scale(NEAR, -side));
        add_face(mesh, size, vec3_scale(UP, side), RIGHT);
    }
}

/* Away from the axis at a step of the turn, which starts and ends at the back. */
static vec3 outward(const shape_builder *mesh, uint32_t step)
{
    const double degrees = 360.0 * step / mesh->shape->segments;
    return (vec3){-sin_degrees(degrees), 0, -cos_degrees(degrees)};
}

/* A level disc that faces up if `facing` is 1, and down if it is -1. */
static void add_disc(shape_builder *mesh, double y, double facing)
{
    const uint32_t center = mesh->vertex_count, segments = mesh->shape->segments;
    const vec3 normal = vec3_scale(UP, facing), middle = vec3_scale(UP, y);
    add_vertex(mesh, middle, normal, RIGHT, 0.5, 0.5);
    for (uint32_t step = 0; step < segments; step++) {
        const vec3 out = outward(mesh, step);
        add_vertex(mesh, vec3_add(vec3_scale(out, mesh->shape->radius), middle), normal, RIGHT,
                   (1 + out.x) / 2, (1 + facing * out.z) / 2);
        const uint32_t here = center + 1 + step, next = center + 1 + (step + 1) % segments;
        add_triangle(mesh, center, facing > 0 ? here : next, facing > 0 ? next : here);
    }
}

static void add_ring(shape_builder *mesh, profile_point point)
{
    for (uint32_t step = 0; step <= mesh->shape->segments; step++) {
        const vec3 out = outward(mesh, step);
        add_vertex(mesh, vec3_add(vec3_scale(out, point.radius), vec3_scale(UP, point.y)),
                   vec3_add(vec3_scale(out, point.normal_out), vec3_scale(UP, point.normal_up)),
                   vec3_cross(UP, out), (double)step / mesh->shape->segments, point.v);
    }
}

static uint32_t band_count(const chiral_shape *shape)
{
    if (shape->type == CHIRAL_SHAPE_SPHERE || shape->type == CHIRAL_SHAPE_TORUS)
        return shape->segments < 6 ? 3 : shape->segments / 2;
    return shape->type == CHIRAL_SHAPE_CONE ? CONE_BANDS : 1;
}

/* Beside a ring that has shrunk to a point, one triangle of each pair would have no area. */
static void add_turned(shape_builder *mesh, profile_curve *profile)
{
    const chiral_shape *shape = mesh->shape;
    const uint32_t bands = band_count(shape), ring_size = shape->segments + 1;
    const bool pointed_bottom = shape->type == CHIRAL_SHAPE_SPHERE;
    const bool pointed_top = pointed_bottom || shape->type == CHIRAL_SHAPE_CONE;
    add_ring(mesh, profile(shape, 0));
    for (uint32_t band = 1; band <= bands; band++) {
        const uint32_t below = mesh->vertex_count, above = below - ring_size;
        add_ring(mesh, profile(shape, (double)band / bands));
        for (uint32_t step = 0; step < shape->segments; step++) {
            if (band < bands || !pointed_bottom)
                add_triangle(mesh, above + step, below + step, below + step + 1);
            if (band > 1 || !pointed_top)
                add_triangle(mesh, above + step, below + step + 1, above + step + 1);
        }
    }
}

static profile_point sphere_profile(const chiral_shape *shape, double along)
{
    const double out = sin_degrees(180 * along), up = cos_degrees(180 * along);
    return (profile_point){shape->radius * out, shape->radius * up, out, up, along};
}

static profile_point cylinder_profile(const chiral_shape *shape, double along)
{
    return (profile_point){shape->radius, shape->height * (0.5 - along), 1, 0, along};
}

static profile_point cone_profile(const chiral_shape *shape, double along)
{
    const double v = along * along;
    const vec3 normal = vec3_normalize((vec3){shape->height, shape->radius, 0});
    return (profile_point){shape->radius * v, shape->height * (0.5 - v), normal.x, normal.y, v};
}

/* From the inside of the hole, over the top and back underneath. */
static profile_point torus_profile(const chiral_shape *shape, double along)
{
    const double out = -cos_degrees(360 * along), up = sin_degrees(360 * along);
    return (profile_point){shape->radius + shape->tube_radius * out, shape->tube_radius * up, out,
                           up, along};
}

/* The two flat shapes are drafted facing up. */
static void add_surfaces(shape_builder *mesh)
{
    const chiral_shape *shape = mesh->shape;
    switch (shape->type) {
    case CHIRAL_SHAPE_RECTANGLE:
        add_face(mesh, (vec3){shape->width, 0, shape->height}, UP, RIGHT);
        break;
    case CHIRAL_SHAPE_CIRCLE:
        add_disc(mesh, 0, 1);
        break;
    case CHIRAL_SHAPE_BOX:
        add_box(mesh);
        break;
    case CHIRAL_SHAPE_SPHERE:
        add_turned(mesh, sphere_profile);
        break;
    case CHIRAL_SHAPE_CYLINDER:
        add_turned(mesh, cylinder_profile);
        add_disc(mesh, shape->height / 2, 1);
        add_disc(mesh, -shape->height / 2, -1);
        break;
    case CHIRAL_SHAPE_CONE:
        add_turned(mesh, cone_profile);
        add_disc(mesh, -shape->height / 2, -1);
        break;
    case CHIRAL_SHAPE_TORUS:
        add_turned(mesh, torus_profile);
        break;
    }
}

typedef struct shape_size {
    uint32_t vertices, triangles;
} shape_size;

static shape_size measure(const chiral_shape *shape)
{
    const uint32_t around = shape->segments, bands = band_count(shape), ring = around + 1;
    switch (shape->type) {
    case CHIRAL_SHAPE_RECTANGLE:
        return (shape_size){4, 2};
    case CHIRAL_SHAPE_CIRCLE:
        return (shape_size){ring, around};
    case CHIRAL_SHAPE_BOX:
        return (shape_size){24, 12};
    case CHIRAL_SHAPE_SPHERE:
        return (shape_size){ring * (bands + 1), 2 * around * (bands - 1)};
    case CHIRAL_SHAPE_CYLINDER:
        return (shape_size){4 * ring, 4 * around};
    case CHIRAL_SHAPE_CONE:
        return (shape_size){ring * (bands + 2), 2 * around * bands};
    default:
        return (shape_size){ring * (bands + 1), 2 * around * bands};
    }
}

uint32_t shape_triangle_count(const chiral_shape *shape)
{
    return measure(shape).triangles;
}

static bool check_shape(const chiral_scene *scene, const chiral_shape *shape, chiral_error *error)
{
    if ((unsigned)shape->type > CHIRAL_SHAPE_TORUS)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "there is no shape of type %d", (int)shape->type);
    const double lengths[] = {shape->width, shape->height, shape->depth, shape->radius,
                              shape->tube_radius};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (!(lengths[i] >= FLT_MIN && lengths[i] <= FLT_MAX / 2))
            return fail(error, CHIRAL_ERROR_ARGUMENT,
                        "a shape's lengths must be above 0 and fit single precision");
    if (shape->type == CHIRAL_SHAPE_TORUS && shape->tube_radius > shape->radius)
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "a torus's tube_radius must not exceed its radius");
    if (shape->segments < CHIRAL_MIN_SEGMENTS || shape->segments > CHIRAL_MAX_SEGMENTS)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a shape needs from %d to %d segments",
                    CHIRAL_MIN_SEGMENTS, CHIRAL_MAX_SEGMENTS);
    return scene_check_id(shape->material, scene->materials.count, "material", error);
}

static bool start_mesh(shape_builder *mesh, const chiral_shape *shape, chiral_basis basis,
                       arena *memory, chiral_error *error)
{
    /* Seen from above, a flat shape's draft faces the viewer. */
    const chiral_basis from_above = {CHIRAL_PLUS_X, CHIRAL_MINUS_Z, CHIRAL_MINUS_Y};
    const bool is_flat =
        shape->type == CHIRAL_SHAPE_RECTANGLE || shape->type == CHIRAL_SHAPE_CIRCLE;
    const chiral_basis draft = is_flat && !shape->faces_up ? from_above : chiral_basis_default();
    const shape_size size = measure(shape);
    *mesh = (shape_builder){
        .shape = shape,
        .mesh_from_draft = chiral_basis_change(draft, basis),
        .mirrored = chiral_basis_is_left_handed(basis),
        .positions = arena_allocate(memory, size.vertices, 3 * sizeof(float)),
        .normals = arena_allocate(memory, size.vertices, 3 * sizeof(float)),
        .tangents = arena_allocate(memory, size.vertices, 4 * sizeof(float)),
        .uvs = arena_allocate(memory, size.vertices, 2 * sizeof(float)),
        .indices = arena_allocate(memory, size.triangles, 3 * sizeof(uint32_t)),
    };
    return (mesh->positions && mesh->normals && mesh->tangents && mesh->uvs && mesh->indices) ||
           fail_memory(error);
}

chiral_id scene_add_shape(chiral_scene *scene, const chiral_shape *shape, chiral_basis basis,
                          chiral_error *error)
{
    shape_builder mesh;
    if (!check_shape(scene, shape, error) ||
        !start_mesh(&mesh, shape, basis, &scene->memory, error))
        return CHIRAL_NONE;
    add_surfaces(&mesh);
    const mesh_part part = {.geometry = {
                                .topology = CHIRAL_TRIANGLES,
                                .vertex_count = mesh.vertex_count,
                                .positions = mesh.positions,
                                .normals = mesh.normals,
                                .tangents = mesh.tangents,
                                .uvs = {mesh.uvs},
                                .index_count = mesh.index_count,
                                .indices = mesh.indices,
                                .material = shape->material,
                            }};
    return scene_add_parts(nullptr, scene, (scene_mesh){}, &part, 1, error);
}

chiral_id chiral_scene_add_shape(chiral_scene *scene, const chiral_shape *shape,
                                 chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    const chiral_id mesh = scene_add_shape(scene, shape, scene->basis, error);
    float_mode_leave(&callers);
    return mesh;
}

chiral_shape chiral_shape_default(chiral_shape_type type)
{
    return (chiral_shape){.type = type,
                          .width = 1,
                          .height = 1,
                          .depth = 1,
                          .radius = type == CHIRAL_SHAPE_TORUS ? 0.375 : 0.5,
                          .tube_radius = 0.125,
                          .segments = 64,
                          .material = CHIRAL_NONE};
}

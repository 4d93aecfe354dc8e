#include "bench/generate.h"

#include "bench/require.h"
#include "scene/shapes.h"
#include "support/check.h"

static constexpr double TURN = 2 * MATH_PI;

static vec3 trefoil(double t)
{
    const double reach = 1.3 + 0.55 * cos(3 * TURN * t);
    return (vec3){1.4 * reach * cos(2 * TURN * t), 0.8 * reach * sin(2 * TURN * t),
                  0.7 * sin(3 * TURN * t)};
}

vec3 surface_knot(double u, double v)
{
    const vec3 along = vec3_normalize(vec3_sub(trefoil(u + 1e-3), trefoil(u - 1e-3)));
    const vec3 side = vec3_normalize(vec3_cross(along, (vec3){0, 0, 1}));
    const double radius = 0.38 + 0.015 * sin(60 * TURN * u) * sin(6 * TURN * v);
    return vec3_add(trefoil(u),
                    vec3_add(vec3_scale(side, radius * cos(TURN * v)),
                             vec3_scale(vec3_cross(along, side), radius * sin(TURN * v))));
}

/* It stops just short of the poles, where a grid would have no normal. */
vec3 surface_globe(double u, double v)
{
    const double theta = MATH_PI * (0.001 + 0.998 * v), ring = sin(theta);
    const double radius = 1.9 + 0.15 * ring * sin(5 * TURN * u) * sin(6 * theta);
    return vec3_scale((vec3){ring * sin(TURN * u), cos(theta), ring * cos(TURN * u)}, radius);
}

vec3 surface_column(double u, double v)
{
    const double radius = 0.4 + 0.02 * cos(12 * TURN * u) + 0.25 * pow(2 * v - 1, 12);
    return (vec3){radius * sin(TURN * u), 6 * (1 - v), radius * cos(TURN * u)};
}

vec3 surface_drape(double u, double v)
{
    return (vec3){4 * u - 2, 6 - v * (2.2 + 0.8 * sin(MATH_PI * u)), 0.2 * v * sin(7 * TURN * u)};
}

typedef struct vertex_arrays {
    float *positions, *normals, *tangents, *uvs;
} vertex_arrays;

static void set_vertex(vertex_arrays arrays, size_t i, surface_function *surface, double u,
                       double v)
{
    const vec3 point = surface(u, v), along_u = vec3_sub(surface(u + 1e-5, v), point);
    const vec3 along_v = vec3_sub(surface(u, v + 1e-5), point);
    vec3_to_floats(point, arrays.positions + 3 * i);
    vec3_to_floats(vec3_normalize(vec3_cross(along_v, along_u)), arrays.normals + 3 * i);
    vec3_to_floats(vec3_normalize(along_u), arrays.tangents + 4 * i);
    arrays.tangents[4 * i + 3] = 1;
    arrays.uvs[2 * i] = (float)u;
    arrays.uvs[2 * i + 1] = (float)v;
}

chiral_id generate_surface(chiral_scene *scene, surface_function *surface, uint32_t across,
                           uint32_t down, chiral_id material)
{
    const uint32_t stride = across + 1, count = stride * (down + 1), corners = 6 * across * down;
    float *floats = require_memory(memory_allocate(count, 12 * sizeof *floats));
    uint32_t *indices = require_memory(memory_allocate(corners, sizeof *indices));
    const vertex_arrays arrays = {floats, floats + 3 * count, floats + 6 * count,
                                  floats + 10 * count};
    for (uint32_t row = 0; row <= down; row++)
        for (uint32_t column = 0; column <= across; column++)
            set_vertex(arrays, row * stride + column, surface, (double)column / across,
                       (double)row / down);
    const uint32_t cell_corners[6] = {0, stride, 1, 1, stride, stride + 1};
    for (uint32_t i = 0; i < corners; i++)
        indices[i] = i / 6 / across * stride + i / 6 % across + cell_corners[i % 6];

    const chiral_map *maps = scene->materials.items[material].values.maps;
    const bool textured = maps[CHIRAL_MAP_COLOR].image != CHIRAL_NONE;
    const chiral_mesh mesh = {
        .topology = CHIRAL_TRIANGLES,
        .vertex_count = count,
        .positions = arrays.positions,
        .normals = arrays.normals,
        .tangents = textured ? arrays.tangents : nullptr,
        .uvs = {textured ? arrays.uvs : nullptr},
        .index_count = corners,
        .indices = indices,
        .material = material,
    };
    chiral_error error;
    const chiral_id id = require_id(chiral_scene_add_mesh(scene, &mesh, &error), &error);
    free(floats);
    free(indices);
    return id;
}

chiral_id generate_box(chiral_scene *scene, vec3 size, chiral_id material)
{
    chiral_shape box = chiral_shape_default(CHIRAL_SHAPE_BOX);
    box.width = size.x;
    box.height = size.y;
    box.depth = size.z;
    box.material = material;
    chiral_error error;
    return require_id(chiral_scene_add_shape(scene, &box, &error), &error);
}

chiral_material generate_grey(void)
{
    chiral_material grey = chiral_material_default();
    grey.color = (chiral_color){0.434f, 0.434f, 0.434f};
    grey.metallic = 0;
    grey.roughness = 0.4f;
    return grey;
}

chiral_id generate_material(chiral_scene *scene, chiral_material values)
{
    chiral_error error;
    return require_id(chiral_scene_add_material(scene, &values, &error), &error);
}

/* Sixteen courses of grainy tiles with bevelled edges, some of them metal. */
static void paint_tiles(uint8_t *pixel, chiral_map_kind kind, uint32_t side, uint64_t seed)
{
    const uint32_t tile = side / 16, tint = random_bits(&seed);
    for (uint32_t i = 0; i < side * side; i++, pixel += 4) {
        const uint32_t y = i / side, x = (i + y / tile * tile / 2) % side;
        const uint32_t grain = random_bits(&seed) % 24, shade = (x / tile * 5 + y / tile * 3) % 8;
        const int tilt_x = (x % tile > tile * 7 / 8) - (x % tile < tile / 8);
        const int tilt_y = (y % tile < tile / 8) - (y % tile > tile * 7 / 8);
        const uint32_t normal[] = {116 + grain + 50 * tilt_x, 116 + grain + 50 * tilt_y, 245};
        const uint32_t finish[] = {255, 70 + 16 * shade + grain, shade == 3 ? 255 : 0};
        for (int c = 0; c < 3; c++) {
            const uint32_t color = 100 + (tint >> 8 * c) % 72 + 8 * shade + grain;
            pixel[c] = (uint8_t)(kind == CHIRAL_MAP_COLOR    ? color
                                 : kind == CHIRAL_MAP_NORMAL ? normal[c]
                                                             : finish[c]);
        }
        pixel[3] = 255;
    }
}

chiral_id generate_textured(chiral_scene *scene, uint32_t side, uint64_t seed)
{
    static const chiral_map_kind kinds[] = {CHIRAL_MAP_COLOR, CHIRAL_MAP_NORMAL,
                                            CHIRAL_MAP_ROUGHNESS};
    chiral_material material = chiral_material_default();
    material.metallic = material.roughness = 1;
    chiral_image image = {side, side, require_memory(memory_allocate(side * side, 4))};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        chiral_error error;
        paint_tiles(image.pixels, kinds[i], side, seed);
        material.maps[kinds[i]].image =
            require_id(chiral_scene_add_image(scene, &image, &error), &error);
    }
    material.maps[CHIRAL_MAP_METALLIC] = material.maps[CHIRAL_MAP_ROUGHNESS];
    chiral_image_free(&image);
    return generate_material(scene, material);
}

chiral_id generate_node(chiral_scene *scene, chiral_id mesh, vec3 position, double degrees)
{
    chiral_node node = chiral_node_default();
    node.mesh = mesh;
    node.parent_from_local = chiral_transform_from_trs(
        position, chiral_quat_from_axis((vec3){0, 1, 0}, degrees), (vec3){1, 1, 1});
    chiral_error error;
    return require_id(chiral_scene_add_node(scene, &node, &error), &error);
}

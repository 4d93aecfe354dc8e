#include "formats/write/bake.h"

#include <stdlib.h>
#include <string.h>

static constexpr uint32_t UNUSED = UINT32_MAX;

static int compare_indices(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* A small part of a large shared array must not cost a sweep of it all. */
static void sort_sources(baked_part *baked, uint32_t vertex_count)
{
    if (baked->sources.count < vertex_count / 16) {
        qsort(baked->sources.items, baked->sources.count, sizeof(uint32_t), compare_indices);
        return;
    }
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        if (baked->slots.items[vertex] != UNUSED)
            baked->sources.items[count++] = vertex;
}

static bool choose_vertices(baked_part *baked, const mesh_part *part, size_t corners)
{
    const uint32_t vertex_count = part->geometry.vertex_count;
    if (!ARRAY_RESERVE(baked->slots, vertex_count))
        return false;
    uint32_t *slots = baked->slots.items, *sources = baked->sources.items;
    while (baked->slots.count < vertex_count)
        slots[baked->slots.count++] = UNUSED;

    baked->sources.count = 0;
    for (size_t corner = 0; corner < corners; corner++) {
        const uint32_t vertex = part_vertex(part, corner);
        if (slots[vertex] == UNUSED)
            sources[baked->sources.count++] = vertex;
        slots[vertex] = 0;
    }
    sort_sources(baked, vertex_count);
    for (size_t i = 0; i < baked->sources.count; i++)
        slots[sources[i]] = (uint32_t)i;
    for (size_t corner = 0; corner < corners; corner++)
        baked->indices.items[corner] = slots[part_vertex(part, corner)];
    for (size_t i = 0; i < baked->sources.count; i++)
        slots[sources[i]] = UNUSED;
    return true;
}

static void separate_corners(baked_part *baked, const mesh_part *part, size_t corners)
{
    baked->sources.count = corners;
    for (size_t corner = 0; corner < corners; corner++) {
        baked->sources.items[corner] = part_vertex(part, corner);
        baked->indices.items[corner] = (uint32_t)corner;
    }
}

/* Takes the next of `room` for a copy of an attribute. Null stays null. */
static inline float *gather(const baked_part *baked, const float *values, size_t width,
                            float **room)
{
    if (!values)
        return nullptr;
    float *start = *room;
    for (size_t i = 0; i < baked->sources.count; i++)
        memcpy(start + width * i, values + width * baked->sources.items[i], width * sizeof *values);
    *room += width * baked->sources.count;
    return start;
}

static void move_positions(baked_part *baked, float *positions, const mesh_part *part,
                           const chiral_transform *transform)
{
    const vec3 center = mesh_choose_origin(&part->bounds);
    baked->origin = chiral_transform_point(transform, center);
    for (float *at = positions; at < positions + 3 * baked->sources.count; at += 3)
        vec3_to_floats(
            chiral_transform_direction(transform, vec3_sub(vec3_from_floats(at), center)), at);
}

vec3 baked_face_normal(const baked_part *baked, const uint32_t corners[3])
{
    vec3 at[3];
    for (int i = 0; i < 3; i++)
        at[i] = vec3_from_floats(baked->mesh.positions + 3 * (size_t)corners[i]);
    return vec3_normalize(vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0])));
}

/* Normals that are still of unit length keep their bits. Unusable ones become zero; returns
 * whether there were none. */
static bool turn_normals(const baked_part *baked, float *normals, const chiral_transform *transform)
{
    const chiral_transform cofactors = transform_cofactors(transform);
    const double sign = chiral_transform_determinant(transform) < 0 ? -1 : 1;
    bool all_usable = true;
    for (float *at = normals; at < normals + 3 * baked->sources.count; at += 3) {
        const vec3 turned = chiral_transform_direction(&cofactors, vec3_from_floats(at));
        const double length = vec3_length(turned);
        const bool is_usable = length > 0 && isfinite(length);
        all_usable = all_usable && is_usable;
        if (is_usable)
            vec3_to_floats(vec3_scale(turned, fabs(length - 1) < 1e-6 ? sign : sign / length), at);
        else
            memset(at, 0, sizeof(float[3]));
    }
    return all_usable;
}

/* As the renderer does, a zero normal gives way to its face's. Without a face, any will do. */
static void fill_normals(const baked_part *baked, float *normals)
{
    const chiral_mesh *mesh = &baked->mesh;
    for (size_t corner = 0; corner < mesh->index_count; corner++) {
        float *at = normals + 3 * (size_t)mesh->indices[corner];
        if (!floats_are_zero(at))
            continue;
        const vec3 face = mesh->topology == CHIRAL_TRIANGLES
                              ? baked_face_normal(baked, mesh->indices + corner / 3 * 3)
                              : (vec3){};
        vec3_to_floats(vec3_length(face) > 0 ? face : (vec3){0, 0, 1}, at);
    }
}

static void reverse_winding(uint32_t *indices, size_t corners)
{
    for (size_t first = 0; first < corners; first += 3) {
        const uint32_t second = indices[first + 1];
        indices[first + 1] = indices[first + 2];
        indices[first + 2] = second;
    }
}

bool bake_part(baked_part *baked, const mesh_part *part, const chiral_transform *transform,
               bake_facets facets)
{
    enum { WIDEST_VERTEX = 3 + 3 + 4 + 2 + 2 + 4 };
    const chiral_mesh *source = &part->geometry;
    const size_t corners = (size_t)part_element_count(part) * source->topology;
    const bool has_faces = source->topology == CHIRAL_TRIANGLES;
    const bool separates = facets == FACETS_WITH_NORMALS && has_faces && !source->normals;
    if (!ARRAY_RESERVE(baked->sources, corners) || !ARRAY_RESERVE(baked->indices, corners))
        return false;
    if (separates)
        separate_corners(baked, part, corners);
    else if (!choose_vertices(baked, part, corners))
        return false;
    if (!ARRAY_RESERVE(baked->values, WIDEST_VERTEX * baked->sources.count))
        return false;

    float *room = baked->values.items;
    float *positions = gather(baked, source->positions, 3, &room);
    float *normals = gather(baked, separates ? source->positions : source->normals, 3, &room);
    baked->mesh = (chiral_mesh){.topology = source->topology,
                                .vertex_count = (uint32_t)baked->sources.count,
                                .positions = positions,
                                .normals = normals,
                                .index_count = (uint32_t)corners,
                                .indices = baked->indices.items};
    baked->mesh.tangents = gather(baked, source->tangents, 4, &room);
    baked->mesh.uvs[0] = gather(baked, source->uvs[0], 2, &room);
    baked->mesh.uvs[1] = gather(baked, source->uvs[1], 2, &room);
    baked->mesh.colors = gather(baked, source->colors, 4, &room);

    move_positions(baked, positions, part, transform);
    if (has_faces && chiral_transform_determinant(transform) < 0)
        reverse_winding(baked->indices.items, corners);
    if (!normals)
        return true;
    if (separates)
        memset(normals, 0, corners * sizeof(float[3]));
    if (separates || !turn_normals(baked, normals, transform))
        fill_normals(baked, normals);
    return true;
}

void baked_release(baked_part *baked)
{
    free(baked->slots.items);
    free(baked->sources.items);
    free(baked->indices.items);
    free(baked->values.items);
}

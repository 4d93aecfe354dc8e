/* A primitive's normals, tangents, UVs, colours and morph targets. */
#include "formats/gltf/gltf.h"

#include <stdio.h>

bool gltf_check_vertex_count(json_cursor reference, const gltf_accessor *accessor,
                             const mesh_part *part)
{
    return !accessor || accessor->count == part->geometry.vertex_count ||
           json_fail(reference, "has %u elements, but the primitive has %u positions",
                     accessor->count, part->geometry.vertex_count);
}

static bool read_attribute(gltf_file *file, json_cursor reference, uint32_t widths,
                           const mesh_part *part, gltf_accessor **accessor)
{
    return gltf_read_floats(file, reference, widths, accessor) &&
           gltf_check_vertex_count(reference, *accessor, part);
}

/* One bad normal or UV is not worth a hole in the surface. */
static bool repair(gltf_file *file, json_cursor reference, gltf_accessor *accessor)
{
    const size_t total = (size_t)accessor->count * accessor->width;
    float *repaired = gltf_allocate(file, reference, total, sizeof *repaired);
    if (!repaired)
        return false;
    for (size_t i = 0; i < total; i++)
        repaired[i] = isfinite(accessor->floats[i]) ? accessor->floats[i] : 0;
    accessor->repaired = repaired;
    return json_warn(reference, "has numbers that are not finite; they are taken as 0");
}

static bool read_finite(gltf_file *file, json_cursor reference, uint32_t width,
                        const mesh_part *part, const float **values)
{
    gltf_accessor *accessor;
    if (!read_attribute(file, reference, width, part, &accessor))
        return false;
    if (!accessor)
        return true;
    if (!accessor->is_finite && !accessor->repaired && !repair(file, reference, accessor))
        return false;
    *values = accessor->is_finite ? accessor->floats : accessor->repaired;
    return true;
}

static bool read_tangents(gltf_file *file, json_cursor reference, mesh_part *part)
{
    gltf_accessor *tangents;
    if (!read_attribute(file, reference, GLTF_VEC4, part, &tangents))
        return false;
    if (tangents && !tangents->is_finite)
        return json_warn(reference, "has numbers that are not finite, so it is not used");
    part->geometry.tangents = tangents ? tangents->floats : nullptr;
    return true;
}

static bool read_colors(gltf_file *file, json_cursor reference, mesh_part *part)
{
    gltf_accessor *accessor;
    if (!read_attribute(file, reference, GLTF_VEC3 | GLTF_VEC4, part, &accessor))
        return false;
    if (accessor && !accessor->colors) {
        float *colors = gltf_allocate(file, reference, accessor->count, sizeof(float[4]));
        if (!colors || (!accessor->is_finite && !repair(file, reference, accessor)))
            return false;
        const float *stated = accessor->is_finite ? accessor->floats : accessor->repaired;
        for (size_t vertex = 0; vertex < accessor->count; vertex++)
            for (size_t i = 0; i < 4; i++)
                colors[4 * vertex + i] =
                    i < accessor->width ? (float)math_clamp(*stated++, 0, 1) : 1;
        accessor->colors = colors;
    }
    part->geometry.colors = accessor ? accessor->colors : nullptr;
    return true;
}

static bool read_uvs(gltf_file *file, json_cursor attributes, const gltf_material *material,
                     mesh_part *part)
{
    for (size_t set = 0; set < COUNT_OF(part->geometry.uvs); set++) {
        char key[32];
        snprintf(key, sizeof key, "TEXCOORD_%u", material->texcoords[set]);
        const json_cursor reference = json_member(attributes, key);
        if (!read_finite(file, reference, GLTF_VEC2, part, &part->geometry.uvs[set]) ||
            (!reference.value && material->uses_set[set] &&
             !json_warn(reference, "is missing, but the material has a texture that needs it")))
            return false;
    }
    return true;
}

static bool read_target(gltf_file *file, json_cursor object, const mesh_part *part,
                        morph_target *target)
{
    *target = (morph_target){};
    for (json_cursor member = {}; json_next_member(object, &member);)
        if ((strstr(member.key, "TEXCOORD_") == member.key || strcmp(member.key, "COLOR_0") == 0) &&
            !json_warn(member, "is ignored: only positions, normals and tangents are morphed"))
            return false;
    return json_get_object(object) &&
           read_finite(file, json_member(object, "POSITION"), GLTF_VEC3, part,
                       &target->positions) &&
           (!part->geometry.normals ||
            read_finite(file, json_member(object, "NORMAL"), GLTF_VEC3, part, &target->normals)) &&
           (!part->geometry.tangents ||
            read_finite(file, json_member(object, "TANGENT"), GLTF_VEC3, part, &target->tangents));
}

static bool read_targets(gltf_file *file, json_cursor objects, uint32_t count, mesh_part *part)
{
    if (json_array_size(objects.value) == 0)
        return true;
    morph_target *targets = gltf_allocate(file, objects, count, sizeof *targets);
    bool valid = targets != nullptr;
    for (uint32_t i = 0; valid && i < count; i++)
        valid = read_target(file, json_item(objects, i), part, &targets[i]);
    part->targets = targets;
    return valid;
}

bool gltf_read_vertices(gltf_file *file, json_cursor primitive, const gltf_material *material,
                        uint32_t target_count, mesh_part *part)
{
    const json_cursor attributes = json_member(primitive, "attributes");
    chiral_mesh *mesh = &part->geometry;
    /* Tangents mean nothing without the normals that they were made for. */
    return read_finite(file, json_member(attributes, "NORMAL"), GLTF_VEC3, part, &mesh->normals) &&
           (!mesh->normals || read_tangents(file, json_member(attributes, "TANGENT"), part)) &&
           read_uvs(file, attributes, material, part) &&
           read_colors(file, json_member(attributes, "COLOR_0"), part) &&
           read_targets(file, json_member(primitive, "targets"), target_count, part);
}

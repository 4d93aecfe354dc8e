/* The order in which a PLY file is read, and what its colours and textures become. */
#include "formats/ply/ply.h"

#include <stdlib.h>

/* Laser scanners' programs put bytes in 16-bit channels as often as not. */
static bool has_only_bytes(const float *colors, size_t count)
{
    for (size_t i = 0; colors && i < 4 * count; i++)
        if (colors[i] > UINT8_MAX)
            return false;
    return true;
}

/* The colours are those of one kind of element. */
static void decode_colors(const ply_body *body, ply_kind kind, float *colors, size_t count)
{
    const ply_header *header = body->header;
    float white = 0; /* The values tell. */
    for (size_t i = 0; i < header->elements.count && white == 0; i++) {
        const ply_element *element = &header->elements.items[i];
        if (element->kind == kind && element->color_type < PLY_FLOAT32)
            white = element->color_type == PLY_UINT16 && !has_only_bytes(colors, count) ? UINT16_MAX
                                                                                        : UINT8_MAX;
    }
    raw_mesh_decode_colors(body->set.source, colors, count, white);
}

static bool join_vertex_attributes(const ply_body *body, vertex_arrays *vertices)
{
    static const mesh_stream streams[VERTEX_ATTRIBUTE_COUNT] = {
        [VERTEX_NORMAL] = STREAM_NORMALS, [VERTEX_UV] = STREAM_UVS, [VERTEX_COLOR] = STREAM_COLORS};
    for (vertex_attribute kind = VERTEX_NORMAL; kind < VERTEX_ATTRIBUTE_COUNT; kind++) {
        void *values;
        if (!chunks_join(&body->set, streams[kind], STREAM_POSITIONS, &values))
            return false;
        vertices->values[kind] = values;
    }
    decode_colors(body, PLY_VERTICES, vertices->values[VERTEX_COLOR], vertices->count);
    return true;
}

static bool attach(const ply_body *body, raw_mesh *mesh, mesh_stream stream)
{
    const chunk_set *set = &body->set;
    const bool is_line = stream == STREAM_LINE_COLORS, is_color = stream != STREAM_CORNER_UVS;
    const mesh_stream leader = is_line ? STREAM_LINES : STREAM_TRIANGLES;
    void *values;
    if (!chunks_join(set, stream, leader, &values))
        return false;
    if (is_color)
        decode_colors(body, is_line ? PLY_EDGES : PLY_FACES, values, set->totals[leader]);
    const bool done =
        !values || raw_mesh_attach(set->source, mesh, is_line ? CHIRAL_LINES : CHIRAL_TRIANGLES,
                                   is_color ? VERTEX_COLOR : VERTEX_UV, values, nullptr);
    free(values);
    return done;
}

/* Writers fill in colours that were never set with one value. */
static bool has_varied_colors(const vertex_arrays *vertices)
{
    const float *colors = vertices->values[VERTEX_COLOR];
    for (size_t i = 4; colors && i < 4 * (size_t)vertices->count; i++)
        if (colors[i] != colors[i % 4])
            return true;
    return false;
}

static bool add_attributes(const ply_body *body, raw_mesh *mesh, bool is_textured)
{
    const size_t *totals = body->set.totals;
    if (!join_vertex_attributes(body, &mesh->vertices))
        return false;
    /* Colours beside a texture are a coarse copy of it, and would darken it. */
    const bool uses_face_colors =
        !is_textured && totals[STREAM_CORNER_COLORS] > 0 && !has_varied_colors(&mesh->vertices);
    if (is_textured || uses_face_colors)
        vertices_discard(&mesh->vertices, VERTEX_COLOR);
    if (totals[STREAM_CORNER_UVS] > 0)
        vertices_discard(&mesh->vertices, VERTEX_UV);
    return attach(body, mesh, STREAM_CORNER_UVS) &&
           (!uses_face_colors || attach(body, mesh, STREAM_CORNER_COLORS)) &&
           attach(body, mesh, STREAM_LINE_COLORS);
}

static bool add_textured_material(const reader *source, text_span name, chiral_id *id)
{
    chiral_material material = material_fallback(true);
    *id = CHIRAL_NONE;
    material.name = arena_copy_text(&source->scene->memory, name.start, name.length);
    if (!material.name)
        return reader_fail_memory(source);
    if (!reader_add_image_file(source, material.name, &material.maps[CHIRAL_MAP_COLOR].image))
        return false;
    if (material.maps[CHIRAL_MAP_COLOR].image == CHIRAL_NONE)
        return true;
    *id = chiral_scene_add_material(source->scene, &material, nullptr);
    return *id != CHIRAL_NONE || reader_fail_memory(source);
}

/* A run for each stretch of triangles with one texture. */
static bool add_runs(const ply_body *body, const chiral_id *materials, raw_mesh *mesh)
{
    void *joined;
    if (!chunks_join(&body->set, STREAM_TEXTURE_INDICES, STREAM_TRIANGLES, &joined))
        return false;
    const uint32_t *textures = joined, count = mesh->counts.of[CHIRAL_TRIANGLES];
    bool done = textures || ARRAY_PUSH(mesh->runs, (element_run){mesh->counts, 0, materials[0]});
    for (size_t i = 0; textures && done && i < count; i++) {
        const uint32_t texture = textures[3 * i];
        if (i + 1 < count && textures[3 * (i + 1)] == texture)
            continue;
        element_run run = {.material = texture < body->header->textures.count ? materials[texture]
                                                                              : CHIRAL_NONE};
        run.end.of[CHIRAL_TRIANGLES] = (uint32_t)i + 1;
        done = ARRAY_PUSH(mesh->runs, run);
    }
    free(joined);
    return done || reader_fail_memory(body->set.source);
}

static bool add_textures(const ply_body *body, raw_mesh *mesh, bool *is_textured)
{
    const reader *source = body->set.source;
    const size_t count = body->header->textures.count, *totals = body->set.totals;
    *is_textured = false;
    if (count == 0 || totals[STREAM_UVS] + totals[STREAM_CORNER_UVS] == 0)
        return true;
    chiral_id *materials = memory_allocate(count, sizeof *materials);
    bool done = materials || reader_fail_memory(source);
    for (size_t i = 0; done && i < count; i++) {
        done = add_textured_material(source, body->header->textures.items[i], &materials[i]);
        *is_textured |= materials[i] != CHIRAL_NONE;
    }
    done = done && add_runs(body, materials, mesh);
    free(materials);
    return done;
}

static bool read_body(reader *source, const ply_header *header, raw_mesh *mesh)
{
    ply_body body = {.header = header,
                     .set = {.source = source,
                             .is_text = header->encoding == PLY_ASCII,
                             .is_read_once = header->encoding != PLY_ASCII}};
    if (header->has_splats &&
        !reader_warn(source, "these are Gaussian splats; only their centres are drawn"))
        return false;
    bool done = ply_find_blocks(&body) && ply_parse_blocks(&body) && chunks_check(&body.set);
    if (header->textures.count == 0) /* Their names are all that is still needed of the file. */
        reader_release_file(source);
    bool is_textured;
    done = done && chunks_take_geometry(&body.set, mesh) &&
           add_textures(&body, mesh, &is_textured) && add_attributes(&body, mesh, is_textured);
    chunks_release(&body.set);
    free(body.blocks.items);
    return done;
}

bool ply_read(reader *source)
{
    ply_header header = {};
    raw_mesh mesh = {};
    bool done = ply_read_header(source, &header);
    if (done && header.encoding == PLY_ASCII)
        text_trim_padding(&source->file);
    done = done && read_body(source, &header, &mesh);
    ply_release_header(&header);
    reader_release_file(source);
    done = done && raw_mesh_add_to_scene(source, &mesh);
    raw_mesh_release(&mesh);
    return done;
}

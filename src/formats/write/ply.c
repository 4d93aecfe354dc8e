/* Writing binary PLY: one mesh in the world. Materials' colours go into its vertices, unless one
 * texture covers it all. */
#include "formats/write/bake.h"
#include "formats/write/writer.h"
#include "image/color.h"

enum { HEADER, VERTICES, FACES, EDGES };

typedef struct ply_writer {
    writer *out;
    bool is_far; /* Positions need doubles. */
    bool has_normals, has_uvs, has_colors;
    const char *texture;
    float byte_limits[255]; /* The linear value above which each sRGB byte gives way to the next. */
    uint64_t vertex_count, face_count, edge_count;
    baked_part baked; /* The part being written, and its material's colour. */
    chiral_color paint;
} ply_writer;

static bool choose_texture(ply_writer *ply)
{
    writer *out = ply->out;
    chiral_id image = CHIRAL_NONE;
    for (drawn_part at = {}; writer_next_part(out, &at);) {
        const size_t look = writer_look_of(out, at.node->material, at.part);
        const chiral_map *map = &writer_look(out, look)->maps[CHIRAL_MAP_COLOR];
        if (map->image == CHIRAL_NONE || (image != CHIRAL_NONE && map->image != image) ||
            map->uv_set != 0 || map_is_moved(map) || !at.part->geometry.uvs[0]) {
            writer_lose_features(out, HAS_TEXTURES);
            return true;
        }
        image = map->image;
    }
    const picture_recipe recipe = recipe_of_image(image);
    return writer_add_picture_file(out, &recipe, &ply->texture);
}

static uint8_t srgb_byte(const ply_writer *ply, float linear)
{
    unsigned byte = 0;
    for (unsigned step = 128; step > 0; step /= 2)
        byte += linear > ply->byte_limits[byte + step - 1] ? step : 0;
    return (uint8_t)byte;
}

static void put_vertex(output *file, const void *context, size_t vertex)
{
    static const float zeros[3] = {}, white[3] = {1, 1, 1};
    const ply_writer *ply = context;
    const baked_part *baked = &ply->baked;
    const chiral_mesh *mesh = &baked->mesh;
    const vec3 position = baked_position(baked, vertex);
    float narrow[3];
    vec3_to_floats(position, narrow);
    if (ply->is_far)
        put_bytes(file, &position, sizeof position);
    else
        put_bytes(file, narrow, sizeof narrow);
    if (ply->has_normals)
        put_bytes(file, mesh->normals ? mesh->normals + 3 * vertex : zeros, sizeof zeros);
    if (ply->has_uvs) {
        const float *uv = mesh->uvs[0] ? mesh->uvs[0] + 2 * vertex : zeros;
        put_bytes(file, (float[]){uv[0], 1 - uv[1]}, sizeof(float[2]));
    }
    if (ply->has_colors) {
        const float *tint = mesh->colors ? mesh->colors + 4 * vertex : white;
        const uint8_t bytes[3] = {srgb_byte(ply, ply->paint.r * tint[0]),
                                  srgb_byte(ply, ply->paint.g * tint[1]),
                                  srgb_byte(ply, ply->paint.b * tint[2])};
        put_bytes(file, bytes, sizeof bytes);
    }
}

static void put_element(output *file, const void *context, size_t element)
{
    const ply_writer *ply = context;
    const chiral_mesh *mesh = &ply->baked.mesh;
    if (mesh->topology == CHIRAL_TRIANGLES)
        put_bytes(file, "\3", 1);
    for (size_t i = 0; i < mesh->topology; i++) {
        const uint32_t index =
            (uint32_t)ply->vertex_count + mesh->indices[element * mesh->topology + i];
        put_bytes(file, &index, sizeof index);
    }
}

static void put_part(ply_writer *ply)
{
    writer *out = ply->out;
    const chiral_mesh *mesh = &ply->baked.mesh;
    const bool has_faces = mesh->topology == CHIRAL_TRIANGLES;
    put_items(&out->sections[VERTICES], out->pool, mesh->vertex_count, put_vertex, ply);
    if (mesh->topology != CHIRAL_POINTS)
        put_items(&out->sections[has_faces ? FACES : EDGES], out->pool,
                  mesh->index_count / mesh->topology, put_element, ply);
    ply->vertex_count += mesh->vertex_count;
    ply->face_count += has_faces ? mesh->index_count / 3 : 0;
    ply->edge_count += mesh->topology == CHIRAL_LINES ? mesh->index_count / 2 : 0;
}

static void put_properties(output *file, const char *type, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_format(file, "property %s %s\n", type, names[i]);
}

static void put_header(const ply_writer *ply)
{
    output *file = &ply->out->sections[HEADER];
    put_text(file, "ply\nformat binary_little_endian 1.0\ncomment Written by chiral\n");
    if (ply->texture)
        put_format(file, "comment TextureFile %s\n", ply->texture);
    put_format(file, "element vertex %zu\n", (size_t)ply->vertex_count);
    put_properties(file, ply->is_far ? "double" : "float", (const char *[]){"x", "y", "z"}, 3);
    put_properties(file, "float", (const char *[]){"nx", "ny", "nz"}, ply->has_normals ? 3 : 0);
    put_properties(file, "float", (const char *[]){"s", "t"}, ply->has_uvs ? 2 : 0);
    put_properties(file, "uchar", (const char *[]){"red", "green", "blue"},
                   ply->has_colors ? 3 : 0);
    if (ply->face_count > 0)
        put_format(file, "element face %zu\nproperty list uchar int vertex_indices\n",
                   (size_t)ply->face_count);
    if (ply->edge_count > 0)
        put_format(file, "element edge %zu\nproperty int vertex1\nproperty int vertex2\n",
                   (size_t)ply->edge_count);
    put_text(file, "end_header\n");
}

static bool put_parts(ply_writer *ply)
{
    writer *out = ply->out;
    const bool is_cloud = !(out->features & (HAS_TRIANGLES | HAS_LINES));
    bool done = true;
    for (drawn_part at = {}; done && writer_next_part(out, &at);) {
        if (at.part->geometry.topology == CHIRAL_POINTS && !is_cloud) {
            writer_lose(out, "points beside triangles or lines");
            continue;
        }
        const size_t look = writer_look_of(out, at.node->material, at.part);
        done = bake_part(&ply->baked, at.part, at.placed->world_from_mesh,
                         ply->has_normals ? FACETS_WITH_NORMALS : FACETS_AS_GIVEN);
        ply->paint = writer_look(out, look)->color;
        if (done)
            put_part(ply);
    }
    baked_release(&ply->baked);
    return done || fail_memory(out->error);
}

bool ply_write(writer *out)
{
    ply_writer ply = {.out = out,
                      .is_far = vec3_length(mesh_choose_origin(&out->bounds)) > 0,
                      /* Without normals, readers would smooth flat triangles. */
                      .has_normals = out->features & (HAS_NORMALS | HAS_TRIANGLES),
                      .has_uvs = out->features & HAS_UVS};
    if ((out->features & HAS_TEXTURES) && !choose_texture(&ply))
        return false;
    ply.has_colors = !ply.texture && (out->features & (HAS_COLORS | HAS_MATERIALS));
    if (ply.texture && (out->features & HAS_COLORS))
        writer_lose(out, "vertex colours beside a texture");
    for (size_t byte = 0; byte < COUNT_OF(ply.byte_limits); byte++)
        ply.byte_limits[byte] = (float)linear_from_srgb(((double)byte + 0.5) / 255);

    if (!put_parts(&ply))
        return false;
    put_header(&ply);
    return ply.vertex_count <= INT32_MAX ||
           fail(out->error, CHIRAL_ERROR_INPUT, "%s has more vertices than PLY can count",
                scene_label(out->scene));
}

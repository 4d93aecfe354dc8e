/* Recognising an OBJ file, and the order in which it is read. */
#include "formats/obj/obj.h"

#include <stdlib.h>

bool obj_recognise(const reader *source)
{
    const char *at = text_first_statement(&source->file);
    return text_is_one_of(at, "v vn vt f o g s mtllib usemtl ") && *text_word_end(at) != '\0';
}

static bool attach_indexed(const chunk_set *set, raw_mesh *mesh, vertex_attribute attribute,
                           mesh_stream list, mesh_stream corner_indices)
{
    if (set->totals[list] == 0 || set->totals[corner_indices] == 0)
        return true;
    void *values = nullptr, *indices = nullptr;
    const bool done =
        chunks_join(set, list, list, &values) &&
        chunks_join(set, corner_indices, STREAM_TRIANGLES, &indices) &&
        raw_mesh_attach(set->source, mesh, CHIRAL_TRIANGLES, attribute, values, indices);
    free(values);
    free(indices);
    return done;
}

static bool add_attributes(const chunk_set *set, raw_mesh *mesh)
{
    void *colors, *normals;
    const size_t painted = set->totals[STREAM_POLYPAINT];
    const bool is_painted = painted == mesh->vertices.count && set->totals[STREAM_COLORS] == 0;
    if (painted > 0 && painted != mesh->vertices.count &&
        !reader_warn(set->source, "#MRGB lines give %zu colours for %u vertices, and are ignored",
                     painted, mesh->vertices.count))
        return false;
    if (!(is_painted ? chunks_join(set, STREAM_POLYPAINT, STREAM_POLYPAINT, &colors)
                     : chunks_join(set, STREAM_COLORS, STREAM_POSITIONS, &colors)))
        return false;
    mesh->vertices.values[VERTEX_COLOR] = colors;
    raw_mesh_decode_colors(set->source, colors, mesh->vertices.count, is_painted ? 255 : 0);

    /* Point clouds list a normal for each vertex, with nothing to tie them but their order. */
    if (mesh->counts.of[CHIRAL_TRIANGLES] == 0 &&
        set->totals[STREAM_NORMALS] == mesh->vertices.count) {
        const bool joined = chunks_join(set, STREAM_NORMALS, STREAM_NORMALS, &normals);
        mesh->vertices.values[VERTEX_NORMAL] = normals;
        return joined;
    }
    return attach_indexed(set, mesh, VERTEX_UV, STREAM_UVS, STREAM_UV_INDICES) &&
           attach_indexed(set, mesh, VERTEX_NORMAL, STREAM_NORMALS, STREAM_NORMAL_INDICES);
}

bool obj_read(reader *source)
{
    chunk_set set = {.source = source, .is_text = true};
    raw_mesh mesh = {};
    void *marks = nullptr;
    text_trim_padding(&source->file);
    bool done = obj_parse_geometry(&set) && chunks_check(&set) &&
                chunks_take_geometry(&set, &mesh) && add_attributes(&set, &mesh) &&
                chunks_join(&set, STREAM_MARKS, STREAM_MARKS, &marks) &&
                obj_follow_marks(source, marks, set.totals[STREAM_MARKS], &mesh);
    free(marks);
    chunks_release(&set);
    reader_release_file(source);
    done = done && raw_mesh_add_to_scene(source, &mesh);
    raw_mesh_release(&mesh);
    return done;
}

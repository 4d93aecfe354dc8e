/* Writing binary STL: triangles in the world, in single precision. */
#include "formats/write/bake.h"
#include "formats/write/writer.h"

enum { TITLE_SIZE = 80, RECORD_SIZE = 50 };

static void put_triangle(output *file, const void *context, size_t index)
{
    const baked_part *baked = context;
    const uint32_t *corners = baked->mesh.indices + 3 * index;
    struct {
        float normal[3], corners[3][3];
        uint16_t attributes;
    } record = {};
    vec3_to_floats(baked_face_normal(baked, corners), record.normal);
    for (int i = 0; i < 3; i++)
        vec3_to_floats(baked_position(baked, corners[i]), record.corners[i]);
    put_bytes(file, &record, RECORD_SIZE);
}

/* The farthest that single precision moves a vertex. */
static double worst_rounding(const baked_part *baked)
{
    double worst = 0;
    for (size_t vertex = 0; vertex < baked->mesh.vertex_count; vertex++) {
        const vec3 position = baked_position(baked, vertex);
        float narrow[3];
        vec3_to_floats(position, narrow);
        const vec3 moved = vec3_sub(position, vec3_from_floats(narrow));
        worst = math_max(vec3_dot(moved, moved), worst);
    }
    return sqrt(worst);
}

static bool count_triangles(const writer *out, uint32_t *count)
{
    uint64_t total = 0;
    for (drawn_part at = {}; writer_next_part(out, &at);)
        total += at.part->geometry.topology == CHIRAL_TRIANGLES ? part_element_count(at.part) : 0;
    *count = (uint32_t)total;
    if (total == 0)
        return fail(out->error, CHIRAL_ERROR_INPUT,
                    "%s has no triangles, and STL holds nothing else; write PLY or GLB",
                    scene_label(out->scene));
    return total <= UINT32_MAX ||
           fail(out->error, CHIRAL_ERROR_INPUT, "%s has more triangles than STL can count",
                scene_label(out->scene));
}

bool stl_write(writer *out)
{
    output *file = &out->sections[0];
    uint32_t count;
    if (!count_triangles(out, &count))
        return false;
    if (!ARRAY_RESERVE(file->bytes, TITLE_SIZE + sizeof count + (size_t)count * RECORD_SIZE))
        return fail_memory(out->error);
    put_format(file, "%-*s", TITLE_SIZE, "Binary STL written by chiral");
    put_bytes(file, &count, sizeof count);

    baked_part baked = {};
    bool done = true;
    double worst = 0;
    for (drawn_part at = {}; done && writer_next_part(out, &at);) {
        if (at.part->geometry.topology != CHIRAL_TRIANGLES)
            continue;
        mesh_part bare = *at.part;
        bare.geometry.normals = nullptr;
        if ((done = bake_part(&baked, &bare, at.placed->world_from_mesh, FACETS_AS_GIVEN))) {
            put_items(file, out->pool, baked.mesh.index_count / 3, put_triangle, &baked);
            worst = math_max(worst_rounding(&baked), worst);
        }
    }
    baked_release(&baked);
    if (worst > 1e-4 * vec3_length(bounds_half_size(&out->bounds)))
        writer_lose(out, "detail this far from the origin (bring it nearer with --shift)");
    return done || fail_memory(out->error);
}

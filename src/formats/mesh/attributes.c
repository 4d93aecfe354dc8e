/* Bringing a file's colours, UVs and normals into vertex arrays. */
#include "formats/mesh/raw_mesh.h"
#include "image/color.h"

#include <stdlib.h>
#include <string.h>

enum { VARIANTS_SEARCHED = 16, COLOR_BLOCK = 1 << 13, WIDEST_ATTRIBUTE = 4 };

/* A copy of a vertex with another value. */
typedef struct vertex_variant {
    float value[WIDEST_ATTRIBUTE];
    uint32_t earlier; /* The previous variant of the same vertex, or NO_INDEX. */
} vertex_variant;

static constexpr uint32_t UNCLAIMED = NO_INDEX - 1;

typedef struct attacher {
    vertex_arrays *vertices;
    vertex_attribute attribute;
    size_t width;
    uint32_t *latest;  /* Each vertex's last variant; NO_INDEX for none, UNCLAIMED if valueless. */
    uint32_t *matched; /* For each vertex, an index that is known to give its own value. */
    ARRAY(vertex_variant) variants;
    ARRAY(uint32_t) sources;
} attacher;

static bool same_values(const float *a, const float *b, size_t width)
{
    for (size_t i = 0; i < width; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static bool attach_corner(attacher *job, uint32_t *corner, vertex_variant *wanted)
{
    float *own = vertex_value(job->vertices, job->attribute, *corner);
    uint32_t *latest = &job->latest[*corner];
    if (*latest == UNCLAIMED) {
        *latest = NO_INDEX;
        for (size_t i = 0; i < job->width; i++)
            own[i] = wanted->value[i];
    }
    if (same_values(own, wanted->value, job->width))
        return true;

    uint32_t variant = *latest;
    for (int i = 0; i < VARIANTS_SEARCHED && variant < job->variants.count; i++) {
        if (same_values(job->variants.items[variant].value, wanted->value, job->width)) {
            *corner = job->vertices->count + variant;
            return true;
        }
        variant = job->variants.items[variant].earlier;
    }
    wanted->earlier = *latest;
    *latest = (uint32_t)job->variants.count;
    if (!ARRAY_PUSH(job->variants, *wanted) || !ARRAY_PUSH(job->sources, *corner))
        return false;
    *corner = job->vertices->count + *latest;
    return true;
}

/* What stands for no value: white, a zero normal for normals_complete to replace, or UV 0, 0. */
static float absent_value(vertex_attribute attribute)
{
    return attribute == VERTEX_COLOR ? 1 : 0;
}

static bool begin_attaching(attacher *job)
{
    const size_t count = job->vertices->count;
    float **values = &job->vertices->values[job->attribute];
    const bool is_new = !*values;
    if (is_new)
        *values = memory_allocate(count, job->width * sizeof(float));
    job->latest = memory_allocate(count, sizeof *job->latest);
    job->matched = memory_allocate(count, sizeof *job->matched);
    if (!*values || !job->latest || !job->matched)
        return false;
    memset(job->matched, 0xff, count * sizeof *job->matched);
    for (size_t i = 0; i < count; i++)
        job->latest[i] = is_new ? UNCLAIMED : NO_INDEX;
    for (size_t i = 0; is_new && i < count * job->width; i++)
        (*values)[i] = absent_value(job->attribute);
    return true;
}

bool raw_mesh_attach(const reader *source, raw_mesh *mesh, chiral_topology topology,
                     vertex_attribute attribute, const float *values, const uint32_t *indices)
{
    attacher job = {
        .vertices = &mesh->vertices, .attribute = attribute, .width = attribute_width(attribute)};
    uint32_t *corners = mesh->corners[topology];
    bool done = begin_attaching(&job);
    for (size_t i = 0; done && i < (size_t)mesh->counts.of[topology] * topology; i++) {
        const size_t index = indices ? indices[i] : i;
        const uint32_t vertex = corners[i];
        if (vertex == NO_INDEX || (index != NO_INDEX && job.matched[vertex] == index))
            continue;
        vertex_variant wanted = {};
        for (size_t k = 0; k < job.width; k++) {
            const float value = index == NO_INDEX ? NAN : values[index * job.width + k];
            wanted.value[k] = isfinite(value) ? value : absent_value(attribute);
        }
        done = attach_corner(&job, &corners[i], &wanted);
        if (corners[i] == vertex)
            job.matched[vertex] = (uint32_t)index;
    }
    const size_t first_copy = mesh->vertices.count;
    done = done && vertices_append_copies(&mesh->vertices, job.sources.items, job.sources.count,
                                          source->pool);
    for (size_t i = 0; done && i < job.variants.count; i++)
        memcpy(vertex_value(&mesh->vertices, attribute, first_copy + i),
               job.variants.items[i].value, job.width * sizeof(float));
    free(job.latest);
    free(job.matched);
    free(job.variants.items);
    free(job.sources.items);
    return done || reader_fail_memory(source);
}

typedef struct color_job {
    float *colors;
    float levels_per_unit;
    float of_level[256];
} color_job;

static float decode_channel(const color_job *job, float channel)
{
    const double level = isnan(channel) ? 255 : math_clamp(channel * job->levels_per_unit, 0, 255);
    const size_t nearest = (size_t)(level + 0.5);
    /* Nearly all colours began as bytes, however they are written now. */
    return fabs(level - (double)nearest) < 0.02 ? job->of_level[nearest]
                                                : (float)linear_from_srgb(level / 255);
}

static void decode_colors(void *context, size_t begin, size_t end)
{
    const color_job *job = context;
    for (float *color = job->colors + 4 * begin; color < job->colors + 4 * end; color += 4) {
        for (int i = 0; i < 3; i++)
            color[i] = decode_channel(job, color[i]);
        color[3] = 1;
    }
}

void raw_mesh_decode_colors(const reader *source, float *colors, size_t count, float white)
{
    if (!colors)
        return;
    for (size_t i = 0; white == 0 && i < 4 * count; i++)
        if (colors[i] >= 2 && i % 4 != 3)
            white = 255;
    color_job job = {.levels_per_unit = white == 0 ? 255 : 255 / white};
    job.colors = colors;
    srgb_fill_table(job.of_level);
    pool_run_ranges(source->pool, count, COLOR_BLOCK, decode_colors, &job);
}

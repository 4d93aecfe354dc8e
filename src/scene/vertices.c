#include "scene/vertices.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 14 };

void vertices_gather(const vertex_arrays *vertices, vertex_attribute attribute,
                     const uint32_t *sources, size_t count, float *destination)
{
    const size_t width = attribute_width(attribute);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < width; k++)
            *destination++ = vertices->values[attribute][sources[i] * width + k];
}

typedef struct copy_job {
    const vertex_arrays *vertices;
    vertex_attribute attribute;
    const uint32_t *sources;
    float *grown;
} copy_job;

static void fill_grown(void *context, size_t begin, size_t end)
{
    const copy_job *job = context;
    const size_t width = attribute_width(job->attribute), kept = job->vertices->count;
    const size_t middle = end < kept ? end : begin > kept ? begin : kept;
    if (begin < middle)
        memcpy(job->grown + begin * width, vertex_value(job->vertices, job->attribute, begin),
               (middle - begin) * width * sizeof(float));
    if (middle < end)
        vertices_gather(job->vertices, job->attribute, job->sources + (middle - kept), end - middle,
                        job->grown + middle * width);
}

bool vertices_append_copies(vertex_arrays *vertices, const uint32_t *sources, size_t count,
                            thread_pool *pool)
{
    if (count >= NO_INDEX - vertices->count)
        return false;
    for (vertex_attribute kind = 0; kind < VERTEX_ATTRIBUTE_COUNT && count > 0; kind++) {
        if (!vertices->values[kind])
            continue;
        const size_t width = attribute_width(kind);
        float *grown = memory_allocate_on(pool, vertices->count + count, width * sizeof *grown);
        if (!grown)
            return false;
        pool_run_ranges(pool, vertices->count + count, BLOCK, fill_grown,
                        &(copy_job){vertices, kind, sources, grown});
        free(vertices->values[kind]);
        vertices->values[kind] = grown;
    }
    vertices->count += (uint32_t)count;
    return true;
}

void vertices_discard(vertex_arrays *vertices, vertex_attribute attribute)
{
    free(vertices->values[attribute]);
    vertices->values[attribute] = nullptr;
}

void vertices_release(vertex_arrays *vertices)
{
    for (vertex_attribute kind = 0; kind < VERTEX_ATTRIBUTE_COUNT; kind++)
        vertices_discard(vertices, kind);
    vertices->count = 0;
}

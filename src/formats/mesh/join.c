/* Joining what the chunks gave into whole arrays. */
#include "formats/geometry_checks.h"
#include "formats/mesh/streams.h"

#include <stdlib.h>

enum { ORIGIN_SAMPLES = 64 };

/* Each thread's items lie end to end, but for where a block was full. */
static void discard_items(const chunk_set *set, const wave *chunks, mesh_stream stream)
{
    byte_span spent[POOL_MAX_THREADS] = {};
    for (size_t i = chunks->begin; i < chunks->end; i++) {
        const file_chunk *chunk = &set->chunks.items[i];
        byte_span *own = &spent[chunk->thread];
        if (chunk->count[stream] == 0)
            continue;
        if (!own->bytes || (const char *)own->bytes + own->size != chunk->items[stream]) {
            memory_discard(own->bytes, own->size);
            *own = (byte_span){chunk->items[stream], 0};
        }
        own->size += chunk->count[stream] * stream_item_size(stream);
    }
}

typedef struct join_job {
    const chunk_set *set;
    mesh_stream stream, leader;
    void *joined;
    vec3 origin;
} join_job;

/* Makes what counts from the start of the chunk count from the start of the file. */
static void rebase(const join_job *job, const file_chunk *chunk, void *items)
{
    const size_t count = chunk->count[job->stream];
    const element_counts before = elements_in(chunk->before);
    if (job->stream == STREAM_POLYGONS) {
        for (polygon_fan *fan = items, *end = fan + count; fan < end; fan++)
            fan->first += before.of[CHIRAL_TRIANGLES];
    } else if (job->stream == STREAM_MARKS) {
        for (chunk_mark *mark = items, *end = mark + count; mark < end; mark++)
            for (int topology = CHIRAL_POINTS; topology <= CHIRAL_TRIANGLES; topology++)
                mark->before.of[topology] += before.of[topology];
    } else if (job->stream == STREAM_TRIANGLES && job->set->has_local_indices) {
        const uint32_t base = (uint32_t)chunk->before[STREAM_POSITIONS];
        for (uint32_t *index = items, *end = index + count; index < end; index++)
            *index += *index == NO_INDEX ? 0 : base;
    }
}

static void join_chunk(void *context, size_t index, uint32_t)
{
    const join_job *job = context;
    const file_chunk *chunk = &job->set->chunks.items[index];
    const size_t size = stream_item_size(job->stream), count = chunk->count[job->stream];
    uint8_t *destination = (uint8_t *)job->joined + chunk->before[job->leader] * size;
    if (count > 0)
        memcpy(destination, chunk->items[job->stream], count * size);
    memset(destination + count * size, 0xff, (chunk->count[job->leader] - count) * size);
    rebase(job, chunk, destination);
}

static void move_stream(const chunk_set *set, pool_task *move_chunk, join_job job)
{
    for (wave chunks = {move_chunk, &job, 0, 0}; run_next_wave(set, &chunks);)
        discard_items(set, &chunks, job.stream);
    release_stream(set, job.stream);
}

/* Touching the pages of a block that is filled in waves would take its memory too early. */
static void *allocate_joined(const chunk_set *set, size_t count, size_t size)
{
    return set->chunks.count > WAVE_CHUNKS ? memory_allocate(count, size)
                                           : memory_allocate_on(set->source->pool, count, size);
}

bool chunks_join(const chunk_set *set, mesh_stream stream, mesh_stream leader, void **items)
{
    *items = nullptr;
    if (set->totals[stream] == 0)
        return true;
    *items = allocate_joined(set, set->totals[leader], stream_item_size(stream));
    if (!*items)
        return reader_fail_memory(set->source);
    move_stream(set, join_chunk,
                (join_job){.set = set, .stream = stream, .leader = leader, .joined = *items});
    return true;
}

static int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The middle of the model if it is far from zero for its size, else zero. Medians and quartiles of
 * a sample are not misled by stray vertices. `largest` gets the size of its largest coordinate. */
static vec3 choose_origin(const chunk_set *set, double *largest)
{
    double samples[3][ORIGIN_SAMPLES];
    size_t count = 0;
    const size_t total = set->totals[STREAM_POSITIONS];
    const file_chunk *chunk = set->chunks.items;
    for (size_t i = 0; i < total; i += total / ORIGIN_SAMPLES + 1) {
        while (i >= chunk->before[STREAM_POSITIONS] + chunk->count[STREAM_POSITIONS])
            chunk++;
        const vec3 *positions = chunk->items[STREAM_POSITIONS];
        const vec3 sample = positions[i - chunk->before[STREAM_POSITIONS]];
        samples[0][count] = sample.x;
        samples[1][count] = sample.y;
        samples[2][count] = sample.z;
        count += vec3_is_finite(sample);
    }
    double middle[3] = {}, distance = 0, spread = 0;
    for (int axis = 0; axis < 3 && count > 0; axis++) {
        qsort(samples[axis], count, sizeof(double), compare_doubles);
        middle[axis] = samples[axis][count / 2] + 0.0;
        *largest = math_max(*largest, math_max(-samples[axis][0], samples[axis][count - 1]));
        distance = math_max(distance, fabs(middle[axis]));
        spread = math_max(spread, samples[axis][3 * count / 4] - samples[axis][count / 4]);
    }
    return distance > 32 * spread ? (vec3){middle[0], middle[1], middle[2]} : (vec3){};
}

static void narrow_chunk(void *context, size_t index, uint32_t)
{
    const join_job *job = context;
    const file_chunk *chunk = &job->set->chunks.items[index];
    const size_t count = chunk->count[STREAM_POSITIONS];
    const vec3 *positions = chunk->items[STREAM_POSITIONS];
    float *narrow = (float *)job->joined + 3 * chunk->before[STREAM_POSITIONS];
    for (size_t i = 0; i < count; i++) {
        const vec3 local = vec3_sub(positions[i], job->origin);
        /* Adding zero turns -0 into 0, so that equal positions have equal bits. */
        *narrow++ = (float)local.x + 0.0F;
        *narrow++ = (float)local.y + 0.0F;
        *narrow++ = (float)local.z + 0.0F;
    }
}

static bool join_positions(const chunk_set *set, raw_mesh *mesh)
{
    double largest = 0;
    mesh->origin = choose_origin(set, &largest);
    if (!geometry_check_magnitude(set->source, largest))
        return false;
    mesh->vertices.count = (uint32_t)set->totals[STREAM_POSITIONS];
    float *positions = allocate_joined(set, mesh->vertices.count, 3 * sizeof *positions);
    mesh->vertices.values[VERTEX_POSITION] = positions;
    if (!positions)
        return reader_fail_memory(set->source);
    move_stream(
        set, narrow_chunk,
        (join_job){
            .set = set, .stream = STREAM_POSITIONS, .joined = positions, .origin = mesh->origin});
    return true;
}

bool chunks_take_geometry(const chunk_set *set, raw_mesh *mesh)
{
    mesh->counts = elements_in(set->totals);
    if (!join_positions(set, mesh))
        return false;
    void *items;
    for (int topology = CHIRAL_POINTS; topology <= CHIRAL_TRIANGLES; topology++) {
        const mesh_stream stream = STREAM_POINTS + (topology - CHIRAL_POINTS);
        if (!chunks_join(set, stream, stream, &items))
            return false;
        mesh->corners[topology] = items;
    }
    const bool joined = chunks_join(set, STREAM_POLYGONS, STREAM_POLYGONS, &items);
    mesh->polygons = items;
    mesh->polygon_count = set->totals[STREAM_POLYGONS];
    return joined;
}

#include "formats/mesh/chunks.h"

#include "formats/geometry_checks.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ORIGIN_SAMPLES = 64,
    FIRST_CAPACITY = 1 << 10,
    LARGE_BLOCK = (4 << 20) - MEMORY_SLACK,
    WARNING_KINDS = 16,
    WAVE_CHUNKS = 1 << 10
};

/* Only the chunk in hand moves to the new block. */
bool chunk_grow(chunk_writer *out, mesh_stream stream, size_t more)
{
    struct stream_store *store = &out->streams[stream];
    const size_t size = stream_item_size(stream), present = chunk_count(out, stream);
    size_t capacity = store->capacity == 0 ? FIRST_CAPACITY : 16 * store->capacity;
    capacity = capacity < LARGE_BLOCK / size ? capacity : LARGE_BLOCK / size;
    capacity = capacity > 2 * (present + more) ? capacity : 2 * (present + more);
    uint8_t *block = memory_allocate(capacity, size);
    if (!block || !arena_adopt(&store->blocks, block)) {
        out->out_of_memory = true;
        return false;
    }
    if (present > 0)
        memcpy(block, store->items + store->first * size, present * size);
    *store = (struct stream_store){block, present, capacity, 0, store->blocks};
    return true;
}

static void release_stream(const chunk_set *set, mesh_stream stream)
{
    for (uint32_t thread = 0; set->writers && thread < pool_threads(set->source->pool); thread++) {
        struct stream_store *store = &set->writers[thread].streams[stream];
        arena_release(&store->blocks);
        *store = (struct stream_store){0};
    }
}

__attribute__((format(printf, 4, 0))) static bool
add_note(chunk_writer *out, const char *at, bool is_error, const char *format, va_list arguments)
{
    const struct stream_store *store = &out->streams[STREAM_NOTES];
    for (size_t i = store->first; i < store->count && !is_error; i++)
        if (((const chunk_note *)store->items)[i].format == format)
            return true;
    chunk_note note = {.at = at, .format = format, .is_error = is_error};
    vsnprintf(note.message, sizeof note.message, format, arguments);
    return chunk_push(out, STREAM_NOTES, &note);
}

void chunk_set_error(chunk_writer *out, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(out, at, true, format, arguments);
    va_end(arguments);
}

bool chunk_warn(chunk_writer *out, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool added = add_note(out, at, false, format, arguments);
    va_end(arguments);
    return added;
}

bool chunk_end_odd_face(chunk_writer *out, const char *at, size_t corner_count)
{
    const size_t corners = chunk_count(out, STREAM_TRIANGLES);
    if (corner_count < 3)
        return chunk_pad(out, STREAM_TRIANGLES, corners + 3 - corner_count) &&
               chunk_warn(out, at, "a face has fewer than three corners; such faces are dropped");
    const uint32_t triangles = (uint32_t)corner_count - 2;
    return chunk_push(out, STREAM_POLYGONS,
                      &(polygon_fan){(uint32_t)(corners / 3) - triangles, triangles});
}

bool chunks_add(chunk_set *set, const char *begin, const char *end)
{
    return ARRAY_PUSH(set->chunks, (file_chunk){.begin = begin, .end = end}) ||
           reader_fail_memory(set->source);
}

bool chunks_cut_text(chunk_set *set, const char *(*next_cut)(const char *at, const char *end))
{
    const char *end = text_end(&set->source->file);
    for (const char *at = text_start(&set->source->file), *cut; at < end; at = cut) {
        cut = end - at > TEXT_CHUNK_BYTES ? next_cut(at + TEXT_CHUNK_BYTES, end) : end;
        if (!chunks_add(set, at, cut))
            return false;
    }
    return true;
}

/* A very large file is worked through in waves of chunks, so that what one wave has used up can go
 * before the next adds to the memory. */
typedef struct wave {
    pool_task *task;
    void *context;
    size_t begin, end;
} wave;

static void run_in_wave(void *context, size_t index, uint32_t thread)
{
    const wave *chunks = context;
    chunks->task(chunks->context, chunks->begin + index, thread);
}

/* Returns whether more are to come. */
static bool run_next_wave(const chunk_set *set, wave *chunks)
{
    chunks->begin = chunks->end;
    chunks->end += WAVE_CHUNKS;
    chunks->end = chunks->end < set->chunks.count ? chunks->end : set->chunks.count;
    pool_run(set->source->pool, chunks->end - chunks->begin, run_in_wave, chunks);
    return chunks->end < set->chunks.count;
}

/* Each thread's items lie end to end, but for where a block was full. */
static void discard_items(const chunk_set *set, const wave *chunks, mesh_stream stream)
{
    byte_span spent[POOL_MAX_THREADS] = {0};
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

typedef struct parse_job {
    chunk_set *set;
    chunk_parser *parser;
    void *context;
} parse_job;

static void parse_chunk(void *context, size_t index, uint32_t thread)
{
    const parse_job *job = context;
    file_chunk *chunk = &job->set->chunks.items[index];
    chunk_writer *out = &job->set->writers[thread];
    chunk->thread = thread;
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        out->streams[stream].first = out->streams[stream].count;
    job->parser(job->context, chunk, out);
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const struct stream_store *store = &out->streams[stream];
        chunk->count[stream] = chunk_count(out, stream);
        chunk->items[stream] = chunk->count[stream] > 0
                                   ? store->items + store->first * stream_item_size(stream)
                                   : NULL;
    }
}

/* An error is the last thing that a chunk notes. */
static const chunk_note *first_error(const chunk_set *set)
{
    for (size_t i = 0; i < set->chunks.count; i++) {
        const file_chunk *chunk = &set->chunks.items[i];
        const size_t count = chunk->count[STREAM_NOTES];
        const chunk_note *notes = chunk->items[STREAM_NOTES];
        if (notes && notes[count - 1].is_error)
            return &notes[count - 1];
    }
    return NULL;
}

bool chunks_parse(chunk_set *set, chunk_parser *parser, void *context)
{
    const uint32_t threads = pool_threads(set->source->pool);
    if (!set->writers && !(set->writers = memory_allocate_zeroed(threads, sizeof(chunk_writer))))
        return reader_fail_memory(set->source);
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        release_stream(set, stream);
    const file_chunk *all = set->chunks.items;
    for (wave chunks = {parse_chunk, &(parse_job){set, parser, context}, 0, 0};
         run_next_wave(set, &chunks);)
        if (set->is_read_once)
            memory_discard(all[chunks.begin].begin,
                           (size_t)(all[chunks.end].begin - all[chunks.begin].begin));
    for (uint32_t thread = 0; thread < threads; thread++)
        if (set->writers[thread].out_of_memory)
            return reader_fail_memory(set->source);

    memset(set->totals, 0, sizeof set->totals);
    for (size_t i = 0; i < set->chunks.count; i++) {
        memcpy(set->chunks.items[i].before, set->totals, sizeof set->totals);
        for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
            set->totals[stream] += set->chunks.items[i].count[stream];
    }
    set->has_error = first_error(set) != NULL;
    return true;
}

static bool report(const chunk_set *set, const chunk_note *note)
{
    const reader *source = set->source;
    const char *unit = set->is_text ? "line" : "byte";
    const size_t place = set->is_text ? text_line_number(&source->file, note->at)
                                      : (size_t)(note->at - (const char *)source->file.bytes);
    return note->is_error ? reader_fail(source, "%s %zu: %s", unit, place, note->message)
                          : reader_warn(source, "%s %zu: %s", unit, place, note->message);
}

static bool report_warnings(const chunk_set *set)
{
    const char *reported[WARNING_KINDS];
    size_t kinds = 0;
    for (size_t i = 0; i < set->chunks.count; i++) {
        const file_chunk *chunk = &set->chunks.items[i];
        for (size_t k = 0; k < chunk->count[STREAM_NOTES] && kinds < WARNING_KINDS; k++) {
            const chunk_note *note = (const chunk_note *)chunk->items[STREAM_NOTES] + k;
            size_t kind = 0;
            while (kind < kinds && reported[kind] != note->format)
                kind++;
            if (kind < kinds)
                continue;
            reported[kinds++] = note->format;
            if (!report(set, note))
                return false;
        }
    }
    return true;
}

typedef struct join_job {
    const chunk_set *set;
    mesh_stream stream, leader;
    void *joined;
    vec3 origin;
} join_job;

static element_counts elements_in(const size_t corners[STREAM_COUNT])
{
    return (element_counts){{[CHIRAL_POINTS] = (uint32_t)corners[STREAM_POINTS],
                             [CHIRAL_LINES] = (uint32_t)(corners[STREAM_LINES] / 2),
                             [CHIRAL_TRIANGLES] = (uint32_t)(corners[STREAM_TRIANGLES] / 3)}};
}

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

static void join_chunk(void *context, size_t index, uint32_t thread)
{
    (void)thread;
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
    *items = NULL;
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
    double middle[3] = {0}, distance = 0, spread = 0;
    for (int axis = 0; axis < 3 && count > 0; axis++) {
        qsort(samples[axis], count, sizeof(double), compare_doubles);
        middle[axis] = samples[axis][count / 2] + 0.0;
        *largest = math_max(*largest, math_max(-samples[axis][0], samples[axis][count - 1]));
        distance = math_max(distance, fabs(middle[axis]));
        spread = math_max(spread, samples[axis][3 * count / 4] - samples[axis][count / 4]);
    }
    return distance > 32 * spread ? (vec3){middle[0], middle[1], middle[2]} : (vec3){0};
}

static void narrow_chunk(void *context, size_t index, uint32_t thread)
{
    (void)thread;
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

bool chunks_check_total(const chunk_set *set, size_t total)
{
    return total <= INT32_MAX ||
           reader_fail(set->source, "the mesh has more than %d vertices or corners", INT32_MAX);
}

bool chunks_check(const chunk_set *set)
{
    if (set->has_error)
        return report(set, first_error(set));
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        if (!chunks_check_total(set, set->totals[stream]))
            return false;
    const element_counts counts = elements_in(set->totals);
    return reader_check_room(set->source, 1,
                             counts.of[CHIRAL_POINTS] + counts.of[CHIRAL_LINES] +
                                 counts.of[CHIRAL_TRIANGLES]) &&
           report_warnings(set);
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

void chunks_release(chunk_set *set)
{
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        release_stream(set, stream);
    free(set->writers);
    free(set->chunks.items);
}

#include "scene/fans.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 13, WAVE_BLOCKS = 16, WORD_BITS = 64 };

typedef struct fan_builder {
    fan_set *fans;
    const atomic_bool *is_chosen;
    uint64_t *touching; /* A bit for each triangle with a corner at a chosen place. */
    /* The faces that are to be measured next. Those from `end` up to `linked` are to be linked. */
    size_t begin, end, linked;
} fan_builder;

static bool is_set(const atomic_bool *flags, uint32_t place)
{
    return atomic_load_explicit(&flags[place], memory_order_relaxed);
}

static void find_touching(void *context, size_t begin, size_t end)
{
    const fan_builder job = *(const fan_builder *)context;
    const triangle_mesh mesh = *job.fans->mesh;
    for (size_t first = begin; first < end; first += WORD_BITS) {
        uint64_t word = 0;
        const size_t count = end - first < WORD_BITS ? end - first : WORD_BITS;
        for (size_t i = 0; i < count; i++) {
            const uint32_t *corners = mesh.corners + 3 * (first + i);
            bool touches = is_set(job.is_chosen, place_of(&mesh, corners[0]));
            touches |= is_set(job.is_chosen, place_of(&mesh, corners[1]));
            touches |= is_set(job.is_chosen, place_of(&mesh, corners[2]));
            word |= (uint64_t)touches << i;
        }
        job.touching[first / WORD_BITS] = word;
    }
}

static bool list_triangles(fan_builder *job, thread_pool *pool)
{
    fan_set *fans = job->fans;
    const size_t word_count = (fans->mesh->triangle_count + WORD_BITS - 1) / WORD_BITS;
    job->touching = memory_allocate(word_count, sizeof *job->touching);
    if (!job->touching)
        return false;
    pool_run_ranges(pool, fans->mesh->triangle_count, BLOCK, find_touching, job);
    for (size_t i = 0; i < word_count; i++)
        fans->face_count += __builtin_popcountll(job->touching[i]);
    uint32_t *next = fans->triangles = memory_allocate(fans->face_count, sizeof *next);
    for (size_t i = 0; next && i < word_count; i++)
        for (uint64_t word = job->touching[i]; word != 0; word &= word - 1)
            *next++ = (uint32_t)(i * WORD_BITS) + __builtin_ctzll(word);
    free(job->touching);
    return fans->triangles != nullptr;
}

/* Also leaves each corner's place in `next_corner`, for link_fans. */
static void measure_faces(const fan_builder *job, size_t begin, size_t end)
{
    const fan_set *fans = job->fans;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        const uint32_t *vertices = face_vertices(fans, i);
        const vec3 cross = triangle_cross(fans->mesh->vertices, vertices);
        const double length = vec3_length(cross);
        fan_face *face = &fans->faces[i];
        *face = (fan_face){};
        if (length > 0) {
            vec3_to_floats(vec3_scale(cross, 1 / length), face->normal);
            face->size = (float)sqrt(length);
        }
        for (size_t k = 0; k < 3; k++) {
            const uint32_t place = place_of(fans->mesh, vertices[k]);
            fans->next_corner[3 * (size_t)i + k] =
                length > 0 && is_set(job->is_chosen, place) ? place : NO_INDEX;
        }
    }
}

/* Later faces come first, which leaves each fan in the file's order. */
static void link_fans(const fan_set *fans, size_t begin, size_t end)
{
    uint32_t *first = fans->first_corner, *next = fans->next_corner;
    for (size_t corner = 3 * end; corner-- > 3 * begin;) {
        const uint32_t place = next[corner];
        if (place != NO_INDEX) {
            next[corner] = first[place];
            first[place] = (uint32_t)corner;
        }
    }
}

/* Linking is serial, so one thread links a wave of faces while the others measure the next. */
static void work_on_wave(void *context, size_t task, uint32_t)
{
    const fan_builder *job = context;
    if (task == 0) {
        link_fans(job->fans, job->end, job->linked);
        return;
    }
    const size_t begin = job->begin + (task - 1) * BLOCK;
    measure_faces(job, begin, job->end - begin > BLOCK ? begin + BLOCK : job->end);
}

static void measure_and_link(fan_builder *job, thread_pool *pool)
{
    const size_t count = job->fans->face_count, wave = (size_t)WAVE_BLOCKS * BLOCK;
    memset(job->fans->first_corner, 0xff, job->fans->mesh->vertices->count * sizeof(uint32_t));
    for (job->begin = job->end = count; job->end > 0;) {
        job->linked = job->end;
        job->end = job->begin;
        job->begin = job->end > wave ? job->end - wave : 0;
        pool_run(count > BLOCK ? pool : nullptr, 1 + (job->end - job->begin + BLOCK - 1) / BLOCK,
                 work_on_wave, job);
    }
}

bool fans_build(fan_set *fans, const triangle_mesh *mesh, const atomic_bool *is_chosen,
                thread_pool *pool)
{
    *fans = (fan_set){.mesh = mesh};
    fan_builder job = {.fans = fans, .is_chosen = is_chosen};
    if (!list_triangles(&job, pool))
        return false;
    fans->faces = memory_allocate_on(pool, fans->face_count, sizeof *fans->faces);
    fans->first_corner = memory_allocate_on(pool, mesh->vertices->count, sizeof(uint32_t));
    fans->next_corner = memory_allocate_on(pool, fans->face_count, 3 * sizeof(uint32_t));
    if (!fans->faces || !fans->first_corner || !fans->next_corner)
        return false;
    measure_and_link(&job, pool);
    return true;
}

void fans_release(fan_set *fans)
{
    free(fans->triangles);
    free(fans->faces);
    free(fans->first_corner);
    free(fans->next_corner);
    *fans = (fan_set){};
}

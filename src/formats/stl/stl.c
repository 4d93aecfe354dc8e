/* Telling binary STL from ASCII, and reading the binary form. */
#include "formats/stl/stl.h"

#include "formats/format.h"
#include "scene/weld.h"

#include <stdlib.h>

enum {
    COUNT_OFFSET = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50, /* A normal, three corners and two spare bytes. */
    NORMAL_BYTES = 12,
    CHUNK_FACETS = 2048,
    CHUNK_CORNERS = 3 * CHUNK_FACETS,
    CHUNK_SLOTS = 1 << 15,
    BYTES_EXAMINED = 1024,
    COLOR_FLAG = 0x8000,
    UNCOLORED_GREY = 170,
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary STL is copied as it is");

static uint32_t declared_count(const blob *file)
{
    uint32_t count;
    memcpy(&count, file->bytes + COUNT_OFFSET, sizeof count);
    return count;
}

static bool is_padding(const uint8_t *bytes, size_t size)
{
    return size < FACET_BYTES || memcmp(bytes, bytes + 1, size - 1) == 0;
}

bool stl_has_exact_size(const reader *source)
{
    const blob *file = &source->file;
    return file->size >= HEADER_BYTES + FACET_BYTES &&
           file->size + source->unread_bytes ==
               HEADER_BYTES + (uint64_t)FACET_BYTES * declared_count(file);
}

static bool has_binary_size(const reader *source)
{
    const blob *file = &source->file;
    if (stl_has_exact_size(source))
        return true;
    if (file->size < HEADER_BYTES + FACET_BYTES || declared_count(file) == 0)
        return false;
    const uint64_t size = HEADER_BYTES + (uint64_t)FACET_BYTES * declared_count(file);
    return size <= file->size && is_padding(file->bytes + size, file->size - size);
}

static bool starts_as_text(const reader *source)
{
    const char *first = text_first_statement(&source->file);
    return text_same_letters(first, "solid", strlen("solid")) || text_is_word(first, "facet");
}

/* A binary header may start with "solid" too, but the numbers after it are never all text. */
static bool is_ascii(const reader *source)
{
    const blob *file = &source->file;
    if (has_binary_size(source) || !starts_as_text(source))
        return false;
    const size_t examined = file->size < BYTES_EXAMINED ? file->size : BYTES_EXAMINED;
    const size_t length = strnlen((const char *)file->bytes, examined);
    return length == examined || memmem(file->bytes, length, "endsolid", strlen("endsolid")) ||
           memmem(file->bytes, length, "vertex", strlen("vertex")) ||
           memmem(file->bytes, examined, "endloop", strlen("endloop"));
}

bool stl_may_be_uncounted(const blob *file)
{
    return file->size > HEADER_BYTES && declared_count(file) == 0 &&
           (file->size - HEADER_BYTES) % FACET_BYTES == 0;
}

bool stl_recognise(const reader *source)
{
    return has_binary_size(source) || starts_as_text(source);
}

/* One thread's room for a chunk, which stays in its cache. */
typedef struct facet_room {
    char facets[CHUNK_FACETS * FACET_BYTES];
    float soup[1 + CHUNK_CORNERS][3];  /* Corners count from 1 here. */
    uint16_t slots[CHUNK_SLOTS];       /* A hash table of corners, with 0 where free. */
    uint16_t first[1 + CHUNK_CORNERS]; /* The first corner with the same position. */
    uint16_t kept[CHUNK_CORNERS];      /* Those that are their own first. */
} facet_room;

typedef struct facet_job {
    const chunk_set *set;
    size_t count;
    facet_room *rooms;
    uint32_t *corners; /* They count vertices from the start of their chunk, at first. */
    uint16_t *spare_bits;
    atomic_bool was_cut;
} facet_job;

/* Welding each chunk while it is in the cache leaves a sixth of the vertices for later steps.
 * Whether a corner is new is unpredictable, so only a collision takes a branch. */
static uint32_t weld_corners(facet_room *room, uint32_t count, uint32_t *corners)
{
    memset(room->slots, 0, sizeof room->slots);
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t slot = position_hash(room->soup[i]) % CHUNK_SLOTS, first;
        for (;; slot = (slot + 1) % CHUNK_SLOTS) {
            const uint32_t held = room->slots[slot];
            first = held | (i & -(uint32_t)(held == 0));
            if (position_equals(room->soup[first], room->soup[i]))
                break;
        }
        room->first[i] = room->slots[slot] = (uint16_t)first;
    }
    uint32_t kept = 0;
    for (uint32_t i = 1; i <= count; i++) {
        room->kept[kept] = (uint16_t)i;
        corners[i - 1] = kept;
        corners[i - 1] = corners[room->first[i] - 1];
        kept += room->first[i] == i;
    }
    return kept;
}

static size_t facets_from(const facet_job *job, size_t first)
{
    return job->count - first < CHUNK_FACETS ? job->count - first : CHUNK_FACETS;
}

static void parse_facets(void *context, const file_chunk *chunk, chunk_writer *out)
{
    facet_job *job = context;
    const reader *source = job->set->source;
    facet_room *room = &job->rooms[chunk->thread];
    const size_t first = (size_t)(chunk - job->set->chunks.items) * CHUNK_FACETS;
    const size_t count = facets_from(job, first), offset = HEADER_BYTES + first * FACET_BYTES;
    const bool is_unread = source->unread_bytes > 0;
    if (is_unread && !file_read_at(source->descriptor, offset, room->facets, count * FACET_BYTES)) {
        job->was_cut = true;
        return;
    }
    const char *facets = is_unread ? room->facets : (const char *)source->file.bytes + offset;
    for (size_t i = 0; i < count; i++, facets += FACET_BYTES) {
        memcpy(room->soup + 1 + 3 * i, facets + NORMAL_BYTES, sizeof(float[3][3]));
        memcpy(&job->spare_bits[first + i], facets + FACET_BYTES - sizeof(uint16_t),
               sizeof(uint16_t));
    }
    const uint32_t kept = weld_corners(room, 3 * (uint32_t)count, job->corners + 3 * first);
    vec3 *positions = chunk_extend(out, STREAM_POSITIONS, kept);
    for (size_t i = 0; positions && i < kept; i++)
        positions[i] = vec3_from_floats(room->soup[room->kept[i]]);
}

static void rebase_corners(void *context, size_t begin, size_t end)
{
    const facet_job *job = context;
    const file_chunk *chunk = &job->set->chunks.items[begin / CHUNK_FACETS];
    const uint32_t base = (uint32_t)chunk->before[STREAM_POSITIONS];
    for (uint32_t *corner = job->corners + 3 * begin; corner < job->corners + 3 * end; corner++)
        *corner += base;
}

static bool count_facets(const reader *source, size_t *count)
{
    const blob *file = &source->file;
    if (file->size < HEADER_BYTES)
        return reader_fail(source, "the file ends inside the header, after %zu of %d bytes",
                           file->size, HEADER_BYTES);
    const size_t body = file->size - HEADER_BYTES, room = body / FACET_BYTES;
    *count = declared_count(file);
    if (stl_has_exact_size(source))
        return true;
    if (*count > room && __builtin_bswap32((uint32_t)*count) == room && body % FACET_BYTES == 0)
        return reader_fail(source, "the numbers are big-endian, which STL's never are; export the "
                                   "model again, or as ASCII STL");
    if (*count > room)
        return reader_fail(source,
                           "the file ends inside the triangles: the count of %zu exceeds the "
                           "file's size, which holds %zu",
                           *count, room);
    const size_t rest = body - *count * FACET_BYTES;
    if (is_padding(file->bytes + file->size - rest, rest))
        return true;
    if (*count > 0 && rest % FACET_BYTES != 0)
        return reader_warn(source, "%zu bytes after the last triangle are ignored", rest);

    /* Writers that stream cannot go back to fill in the count. */
    const size_t declared = *count;
    *count = room;
    return reader_warn(source, "the count is %zu but triangles follow; reading all %zu", declared,
                       room);
}

/* Many programs leave a constant or rubbish in the spare bytes. So they count as colours only if
 * they vary and, without Magics's header, each is zero or marked as valid. */
static bool has_colors(const uint16_t *spare_bits, size_t count, bool is_magics)
{
    if (count == 0 || memcmp(spare_bits, spare_bits + 1, (count - 1) * sizeof *spare_bits) == 0)
        return false;
    for (size_t i = 0; i < count && !is_magics; i++)
        if (spare_bits[i] != 0 && !(spare_bits[i] & COLOR_FLAG))
            return false;
    return true;
}

/* Five bits a channel. Magics has red lowest, and sets the flag for the header's colour; VisCAM and
 * SolidView have blue lowest, and clear it for none. */
static void read_color(uint16_t bits, const uint8_t *magics_default, float color[4])
{
    const bool is_own = ((bits & COLOR_FLAG) != 0) != (magics_default != nullptr);
    for (int i = 0; i < 3; i++) {
        const int level = bits >> 5 * (magics_default ? i : 2 - i) & 31;
        color[i] = (float)(is_own           ? (255 * level + 15) / 31
                           : magics_default ? magics_default[i]
                                            : UNCOLORED_GREY);
    }
}

static bool attach_colors(const reader *source, const uint16_t *spare_bits, raw_mesh *mesh)
{
    const blob *file = &source->file;
    const size_t count = mesh->counts.of[CHIRAL_TRIANGLES];
    const uint8_t *label = memmem(file->bytes, COUNT_OFFSET - 3, "COLOR=", strlen("COLOR="));
    if (!has_colors(spare_bits, count, label != nullptr))
        return true;
    float *colors = memory_allocate(count, sizeof(float[4]));
    uint32_t *facets = memory_allocate(count, 3 * sizeof *facets);
    bool done = (colors && facets) || reader_fail_memory(source);
    for (size_t i = 0; done && i < count; i++) {
        read_color(spare_bits[i], label ? label + strlen("COLOR=") : nullptr, colors + 4 * i);
        facets[3 * i] = facets[3 * i + 1] = facets[3 * i + 2] = (uint32_t)i;
    }
    if (done) {
        raw_mesh_decode_colors(source, colors, count, 255);
        done = raw_mesh_attach(source, mesh, CHIRAL_TRIANGLES, VERTEX_COLOR, colors, facets);
    }
    free(colors);
    free(facets);
    return done;
}

static bool read_facets(chunk_set *set, facet_job *job, raw_mesh *mesh)
{
    const reader *source = set->source;
    for (size_t first = 0; first < job->count; first += CHUNK_FACETS)
        if (!chunks_add(set, nullptr, nullptr))
            return false;
    if (!chunks_parse(set, parse_facets, job))
        return false;
    if (job->was_cut)
        return reader_fail(source, "the file was cut short, or failed, while it was being read");
    pool_run_ranges(source->pool, job->count, CHUNK_FACETS, rebase_corners, job);
    if (!chunks_check(set) || !chunks_take_geometry(set, mesh))
        return false;
    mesh->counts.of[CHIRAL_TRIANGLES] = (uint32_t)job->count;
    mesh->corners[CHIRAL_TRIANGLES] = job->corners;
    job->corners = nullptr;
    return attach_colors(source, job->spare_bits, mesh);
}

static bool read_binary(chunk_set *set, raw_mesh *mesh)
{
    const reader *source = set->source;
    facet_job job = {.set = set};
    if (!count_facets(source, &job.count) || !reader_check_room(source, 1, job.count) ||
        !chunks_check_total(set, 3 * job.count))
        return false;
    job.rooms = memory_allocate(job.count > CHUNK_FACETS ? pool_threads(source->pool) : 1,
                                sizeof *job.rooms);
    job.corners = memory_allocate_on(source->pool, job.count, 3 * sizeof *job.corners);
    job.spare_bits = memory_allocate_on(source->pool, job.count, sizeof *job.spare_bits);
    const bool done = job.rooms && job.corners && job.spare_bits ? read_facets(set, &job, mesh)
                                                                 : reader_fail_memory(source);
    free(job.rooms);
    free(job.corners);
    free(job.spare_bits);
    return done;
}

static bool read_ascii(reader *source, chunk_set *set, raw_mesh *mesh)
{
    text_trim_padding(&source->file);
    if (!stl_parse_ascii(set) || !chunks_check(set))
        return false;
    reader_release_file(source);
    return chunks_take_geometry(set, mesh);
}

bool stl_read(reader *source)
{
    chunk_set set = {.source = source, .is_text = is_ascii(source), .has_local_indices = true};
    raw_mesh mesh = {};
    bool done = set.is_text ? read_ascii(source, &set, &mesh) : read_binary(&set, &mesh);
    chunks_release(&set);
    reader_release_file(source);
    done = done && raw_mesh_add_to_scene(source, &mesh);
    raw_mesh_release(&mesh);
    return done;
}

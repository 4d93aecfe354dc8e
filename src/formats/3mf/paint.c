/* Multi-material painting, as PrusaSlicer and its descendants store it.
 *
 * A triangle's strokes are a tree in hexadecimal digits, read from the last. A digit's low two bits
 * count the sides that are halved, and its high two say which corner the pattern starts from; the
 * pieces follow, last first. With no side halved the high bits are a filament, where 0 is the
 * volume's own and 3 means that further digits give it. */
#include "formats/3mf/threemf.h"

#include <stdlib.h>

enum { DEEPEST_STROKE = 32, MIDDLE_01 = 3, MIDDLE_12, MIDDLE_20, POINT_COUNT };

/* The pieces for one, two and three halved sides, as corners and middles of sides. */
static const uint8_t PATTERNS[3][4][3] = {
    {{0, 1, MIDDLE_12}, {MIDDLE_12, 2, 0}},
    {{0, MIDDLE_01, MIDDLE_20}, {MIDDLE_01, 1, MIDDLE_20}, {1, 2, MIDDLE_20}},
    {{0, MIDDLE_01, MIDDLE_20},
     {MIDDLE_01, 1, MIDDLE_12},
     {MIDDLE_12, 2, MIDDLE_20},
     {MIDDLE_01, MIDDLE_12, MIDDLE_20}},
};

typedef struct piece {
    uint32_t corners[3];
} piece;

typedef struct edge {
    uint32_t ends[2];
} edge;

typedef struct painter {
    const threemf_file *file;
    raw_mesh painted; /* Its runs and its count of triangles. */
    ARRAY(piece) pieces;
    uint32_t first_middle;
    ARRAY(edge) middles; /* The vertices to add, each halfway along an edge. */
    bool is_damaged;
    uint32_t unlisted_filament; /* The latest, or 0. */
} painter;

typedef struct stroke_reader {
    const char *start, *at;
    bool is_prusa, is_damaged;
} stroke_reader;

static uint32_t next_digit(stroke_reader *strokes)
{
    static const char digits[] = "0123456789abcdef";
    const char *digit =
        strokes->at > strokes->start ? strchr(digits, text_lower(*--strokes->at)) : nullptr;
    strokes->is_damaged |= !digit;
    return digit ? (uint32_t)(digit - digits) : 0;
}

/* Above 16 filaments, PrusaSlicer's digits differ from the others'. */
static uint32_t read_filament(stroke_reader *strokes, uint32_t bits)
{
    enum { PRUSA_ESCAPE = 14, BAMBU_ESCAPE = 15 };
    if (bits < 3)
        return bits;
    uint32_t filament = 3, digit = next_digit(strokes);
    if (digit == PRUSA_ESCAPE && strokes->is_prusa) {
        const uint32_t low = next_digit(strokes);
        return 17 + low + 16 * next_digit(strokes);
    }
    for (; digit == BAMBU_ESCAPE; digit = next_digit(strokes))
        filament += BAMBU_ESCAPE;
    return filament + digit;
}

/* Writes `halved` + 1 pieces. False if memory is out. */
static bool divide(painter *job, piece whole, uint32_t halved, uint32_t start, piece *pieces)
{
    uint32_t points[POINT_COUNT] = {[MIDDLE_01] = NO_INDEX, NO_INDEX, NO_INDEX};
    for (uint32_t i = 0; i < 3; i++)
        points[i] = whole.corners[(start + i) % 3];
    for (uint32_t i = 0; i < 3 * (halved + 1); i++) {
        const uint8_t point = PATTERNS[halved - 1][i / 3][i % 3];
        if (points[point] == NO_INDEX) {
            const int side = point - MIDDLE_01;
            points[point] = job->first_middle + (uint32_t)job->middles.count;
            if (!ARRAY_PUSH(job->middles, (edge){{points[side], points[(side + 1) % 3]}}))
                return false;
        }
        pieces[i / 3].corners[i % 3] = points[point];
    }
    return true;
}

static bool paint_triangle(painter *job, piece whole, const char *paint, chiral_id unpainted)
{
    stroke_reader strokes = {paint, paint + strlen(paint), job->file->has_prusa_paint, false};
    piece waiting[3 * DEEPEST_STROKE + 1] = {whole};
    for (size_t count = 1; count > 0;) {
        const piece next = waiting[--count];
        const uint32_t digit = next_digit(&strokes), halved = digit & 3;
        if (halved > 0 && count + halved < COUNT_OF(waiting)) {
            if (!divide(job, next, halved, digit >> 2, waiting + count))
                return false;
            count += halved + 1;
            continue;
        }
        strokes.is_damaged |= halved > 0;
        const uint32_t filament = read_filament(&strokes, digit >> 2);
        if (filament > job->file->filaments.count)
            job->unlisted_filament = filament;
        if (!ARRAY_PUSH(job->pieces, next) ||
            !threemf_extend_runs(&job->painted, threemf_filament(job->file, filament, unpainted)))
            return false;
    }
    job->is_damaged |= strokes.is_damaged;
    return true;
}

/* Normals are interpolated too, so painting does not change the shading. */
static bool add_middles(const painter *job, vertex_arrays *vertices)
{
    uint32_t *placeholders = memory_allocate_zeroed(job->middles.count, sizeof *placeholders);
    const bool done =
        placeholders && vertices_append_copies(vertices, placeholders, job->middles.count, nullptr);
    free(placeholders);
    for (vertex_attribute kind = 0; done && kind < VERTEX_ATTRIBUTE_COUNT; kind++) {
        for (size_t i = 0; vertices->values[kind] && i < job->middles.count; i++) {
            const float *from = vertex_value(vertices, kind, job->middles.items[i].ends[0]);
            const float *to = vertex_value(vertices, kind, job->middles.items[i].ends[1]);
            float *middle = vertex_value(vertices, kind, job->first_middle + i);
            for (size_t k = 0; k < attribute_width(kind); k++)
                middle[k] = from[k] / 2 + to[k] / 2;
        }
    }
    return done;
}

static bool paint_all(painter *job, const threemf_triangle *triangles, raw_mesh *mesh)
{
    const uint8_t *dropped = mesh->dropped[CHIRAL_TRIANGLES];
    const element_run *run = mesh->runs.items;
    for (size_t i = 0; i < mesh->counts.of[CHIRAL_TRIANGLES]; i++) {
        piece whole;
        memcpy(whole.corners, mesh->corners[CHIRAL_TRIANGLES] + 3 * i, sizeof whole.corners);
        run += i == run->end.of[CHIRAL_TRIANGLES];
        const char *paint = triangles[i].paint ? triangles[i].paint : "0";
        if (!(dropped && dropped[i]) && !paint_triangle(job, whole, paint, run->material))
            return false;
    }
    return add_middles(job, &mesh->vertices);
}

bool threemf_apply_paint(threemf_file *file, const threemf_triangle *triangles, raw_mesh *mesh)
{
    painter job = {.file = file, .first_middle = mesh->vertices.count};
    const bool done = paint_all(&job, triangles, mesh) || reader_fail_memory(file->source);
    free(job.middles.items);

    /* The mesh takes the pieces even on failure, so that releasing it releases them. */
    job.painted.origin = mesh->origin;
    job.painted.vertices = mesh->vertices;
    job.painted.has_made_up_normals = mesh->has_made_up_normals;
    job.painted.corners[CHIRAL_TRIANGLES] = (uint32_t *)job.pieces.items;
    mesh->vertices = (vertex_arrays){};
    raw_mesh_release(mesh);
    *mesh = job.painted;
    if (done && job.is_damaged)
        return reader_warn(file->source, "some painted colours are damaged, and are left out");
    return done && (job.unlisted_filament == 0 ||
                    reader_warn(file->source,
                                "paint of filament %u is left out: the project lists only %zu",
                                job.unlisted_filament, file->filaments.count));
}

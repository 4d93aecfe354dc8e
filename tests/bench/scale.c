/* The largest jobs, each beside one a tenth of its size, from a file to a PNG with default
 * settings. Time should grow tenfold, and memory stay within twice the data plus the picture. */
#include "base/memory.h"
#include "bench/generate.h"
#include "bench/measure.h"
#include "bench/process.h"
#include "bench/require.h"
#include "bench/tables.h"

#include <chiral/save.h>

#include <sys/stat.h>

static const struct job {
    const char *name, *input;
    uint32_t across, down; /* A knot's cells. */
    uint32_t boxes;        /* If not 0, these take the knot's place. */
    uint32_t side;
} JOBS[] = {
    {"5 million triangles", "scale.glb", 5000, 500, 0, 1024},
    {"50 million triangles", "scale.glb", 15625, 1600, 0, 1024},
    {"5 million as STL", "scale.stl", 5000, 500, 0, 1024},
    {"50 million as STL", "scale.stl", 15625, 1600, 0, 1024},
    {"5 million as PLY", "scale.ply", 5000, 500, 0, 1024},
    {"50 million as PLY", "scale.ply", 15625, 1600, 0, 1024},
    {"100,000 instances", "scale.glb", 0, 0, 100000, 1024},
    {"A million instances", "scale.glb", 0, 0, 1000000, 1024},
    {"5181x5181 pixels", "scale.glb", 560, 62, 0, 5181},
    {"16384x16384 pixels", "scale.glb", 560, 62, 0, 16384},
};

/* Of a triangle's indices, and the position and normal of half a vertex. */
enum { TRIANGLE_BYTES = 24 };

static void write_input(const void *context)
{
    const struct job *job = context;
    chiral_scene *scene = require_memory(chiral_scene_create(chiral_basis_default(), nullptr));
    const chiral_id grey = generate_material(scene, generate_grey());
    const chiral_id mesh =
        job->boxes ? generate_box(scene, (vec3){0.5, 0.5, 0.5}, grey)
                   : generate_surface(scene, surface_knot, job->across, job->down, grey);
    const uint32_t row = job->boxes ? (uint32_t)ceil(cbrt(job->boxes - 0.5)) : 1;
    for (uint32_t i = 0; i == 0 || i < job->boxes; i++) {
        const uint32_t x = i % row, y = i / row % row, z = i / row / row;
        generate_node(scene, mesh, (vec3){x, y, z}, 37 * i % 360);
    }
    chiral_error error;
    require(chiral_scene_save(scene, job->input, nullptr, &error), error.message);
}

/* Returns its time. `tenth_ms` is that of the smaller job, or 0. */
static double print_row(const session *asked, const struct job *job, double tenth_ms)
{
    call_apart(write_input, job);
    struct stat file;
    require(stat(job->input, &file) == 0, "the input is missing");
    char size[32];
    snprintf(size, sizeof size, "%ux%u", job->side, job->side);
    process ours = {.words = {CHIRAL_PROGRAM, "render", job->input, "-o", "scale.png", "--size",
                              size, "--isa", asked->isa_name}};
    contender alone = {.run = process_run, .context = &ours};
    measure(&alone, 1, 1, 1);

    remove(job->input);

    const double file_size = (double)file.st_size / 1e6;
    const double data = job->boxes ? file_size : 2e-6 * TRIANGLE_BYTES * job->across * job->down;
    const double allowed = 2 * data + 4e-6 * job->side * job->side;
    char growth[16] = "";
    if (tenth_ms > 0)
        snprintf(growth, sizeof growth, "%.1f", alone.median_ms / tenth_ms);
    printf("| %-20s | %7.0f | %6s | %7.0f | %7.0f | %10.0f | %5.2f |\n", job->name, alone.median_ms,
           growth, file_size, ours.peak_megabytes, allowed, ours.peak_megabytes / allowed);
    return alone.median_ms;
}

void print_scale(const session *asked)
{
    puts("Large jobs, whole process. Twice the data plus the picture is allowed.\n"
         "\n| Job                  |      ms | Growth | File MB | Peak MB | Allowed MB | Share |"
         "\n|----------------------|--------:|-------:|--------:|--------:|-----------:|------:|");
    folder_enter();
    for (size_t i = 0; i < COUNT_OF(JOBS); i += 2)
        print_row(asked, &JOBS[i + 1], print_row(asked, &JOBS[i], 0));
    folder_leave();
}

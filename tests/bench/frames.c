/* Frames in memory: chiral beside llvmpipe, from other cameras, and on less of the processor. */
#include "base/memory.h"
#include "bench/measure.h"
#include "bench/peer.h"
#include "bench/require.h"
#include "bench/tables.h"
#include "image/environment.h"
#include "scene/scene.h"

#include <chiral/inspect.h>

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A row with no function is a file in the samples folder. */
static const struct standard_row {
    const char *name;
    workload (*make)(void);
    bool has_peer;
} STANDARD_ROWS[] = {
    {"bunny", nullptr, true},
    {"dense", nullptr, true},
    {"helmet", nullptr, true},
    {"sponza", nullptr, true},
    {"cubes", nullptr, true},
    {"knot", workload_knot, true},
    {"million", workload_million, true},
    {"globe", workload_globe, true},
    {"hall", workload_hall, true},
    {"boxes", workload_boxes, true},
    {"studio", workload_studio, false},
    {"environment", workload_environment, false},
    {"shadows", workload_shadows, false},
    {"skinning", workload_skinning, false},
    {"blending", workload_blending, false},
    {"transmission", workload_transmission, false},
    {"points", workload_points, false},
};

/* One row's scene, and a renderer to draw it. */
typedef struct trial {
    const session *asked;
    const char *name;
    bool has_peer;
    workload job;
    chiral_renderer *renderer;
    chiral_image picture;
} trial;

bool is_scene_name(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(STANDARD_ROWS); i++)
        if (strlen(STANDARD_ROWS[i].name) == length &&
            !strncmp(STANDARD_ROWS[i].name, name, length))
            return true;
    return false;
}

typedef void cell_printer(trial *row);

/* Releases the workload. */
static void print_row(trial row, cell_printer *print_cells)
{
    row.renderer = workload_renderer(row.asked->isa, 0);
    row.picture = (chiral_image){BENCH_WIDTH, BENCH_HEIGHT,
                                 require_memory(memory_allocate(BENCH_WIDTH * BENCH_HEIGHT, 4))};
    row.job.settings.samples = row.asked->samples == 4 ? 4 : 1;
    printf("| %-20s |", row.name);
    print_cells(&row);
    printf("\n");
    chiral_image_free(&row.picture);
    chiral_renderer_destroy(row.renderer);
    chiral_scene_destroy(row.job.scene);
}

/* The models or the scenes that were named, or else the standard ones. */
static void print_rows(const session *asked, bool with_features, cell_printer *print_cells)
{
    for (char *const *path = asked->models; *path; path++)
        print_row((trial){asked, basename(*path), true, .job = workload_load(*path)}, print_cells);
    bool names_scenes = *asked->models;
    for (size_t i = 0; i < COUNT_OF(STANDARD_ROWS); i++)
        names_scenes = names_scenes || is_listed(STANDARD_ROWS[i].name, asked->only);
    for (size_t i = 0; i < COUNT_OF(STANDARD_ROWS); i++) {
        const struct standard_row *row = &STANDARD_ROWS[i];
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/bench/%s/%s.gltf", SAMPLES_FOLDER, row->name, row->name);
        const bool is_wanted =
            names_scenes ? is_listed(row->name, asked->only) : with_features || row->has_peer;
        if (is_wanted && (row->make || access(path, F_OK) == 0))
            print_row((trial){asked, row->name, row->has_peer,
                              .job = row->make ? row->make() : workload_load(path)},
                      print_cells);
        else if (is_wanted && names_scenes)
            quit("--only names a scene that is not in the samples folder");
    }
}

static void draw(void *context)
{
    const trial *row = context;
    chiral_error error;
    require(chiral_render(row->renderer, row->job.scene, &row->job.camera, &row->job.settings,
                          &(chiral_target){.color = row->picture.pixels}, &error),
            error.message);
}

static void save_picture(const trial *row, const char *view, const char *program)
{
    const char *folder = row->asked->pictures;
    if (!folder)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s-%u-%s.png", folder, row->name, view,
             row->job.settings.samples, program);
    chiral_error error;
    require(mkdir(folder, 0777) == 0 || errno == EEXIST, "cannot make the pictures' folder");
    require(chiral_image_save_png(&row->picture, path, 0, &error), error.message);
}

typedef struct duel {
    double our_ms, their_ms; /* The second is 0 without a peer. */
} duel;

static duel time_both(trial *row, const char *view, size_t rounds, size_t frames)
{
    peer *rival = row->has_peer ? peer_create(&row->job) : nullptr;
    contender both[] = {{.run = draw, .context = row}, {.run = peer_draw, .context = rival}};
    measure(both, rival ? 2 : 1, rounds, frames);
    save_picture(row, view, "chiral");
    if (rival) {
        peer_read(rival, row->picture.pixels);
        save_picture(row, view, "llvmpipe");
        peer_destroy(rival);
    }
    return (duel){both[0].median_ms, both[1].median_ms};
}

static void print_frame_cells(trial *row)
{
    printf(" %9" PRIu64 " |", row->job.scene->drawn_elements);
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        if (row->asked->samples != 0 && row->asked->samples != samples)
            continue;
        row->job.settings.samples = samples;
        const duel times = time_both(row, "", row->asked->rounds, row->asked->frames);
        printf(" %17.2f |", times.our_ms);
        if (row->has_peer)
            printf(" %8.2f | %5.1f |", times.their_ms, times.their_ms / times.our_ms);
        else
            printf(" %8s | %5s |", "", "");
    }
}

void print_frames(const session *asked)
{
    peer_print_version();
    printf("%dx%d, median ms of %zu frames\n\n| %-20s | %9s |", BENCH_WIDTH, BENCH_HEIGHT,
           asked->rounds * asked->frames, "Scene", "Elements");
    const size_t counts = asked->samples ? 1 : 2;
    for (size_t i = 0; i < counts; i++)
        printf(" chiral, %s | llvmpipe | Ratio |",
               i == 1 || asked->samples == 4 ? "4 samples" : "1 sample ");
    printf("\n|----------------------|----------:|");
    for (size_t i = 0; i < counts; i++)
        printf("------------------:|---------:|------:|");
    printf("\n");
    print_rows(asked, true, print_frame_cells);
}

/* The scene's own camera, turned about the middle of the scene and moved to or from it. */
static const struct camera_move {
    const char *name;
    double degrees, distance;
} MOVES[] = {
    {"-turn70", 70, 1},   {"-turn160", 160, 1}, {"-turn250", 250, 1},
    {"-close", 20, 0.45}, {"-far", 20, 5},
};

static chiral_camera move_camera(chiral_camera camera, vec3 center, vec3 up,
                                 const struct camera_move *move)
{
    const chiral_transform turn = chiral_transform_from_trs(
        (vec3){}, chiral_quat_from_axis(up, move->degrees), (vec3){1, 1, 1});
    const vec3 away = chiral_transform_direction(&turn, vec3_sub(camera.eye, center));
    camera.eye = vec3_add(center, vec3_scale(away, move->distance));
    camera.forward = chiral_transform_direction(&turn, camera.forward);
    camera.up = chiral_transform_direction(&turn, camera.up);
    camera.lens.height *= move->distance;
    camera.lens.near_plane = camera.lens.far_plane = NAN;
    return camera;
}

/* Five cameras get the time that one has in the table of frames. */
static void print_camera_cells(trial *row)
{
    const chiral_camera own = row->job.camera;
    const vec3 up = chiral_axis_vector(row->job.scene->basis.up);
    chiral_bounds bounds;
    chiral_error error;
    require(chiral_scene_bounds(row->job.scene, nullptr, 0, &bounds, &error), error.message);
    row->job.settings.may_be_empty = true;
    for (size_t i = 0; i < COUNT_OF(MOVES); i++) {
        row->job.camera = move_camera(own, bounds_center(&bounds), up, &MOVES[i]);
        const duel times = time_both(row, MOVES[i].name, (row->asked->rounds + 2) / 3,
                                     (row->asked->frames + 1) / 2);
        printf(" %6.2f | %5.1f |", times.our_ms, times.their_ms / times.our_ms);
    }
}

void print_cameras(const session *asked)
{
    printf("Other cameras at %s: chiral's ms, and llvmpipe's time over it\n\n",
           asked->samples == 4 ? "4 samples" : "1 sample");
    puts("| Scene                |    70° | Ratio |   160° | Ratio |   250° | Ratio |  Close | "
         "Ratio |    Far | Ratio |\n"
         "|----------------------|-------:|------:|-------:|------:|-------:|------:|-------:|-----"
         "-:|-------:|------:|");
    print_rows(asked, false, print_camera_cells);
}

static void print_processor_cells(trial *row)
{
    enum { ONE_THREAD, TWO_THREADS, AVX2, WAYS };
    const size_t count = chiral_isa_is_available(CHIRAL_ISA_AVX2) ? WAYS : AVX2;
    trial ways[WAYS];
    contender all[WAYS];
    for (size_t i = 0; i < count; i++) {
        ways[i] = *row;
        ways[i].renderer = workload_renderer(i == AVX2 ? CHIRAL_ISA_AVX2 : row->asked->isa,
                                             i == ONE_THREAD ? 1 : 2);
        all[i] = (contender){.run = draw, .context = &ways[i]};
    }
    measure(all, count, row->asked->rounds, row->asked->frames);
    const double one = all[ONE_THREAD].median_ms, two = all[TWO_THREADS].median_ms;
    printf(" %8.2f | %9.2f | %5.2f |", one, two, one / two);
    if (count > AVX2)
        printf(" %7.2f | %4.0f%% |", all[AVX2].median_ms, 100 * two / all[AVX2].median_ms);
    else
        printf(" %7s | %5s |", "", "");
    for (size_t i = 0; i < count; i++)
        chiral_renderer_destroy(ways[i].renderer);
}

void print_processors(const session *asked)
{
    printf("chiral's ms at %s; AVX2 is on two threads, with the share of their speed that it "
           "keeps\n\n",
           asked->samples == 4 ? "4 samples" : "1 sample");
    puts("| Scene                | 1 thread | 2 threads | Ratio |    AVX2 | Share |\n"
         "|----------------------|---------:|----------:|------:|--------:|------:|");
    print_rows(asked, false, print_processor_cells);
}

/* As chiral_environment_load, but for reading the file. */
static void prepare_environment(void *file)
{
    thread_pool *pool = require_memory(pool_create(0));
    chiral_environment_destroy(
        require_memory(environment_decode(*(byte_span *)file, "sky", UINT32_MAX, pool, nullptr)));
    pool_destroy(pool);
}

void print_preparation(const session *asked)
{
    const blob file = workload_sky_file();
    contender alone = {.run = prepare_environment, .context = &(byte_span){file.bytes, file.size}};
    measure(&alone, 1, 1, asked->frames);
    printf("Preparing a 2048x1024 environment: %.1f ms\n", alone.median_ms);
    free(file.bytes);
}

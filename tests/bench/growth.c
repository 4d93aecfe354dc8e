/* For every reader: how long a million triangles take to load, and how time and memory grow with a
 * file's triangles, nodes and materials. */
#include "base/clock.h"
#include "base/memory.h"
#include "bench/require.h"
#include "support/archive.h"

#include <chiral/chiral.h>

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 256, RUNS = 3, LOADS = 5, FACTOR = 10, MILLION = 1000000 };

typedef enum dimension { TRIANGLES, NODES, MATERIALS } dimension;

/* Rippled patches side by side. Each is a node with its own mesh. */
typedef struct model_plan {
    uint32_t patches, triangles_each;
    bool has_materials;
} model_plan;

typedef struct patch {
    chiral_mesh mesh;
    float *positions;
    uint32_t *indices;
} patch;

static patch make_patch(const model_plan *plan, uint32_t index)
{
    const uint32_t cells = (uint32_t)sqrt(plan->triangles_each / 2.0), row = cells + 1;
    const uint32_t columns = (uint32_t)ceil(sqrt(plan->patches));
    const uint32_t left = index % columns * row, bottom = index / columns * row;
    patch made = {chiral_mesh_default(),
                  require_memory(calloc((size_t)row * row, sizeof(float[3]))),
                  require_memory(calloc((size_t)row * row, sizeof(uint32_t[6])))};
    for (uint32_t i = 0; i < row * row; i++) {
        const uint32_t x = left + i % row, y = bottom + i / row;
        memcpy(made.positions + 3 * (size_t)i,
               (float[]){(float)x, (float)y, (float)(sin(x * 0.3) * cos(y * 0.2))},
               sizeof(float[3]));
        if (i % row == cells || i / row == cells)
            continue;
        memcpy(made.indices + made.mesh.index_count,
               (uint32_t[]){i, i + 1, i + row, i + 1, i + row + 1, i + row}, sizeof(uint32_t[6]));
        made.mesh.index_count += 6;
    }
    made.mesh.vertex_count = row * row;
    made.mesh.positions = made.positions;
    made.mesh.indices = made.indices;
    return made;
}

static void release_patch(const patch *made)
{
    free(made->positions);
    free(made->indices);
}

static void write_with_library(const model_plan *plan, const char *path)
{
    chiral_error error;
    chiral_scene *scene = require_memory(chiral_scene_create(chiral_basis_default(), nullptr));
    for (uint32_t i = 0; i < plan->patches; i++) {
        patch made = make_patch(plan, i);
        chiral_material material = chiral_material_default();
        material.color = chiral_color_from_srgb(i * 83);
        if (plan->has_materials)
            made.mesh.material =
                require_id(chiral_scene_add_material(scene, &material, &error), &error);
        chiral_node node = chiral_node_default();
        node.mesh = require_id(chiral_scene_add_mesh(scene, &made.mesh, &error), &error);
        require_id(chiral_scene_add_node(scene, &node, &error), &error);
        release_patch(&made);
    }
    require(chiral_scene_save(scene, path, nullptr, &error), error.message);
    chiral_scene_destroy(scene);
}

static void write_ascii_stl(const model_plan *plan, const char *path)
{
    const patch made = make_patch(plan, 0);
    FILE *out = require_memory(fopen(path, "w"));
    fputs("solid patch\n", out);
    for (size_t i = 0; i < made.mesh.index_count; i++) {
        const float *at = made.positions + 3 * (size_t)made.indices[i];
        fprintf(out, "%s   vertex %e %e %e\n%s",
                i % 3 == 0 ? " facet normal 0 0 1\n  outer loop\n" : "", at[0], at[1], at[2],
                i % 3 == 2 ? "  endloop\n endfacet\n" : "");
    }
    fputs("endsolid patch\n", out);
    require(fclose(out) == 0, path);
    release_patch(&made);
}

static void print_lists(FILE *out, const patch *made, const char *vertex_label,
                        const char *face_label, uint32_t first_index)
{
    for (size_t i = 0; i < made->mesh.vertex_count; i++) {
        const float *at = made->positions + 3 * i;
        fprintf(out, "%s%f %f %f\n", vertex_label, at[0], at[1], at[2]);
    }
    for (size_t i = 0; i < made->mesh.index_count; i += 3) {
        const uint32_t *corners = made->indices + i;
        fprintf(out, "%s%u %u %u\n", face_label, first_index + corners[0], first_index + corners[1],
                first_index + corners[2]);
    }
}

/* The library's own writer would say "s off", and such a mesh needs no normals. */
static void write_smooth_obj(const model_plan *plan, const char *path)
{
    const patch made = make_patch(plan, 0);
    FILE *out = require_memory(fopen(path, "w"));
    print_lists(out, &made, "v ", "f ", 1);
    require(fclose(out) == 0, path);
    release_patch(&made);
}

/* As scanners write it, with no normals. */
static FILE *start_ply(const char *path, const char *encoding, const chiral_mesh *mesh)
{
    FILE *out = require_memory(fopen(path, "w"));
    fprintf(out,
            "ply\nformat %s 1.0\nelement vertex %u\nproperty float x\nproperty float y\n"
            "property float z\nelement face %u\nproperty list uchar int vertex_indices\n"
            "end_header\n",
            encoding, mesh->vertex_count, mesh->index_count / 3);
    return out;
}

static void write_text_ply(const model_plan *plan, const char *path)
{
    const patch made = make_patch(plan, 0);
    FILE *out = start_ply(path, "ascii", &made.mesh);
    print_lists(out, &made, "", "3 ", 0);
    require(fclose(out) == 0, path);
    release_patch(&made);
}

static void write_binary_ply(const model_plan *plan, const char *path)
{
    const patch made = make_patch(plan, 0);
    FILE *out = start_ply(path, "binary_little_endian", &made.mesh);
    fwrite(made.positions, sizeof(float[3]), made.mesh.vertex_count, out);
    for (size_t i = 0; i < made.mesh.index_count; i += 3) {
        fputc(3, out);
        fwrite(made.indices + i, sizeof *made.indices, 3, out);
    }
    require(fclose(out) == 0, path);
    release_patch(&made);
}

static void write_3mf_object(FILE *out, const model_plan *plan, uint32_t index)
{
    const patch made = make_patch(plan, index);
    fprintf(out, "<object id='%u' pid='1' pindex='%u'><mesh><vertices>", index + 2,
            plan->has_materials ? index : 0);
    for (size_t i = 0; i < 3 * (size_t)made.mesh.vertex_count; i += 3)
        fprintf(out, "<vertex x='%g' y='%g' z='%g'/>\n", made.positions[i], made.positions[i + 1],
                made.positions[i + 2]);
    fputs("</vertices><triangles>", out);
    for (size_t i = 0; i < made.mesh.index_count; i += 3)
        fprintf(out, "<triangle v1='%u' v2='%u' v3='%u'/>\n", made.indices[i], made.indices[i + 1],
                made.indices[i + 2]);
    fputs("</triangles></mesh></object>", out);
    release_patch(&made);
}

static void write_3mf(const model_plan *plan, const char *path)
{
    char *text;
    size_t size;
    FILE *out = require_memory(open_memstream(&text, &size));
    fputs("=== 3D/3dmodel.model\n<model><resources><basematerials id='1'>", out);
    for (uint32_t i = 0; i < (plan->has_materials ? plan->patches : 1); i++)
        fprintf(out, "<base displaycolor='#%06x'/>\n", i * 83);
    fputs("</basematerials>", out);
    for (uint32_t i = 0; i < plan->patches; i++)
        write_3mf_object(out, plan, i);
    fputs("</resources><build>", out);
    for (uint32_t i = 0; i < plan->patches; i++)
        fprintf(out, "<item objectid='%u'/>\n", i + 2);
    fputs("</build></model>", out);
    fclose(out);

    chiral_error error;
    const blob archive = archive_pack(text, size);
    require(chiral_file_save(path, archive.bytes, archive.size, &error), error.message);
    free(archive.bytes);
    free(text);
}

static void load_and_draw(const model_plan *, const char *path)
{
    static uint8_t pixels[4 * SIDE * SIDE];
    chiral_error error;
    chiral_camera camera;
    chiral_settings settings = chiral_settings_default();
    settings.width = settings.height = SIDE;
    chiral_scene *scene = chiral_scene_load(path, nullptr, &error);
    chiral_renderer *renderer = require_memory(chiral_renderer_create(nullptr, nullptr));
    require(scene && chiral_scene_camera(scene, &settings, &camera, &error) &&
                chiral_render(renderer, scene, &camera, &settings,
                              &(chiral_target){.color = pixels}, &error),
            error.message);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(scene);
}

static void load(const model_plan *, const char *path)
{
    chiral_error error;
    chiral_scene *scene = chiral_scene_load(path, nullptr, &error);
    require(scene, error.message);
    chiral_scene_destroy(scene);
}

typedef struct cost {
    double ms, cpu_ms, megabytes;
} cost;

typedef void step(const model_plan *plan, const char *path);

/* In a process of its own, so that its peak memory is its own. */
static cost run_apart(step *work, const model_plan *plan, const char *path)
{
    fflush(stdout);
    int64_t mark = clock_nanoseconds();
    const pid_t child = fork();
    if (child == 0) {
        work(plan, path);
        exit(EXIT_SUCCESS);
    }
    int status;
    struct rusage used;
    require(child > 0 && wait4(child, &status, 0, &used) == child && status == 0, path);
    return (cost){1e-6 * (double)clock_lap(&mark),
                  1e3 * (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                      1e-3 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec),
                  (double)used.ru_maxrss / 1024};
}

typedef struct format {
    const char *name, *path;
    step *write;
    dimension last; /* That it can hold. */
} format;

static const format FORMATS[] = {
    {"Binary STL", "a.stl", write_with_library, TRIANGLES},
    {"ASCII STL", "a.stl", write_ascii_stl, TRIANGLES},
    {"Binary PLY", "a.ply", write_binary_ply, TRIANGLES},
    {"Text PLY", "a.ply", write_text_ply, TRIANGLES},
    {"OBJ", "a.obj", write_smooth_obj, TRIANGLES},
    {"Faceted OBJ", "a.obj", write_with_library, MATERIALS},
    {"GLB", "a.glb", write_with_library, MATERIALS},
    {"3MF", "a.3mf", write_3mf, MATERIALS},
    {"Scene file", "a.json", write_with_library, MATERIALS},
};

static void write_file(const format *kind, dimension grown, uint32_t count)
{
    const model_plan plan = {grown == TRIANGLES ? 1 : count, grown == TRIANGLES ? count : 2,
                             grown == MATERIALS};
    run_apart(kind->write, &plan, kind->path);
}

static cost least_cost(step *work, const char *path, int runs)
{
    cost least = {INFINITY, INFINITY, INFINITY};
    for (int i = 0; i < runs; i++) {
        const cost run = run_apart(work, nullptr, path);
        least = (cost){fmin(least.ms, run.ms), fmin(least.cpu_ms, run.cpu_ms),
                       fmin(least.megabytes, run.megabytes)};
    }
    return least;
}

static void print_loading(const format *kind)
{
    struct stat status = {};
    write_file(kind, TRIANGLES, MILLION);
    require(stat(kind->path, &status) == 0, kind->path);
    const double megabytes = 1e-6 * (double)status.st_size;
    const cost least = least_cost(load, kind->path, LOADS);
    printf("| %s | %.0f | %.0f | %.0f | %.0f |\n", kind->name, megabytes, least.ms,
           1e3 * megabytes / least.ms, least.megabytes);
    remove(kind->path);
}

static void print_growth(const format *kind, dimension grown)
{
    static const char *const dimensions[] = {"triangles", "nodes", "materials"};
    const uint32_t count = grown == TRIANGLES ? 100000 : 5000;
    write_file(kind, grown, count);
    const cost small = least_cost(load_and_draw, kind->path, RUNS);
    write_file(kind, grown, FACTOR * count);
    const cost large = least_cost(load_and_draw, kind->path, RUNS);
    printf("| %s | %u %s | %.0f to %.0f | %.1f | %.0f to %.0f | %.1f |\n", kind->name, count,
           dimensions[grown], small.cpu_ms, large.cpu_ms, large.cpu_ms / small.cpu_ms,
           small.megabytes, large.megabytes, large.megabytes / small.megabytes);
    remove(kind->path);
}

static bool is_chosen(const format *kind, const char *name)
{
    return !name || strcmp(kind->name, name) == 0;
}

int main(int argc, char **argv)
{
    const bool times_loading = argc == 1 || strcmp(argv[1], "loading") == 0;
    const bool times_growth = argc == 1 || strcmp(argv[1], "growth") == 0;
    require(argc <= 3 && (times_loading || times_growth),
            "usage: chiral_growth [loading|growth [FORMAT]]");
    const char *only = argc == 3 ? argv[2] : nullptr;
    char folder[] = "/tmp/chiral-growth-XXXXXX";
    require(mkdtemp(folder) && chdir(folder) == 0, "cannot make a folder in /tmp");
    if (times_loading)
        puts("| Format | File MB | ms | MB/s | Peak MB |\n|---|---|---|---|---|");
    for (size_t i = 0; times_loading && i < COUNT_OF(FORMATS); i++)
        if (is_chosen(&FORMATS[i], only))
            print_loading(&FORMATS[i]);
    if (times_growth)
        puts("\n| Format | Grows from | CPU ms | Ratio | Peak MB | Ratio |\n"
             "|---|---|---|---|---|---|");
    for (size_t i = 0; times_growth && i < COUNT_OF(FORMATS); i++)
        for (dimension grown = TRIANGLES; grown <= MATERIALS; grown++)
            if (grown <= FORMATS[i].last && is_chosen(&FORMATS[i], only))
                print_growth(&FORMATS[i], grown);
    remove("a.mtl");
    return rmdir(folder) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Many pictures from one command: thumbnails of a folder, and labelled views of one model. */
#include "bench/generate.h"
#include "bench/process.h"
#include "bench/require.h"
#include "bench/tables.h"
#include "cli/clock.h"

#include <chiral/save.h>

#include <unistd.h>

#define HELMET SAMPLES_FOLDER "/bench/helmet/helmet.gltf"
#define VIEWS "sphere:120"

enum { VIEW_COUNT = 120, FEW_FILES = 1000, MANY_FILES = 10000 };

static void save(const chiral_scene *scene, const char *path)
{
    chiral_error error;
    require(chiral_scene_save(scene, path, nullptr, &error), error.message);
}

/* 20,000 triangles. */
static void write_part(const void *path)
{
    chiral_scene *scene = require_memory(chiral_scene_create(chiral_basis_default(), nullptr));
    const chiral_id grey = generate_material(scene, generate_grey());
    generate_node(scene, generate_surface(scene, surface_knot, 250, 40, grey), (vec3){}, 0);
    save(scene, path);
}

static void write_globe(const void *path)
{
    save(workload_globe().scene, path);
}

/* One run has enough pictures to even out, and a second would time the replacing of files. */
static void print_row(const char *name, process *command, int pictures)
{
    const double start_ms = now_ms();
    process_run(command);
    printf("| %-40s | %8d | %8.0f | %7.1f |\n", name, pictures,
           pictures / (now_ms() - start_ms) * 1000, command->peak_megabytes);
}

/* The files are links to one, which spares the disk ten gigabytes. Each is loaded for itself. */
static void print_thumbnails(const session *asked, int count)
{
    folder_enter();
    call_apart(write_part, "0.stl");
    for (int i = 1; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%d.stl", i);
        require(link("0.stl", name) == 0, "cannot link a file");
    }
    process command = {.words = {CHIRAL_PROGRAM, "render", ".", "-o", "./", "--size", "256x256",
                                 "--isa", asked->isa_name}};
    print_row("256x256 thumbnails of STL files", &command, count);
    folder_leave();
}

static void print_views(const session *asked)
{
    folder_enter();
    const bool has_sample = access(HELMET, F_OK) == 0;
    if (!has_sample)
        call_apart(write_globe, "globe.glb");
    process command = {.words = {CHIRAL_PROGRAM, "render", has_sample ? HELMET : "globe.glb",
                                 "--views", VIEWS, "--size", "512x512", "-o", "{view}.png",
                                 "--pass=depth=depth{view}.npy", "--pass=normal=normal{view}.npy",
                                 "--pass=instance=instance{view}.npy", "--isa", asked->isa_name}};
    print_row(has_sample ? "512x512 views of helmet, with 3 passes"
                         : "512x512 views of globe, with 3 passes",
              &command, VIEW_COUNT);
    folder_leave();
}

void print_batches(const session *asked)
{
    puts("Many pictures, whole process, written to disk. Memory is that of the largest process.\n"
         "\n| Job                                      | Pictures | A second | Peak MB |"
         "\n|------------------------------------------|---------:|---------:|--------:|");
    print_views(asked);
    print_thumbnails(asked, FEW_FILES);
    print_thumbnails(asked, MANY_FILES);
}

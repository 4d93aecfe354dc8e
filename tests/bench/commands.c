/* From a file to a PNG with default settings, as whole processes: chiral beside F3D. */
#include "base/memory.h"
#include "bench/measure.h"
#include "bench/process.h"
#include "bench/require.h"
#include "bench/tables.h"

#include <chiral/save.h>

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* An input is a sample, or is written from one. Without the samples, a generated scene stands in.
 */
static const struct input {
    const char *name, *sample;
    bool is_converted;
    const char *stand_in;
    workload (*make)(void);
} INPUTS[] = {
    {"bunny.stl", "bench/bunny/bunny.gltf", true, "knot.stl", workload_knot},
    {"bunny.obj", "models/obj/stanford-bunny.obj", false, "knot.obj", workload_knot},
    {"bunny.ply", "bench/bunny/bunny.gltf", true, "knot.ply", workload_knot},
    {"dense.stl", "bench/dense/dense.gltf", true, "million.stl", workload_million},
    {"dense.ply", "bench/dense/dense.gltf", true, "million.ply", workload_million},
    {"DamagedHelmet.glb", "models/khronos/DamagedHelmet/glTF-Binary/DamagedHelmet.glb", false,
     "globe.glb", workload_globe},
};

static bool find_sample(const struct input *input, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", SAMPLES_FOLDER, input->sample);
    return access(path, F_OK) == 0;
}

static void write_input(const void *context)
{
    const struct input *input = context;
    char path[PATH_MAX];
    const bool has_sample = find_sample(input, path);
    const workload job = has_sample ? workload_load(path) : input->make();
    chiral_error error;
    require(
        chiral_scene_save(job.scene, has_sample ? input->name : input->stand_in, nullptr, &error),
        error.message);
}

static bool is_installed(const char *program)
{
    const char *folders = getenv("PATH");
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        char path[PATH_MAX];
        length = strcspn(folders, ":");
        snprintf(path, sizeof path, "%.*s/%s", (int)length, folders, program);
        if (access(path, X_OK) == 0)
            return true;
    }
    return false;
}

/* Starts an X server on a free display, and sets DISPLAY once it is ready. */
static pid_t start_display(void)
{
    int ends[2];
    require(pipe(ends) == 0, "cannot make a pipe");
    const pid_t server = fork();
    if (server == 0) {
        char descriptor[16];
        snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-screen", "0", "1280x1280x24", "-noreset",
               "-nolisten", "tcp", (char *)nullptr);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    FILE *answer = require_memory(fdopen(ends[0], "r"));
    char display[16] = ":";
    require(server > 0 && fgets(display + 1, sizeof display - 1, answer), "Xvfb did not start");
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    return server;
}

static void print_row(const session *asked, const char *name, const char *path, bool has_peer)
{
    process ours = {
        .words = {CHIRAL_PROGRAM, "render", path, "-o", "chiral.png", "--isa", asked->isa_name}};
    process theirs = {.words = {"f3d", path, "--output", "f3d.png", "--resolution", "1024,1024"}};
    contender both[] = {{.run = process_run, .context = &ours},
                        {.run = process_run, .context = &theirs}};
    measure(both, has_peer ? 2 : 1, asked->rounds, 1);
    printf("| %-20s | %9.1f | %7.0f |", name, both[0].median_ms, ours.peak_megabytes);
    if (has_peer)
        printf(" %7.0f | %7.0f | %10.1f | %12.1f |\n", both[1].median_ms, theirs.peak_megabytes,
               both[1].median_ms / both[0].median_ms, theirs.peak_megabytes / ours.peak_megabytes);
    else
        printf(" %7s | %7s | %10s | %12s |\n", "", "", "", "");
}

static void print_triangle(const session *asked)
{
    process ours = {.words = {CHIRAL_PROGRAM, "render", (SOURCE_FOLDER "/scenes/triangle.json"),
                              "--size", "256x256", "-o", "triangle.png", "--isa", asked->isa_name}};
    contender alone = {.run = process_run, .context = &ours};
    measure(&alone, 1, asked->rounds, asked->frames);
    printf("\nOne triangle to a 256x256 PNG: %.2f ms\n", alone.median_ms);
}

void print_commands(const session *asked)
{
    const bool has_peer = is_installed("f3d") && is_installed("Xvfb");
    const pid_t display = has_peer ? start_display() : 0;
    printf("File to 1024x1024 PNG, whole process, median of %zu runs\n", asked->rounds);
    if (!has_peer)
        puts("F3D is skipped. It needs: apt-get install f3d xvfb");
    puts("\n| File                 | chiral ms | Peak MB |  F3D ms | Peak MB | Time ratio | Memory "
         "ratio |"
         "\n|----------------------|----------:|--------:|--------:|--------:|-----------:|--------"
         "-----:|");
    char path[PATH_MAX];
    for (char *const *model = asked->models; *model; model++) {
        require(realpath(*model, path), "a model is not there");
        folder_enter();
        print_row(asked, basename(*model), path, has_peer);
        folder_leave();
    }
    folder_enter();
    for (size_t i = 0; !*asked->models && i < COUNT_OF(INPUTS); i++) {
        const bool has_sample = find_sample(&INPUTS[i], path);
        const bool is_written = !has_sample || INPUTS[i].is_converted;
        const char *name = has_sample ? INPUTS[i].name : INPUTS[i].stand_in;
        if (is_written)
            call_apart(write_input, &INPUTS[i]);
        print_row(asked, name, is_written ? name : path, has_peer);
    }
    print_triangle(asked);
    folder_leave();
    if (has_peer) {
        kill(display, SIGTERM);
        waitpid(display, nullptr, 0);
    }
}

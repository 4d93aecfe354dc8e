#include "bench/process.h"

#include "bench/require.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];
static int home;

static double wait_for_megabytes(pid_t child, const char *name)
{
    int status;
    struct rusage used;
    if (wait4(child, &status, 0, &used) != child || status != 0) {
        fprintf(stderr, "bench: %s failed; its files are in %s\n", name, folder);
        exit(EXIT_FAILURE);
    }
    return (double)used.ru_maxrss * 1024 / 1e6;
}

void process_run(void *context)
{
    process *self = context;
    pid_t child;
    require(posix_spawnp(&child, self->words[0], nullptr, nullptr, (char **)self->words, environ) ==
                0,
            "cannot start a program");
    self->peak_megabytes = wait_for_megabytes(child, self->words[0]);
}

void call_apart(void (*function)(const void *context), const void *context)
{
    fflush(stdout);
    const pid_t child = fork();
    require(child >= 0, "cannot start a process");
    if (child == 0) {
        function(context);
        _exit(EXIT_SUCCESS);
    }
    wait_for_megabytes(child, "making an input");
}

void folder_enter(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/chiral-bench-XXXXXX", parent && *parent ? parent : "/tmp");
    home = open(".", O_PATH | O_CLOEXEC);
    require(home >= 0 && mkdtemp(folder) && chdir(folder) == 0, "cannot make a temporary folder");
}

void folder_leave(void)
{
    glob_t files = {};
    glob("*", 0, nullptr, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        remove(files.gl_pathv[i]);
    globfree(&files);
    require(fchdir(home) == 0 && rmdir(folder) == 0, "cannot remove the temporary folder");
    close(home);
}

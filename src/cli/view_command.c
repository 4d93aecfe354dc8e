/* chiral view: hands over to the viewer. That is a program of its own, beside this one, so that
 * nothing else needs SDL2. */
#include "options.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VIEWER_NAME "chiral-view"
#define USE_RENDER "chiral render INPUT -o OUT.png needs no viewer"

#ifndef SDL_LIBRARY /* See src/viewer/CMakeLists.txt. */
#define SDL_LIBRARY ""
#endif

/* Or the dynamic loader would end the viewer, with a message that names no remedy. RTLD_NOLOAD only
 * looks for the file, and leaves an error if there is none. */
static bool check_sdl(report *out)
{
    if (*SDL_LIBRARY && !dlopen(SDL_LIBRARY, RTLD_LAZY | RTLD_NOLOAD) && dlerror())
        return fail_system(out,
                           "the viewer needs SDL2, and %s cannot be loaded; install it, on Debian "
                           "with apt install libsdl2-2.0-0; " USE_RENDER,
                           SDL_LIBRARY);
    return true;
}

static bool run(const request *asked, report *out)
{
    if (!check_sdl(out))
        return false;
    char path[PATH_MAX + sizeof VIEWER_NAME];
    if (!realpath("/proc/self/exe", path))
        return fail_system(out, "the viewer cannot be found: /proc/self/exe: %s; run " VIEWER_NAME,
                           strerror(errno));
    memcpy(strrchr(path, '/') + 1, VIEWER_NAME, sizeof VIEWER_NAME);

    char **arguments = calloc(asked->word_count + 2, sizeof *arguments);
    if (!arguments)
        return fail_memory(out);
    arguments[0] = path;
    memcpy(arguments + 1, asked->words, asked->word_count * sizeof *arguments);
    execv(path, arguments);
    (void)fail_system(out,
                      "%s cannot be started: %s; it is built where SDL2 is installed "
                      "(libsdl2-dev), and " USE_RENDER,
                      path, strerror(errno));
    free(arguments);
    return false;
}

const command view_command = {
    .name = "view",
    .synopsis = "chiral view INPUT... [OPTION...]",
    .summary = "Look at models and scenes in a window.",
    .description = "Shows what chiral render draws with the same options, and reloads it when its "
                   "files are saved. Drag to orbit, and press H for the keys; R prints the "
                   "chiral render command for the view. The left and right arrows go through "
                   "several inputs, or through a folder.",
    .examples = "  chiral view model.glb\n"
                "  chiral view parts/ --grid --axes --size 1280x720\n"
                "  chiral view scene.json --size 1280x720 --measure 600\n",
    .groups = GROUP_WINDOW | GROUPS_VIEW,
    .inputs = MANY_INPUTS,
    .run = run,
};

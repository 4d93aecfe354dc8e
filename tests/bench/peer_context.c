#include "bench/peer_context.h"

#include "bench/require.h"
#include "bench/workloads.h"

#include <EGL/eglext.h>
#include <glob.h>
#include <malloc.h>
#include <sched.h>
#include <string.h>

static bool is_worker(const char *name_path)
{
    blob name;
    const bool found = file_read(name_path, 64, &name, nullptr) &&
                       strncmp((const char *)name.bytes, "llvmpipe-", strlen("llvmpipe-")) == 0;
    free(name.bytes);
    return found;
}

/* Left alone, a small virtual machine often runs two of llvmpipe's workers on one core. */
static void pin_workers(void)
{
    cpu_set_t allowed;
    glob_t threads;
    require(sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                glob("/proc/self/task/*/comm", 0, nullptr, &threads) == 0,
            "cannot list this process's threads");
    int core = -1;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        if (!is_worker(threads.gl_pathv[i]))
            continue;
        for (core++; !CPU_ISSET(core % CPU_SETSIZE, &allowed);)
            core++;
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(core % CPU_SETSIZE, &one);
        const long id = strtol(threads.gl_pathv[i] + strlen("/proc/self/task/"), nullptr, 10);
        sched_setaffinity((pid_t)id, sizeof one, &one);
    }
    globfree(&threads);
}

/* llvmpipe frees its bins after every frame. If malloc hands them back to the kernel, faulting them
 * in again adds a quarter to the frame time of a large mesh. */
static void keep_freed_memory(void)
{
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

EGLContext peer_context_open(void)
{
    keep_freed_memory();
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(eglInitialize(display, nullptr, nullptr),
            "EGL does not start; install libgl1-mesa-dri");
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, nullptr, nullptr, context), "EGL has no OpenGL 3.3");
    require(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"),
            "Mesa chose a driver other than llvmpipe; unset GALLIUM_DRIVER");
    return context;
}

void peer_context_close(EGLContext context)
{
    require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
    EGLDisplay display = eglGetCurrentDisplay();
    eglMakeCurrent(display, nullptr, nullptr, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

static void attach(GLenum attachment, GLenum format, GLsizei samples)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                     BENCH_WIDTH, BENCH_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

GLuint peer_framebuffer(GLsizei samples, GLboolean with_depth)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    if (with_depth)
        attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE,
            "llvmpipe lacks a framebuffer format");

    /* A worker has surely named itself only once it has done some work. */
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    pin_workers();
    return framebuffer;
}

#include "window.h"

#include "hud.h"
#include "json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static constexpr double SCREEN_SHARE = 0.9; /* Leaves room for a title bar. */
#define USE_RENDER "chiral render INPUT -o OUT.png needs none"

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool display_connect(report *out)
{
    /* Left to choose, SDL would settle for a driver whose windows nobody can see. X comes first
     * because only there does SDL blit without OpenGL. */
    if (!is_set("SDL_VIDEODRIVER")) {
        if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"))
            return fail_system(out, "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is "
                                    "set; " USE_RENDER);
        setenv("SDL_VIDEODRIVER", is_set("DISPLAY") ? "x11" : "wayland", true);
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return fail_system(out, "there is no display that answers: %s; " USE_RENDER,
                           SDL_GetError());
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_StopTextInput(); /* An input method would take the letters. */
    return true;
}

static void *ring_bell(void *argument)
{
    const window *w = argument;
    for (;;) {
        struct epoll_event ready;
        if (epoll_wait(w->bell_set, &ready, 1, -1) != 1)
            continue;
        if (ready.data.fd == w->bell_stop)
            return nullptr;
        SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    }
}

/* Edge-triggered, since it is the main thread that reads them. */
static bool hang_bell(window *w, const session *s)
{
    w->bell_set = epoll_create1(EPOLL_CLOEXEC);
    w->bell_stop = eventfd(0, EFD_CLOEXEC);
    const int sources[] = {w->bell_stop, s->files.job_done, s->files.saves.events};
    bool ok = w->bell_set >= 0 && w->bell_stop >= 0;
    for (size_t i = 0; ok && i < COUNT_OF(sources); i++) {
        struct epoll_event wanted = {.events = EPOLLIN | EPOLLET, .data.fd = sources[i]};
        ok = sources[i] < 0 || epoll_ctl(w->bell_set, EPOLL_CTL_ADD, sources[i], &wanted) == 0;
    }
    w->has_bell = ok && (errno = pthread_create(&w->bell, nullptr, ring_bell, w)) == 0;
    return w->has_bell || fail_system(s->out, "the viewer cannot start: %s", strerror(errno));
}

/* Wayland measures a window in units of several pixels. */
static double pixels_per_unit(const window *w)
{
    int units;
    SDL_GetWindowSize(w->handle, &units, nullptr);
    const SDL_Surface *surface = SDL_GetWindowSurface(w->handle);
    return surface && units > 0 ? (double)surface->w / units : 1;
}

static SDL_Point size_in_units(uint32_t width, uint32_t height, double pixels, bool may_shrink)
{
    double share = 1 / pixels;
    SDL_Rect room;
    if (may_shrink && SDL_GetDisplayUsableBounds(0, &room) == 0 &&
        (width * share > room.w || height * share > room.h))
        share = SCREEN_SHARE * fmin((double)room.w / width, (double)room.h / height);
    return (SDL_Point){(int)fmax(round(width * share), 1), (int)fmax(round(height * share), 1)};
}

void window_resize(const window *w, uint32_t width, uint32_t height, bool may_shrink)
{
    const SDL_Point size = size_in_units(width, height, pixels_per_unit(w), may_shrink);
    SDL_SetWindowSize(w->handle, size.x, size.y);
}

static void set_title(window *w, const session *s)
{
    char title[sizeof w->title];
    hud_title(s, title, sizeof title);
    if (strcmp(title, w->title) == 0)
        return;
    memcpy(w->title, title, sizeof title);
    json_t *utf8 = json_from_text(title);
    SDL_SetWindowTitle(w->handle, json_string_value(utf8));
    json_decref(utf8);
}

bool window_open(window *w, session *s, uint32_t width, uint32_t height, bool may_shrink)
{
    const SDL_Point size = size_in_units(width, height, 1, may_shrink);
    w->handle =
        SDL_CreateWindow("chiral", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, size.x, size.y,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    if (!w->handle)
        return fail_system(s->out, "the window cannot be opened: %s", SDL_GetError());
    set_title(w, s);
    SDL_ShowWindow(w->handle);
    if (pixels_per_unit(w) != 1)
        window_resize(w, width, height, may_shrink);
    SDL_DisplayMode mode;
    if (SDL_GetDesktopDisplayMode(0, &mode) == 0 && mode.refresh_rate > 60)
        s->frame_interval = 1.0 / mode.refresh_rate;
    return hang_bell(w, s);
}

void window_close(window *w)
{
    if (!w->handle)
        return;
    if (w->has_bell) {
        eventfd_write(w->bell_stop, 1);
        pthread_join(w->bell, nullptr);
    }
    close(w->bell_set);
    close(w->bell_stop);
    /* The window lasts until the process ends. SDL wakes itself through a second connection to X,
     * and if such a message finds the window destroyed, Xlib ends the program with status 1. */
    SDL_HideWindow(w->handle);
    free(w->screen.pixels);
}

void window_wait(double until)
{
    const double milliseconds = ceil((until - seconds_now()) * 1e3);
    if (isinf(until))
        SDL_WaitEvent(nullptr);
    else if (milliseconds > 0)
        SDL_WaitEventTimeout(nullptr, (int)milliseconds);
}

bool window_follow_size(window *w, session *s)
{
    const SDL_Surface *surface = SDL_GetWindowSurface(w->handle);
    if (!surface)
        return fail_system(s->out, "the window cannot be drawn in: %s", SDL_GetError());
    const uint32_t width = SDL_min(surface->w, CHIRAL_MAX_PICTURE_SIDE);
    const uint32_t height = SDL_min(surface->h, CHIRAL_MAX_PICTURE_SIDE);
    if (width == w->screen.width && height == w->screen.height)
        return true;
    free(w->screen.pixels);
    w->screen = (chiral_image){width, height, malloc(4 * (size_t)width * height)};
    s->scale = pixels_per_unit(w) * desktop_scale(w->handle);
    session_resize(s, width, height);
    return w->screen.pixels || fail_memory(s->out);
}

bool window_blit(window *w, const session *s)
{
    set_title(w, s);
    const SDL_Surface *surface = SDL_GetWindowSurface(w->handle);
    const int width = (int)w->screen.width, height = (int)w->screen.height;
    return (surface &&
            SDL_ConvertPixels(SDL_min(width, surface->w), SDL_min(height, surface->h),
                              SDL_PIXELFORMAT_RGBA32, w->screen.pixels, 4 * width,
                              surface->format->format, surface->pixels, surface->pitch) == 0 &&
            SDL_UpdateWindowSurface(w->handle) == 0) ||
           fail_system(s->out, "the window cannot be drawn in: %s", SDL_GetError());
}

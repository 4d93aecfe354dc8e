/* The window, its events and the blit: all that SDL is used for. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "session.h"

#include <SDL.h>

/* Starts as all zeros. */
typedef struct window {
    SDL_Window *handle;
    chiral_image screen; /* What is painted for it, at its size in pixels. */
    char title[512];

    /* SDL cannot wait for descriptors, so a thread does, and sends it an event. */
    pthread_t bell;
    int bell_set, bell_stop;
    bool has_bell;
} window;

/* Fails if there is no display. Disconnect even then. */
bool display_connect(report *out);

/* With `may_shrink`, a size that the screen has no room for keeps only its shape. */
bool window_open(window *w, session *s, uint32_t width, uint32_t height, bool may_shrink);
void window_resize(const window *w, uint32_t width, uint32_t height, bool may_shrink);
void window_close(window *w);

/* Sleeps until there is an event, news of a file, or the time of seconds_now is `until`. */
void window_wait(double until);

/* Tells the session its size and scale, and makes `screen` match. */
bool window_follow_size(window *w, session *s);

/* From 1 to 4 under X, and else 1. */
double desktop_scale(SDL_Window *handle);

/* Shows `screen`. */
bool window_blit(window *w, const session *s);

/* Hands all waiting events to the controls. */
void window_take_events(const window *w, session *s);

#endif

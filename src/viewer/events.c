/* From SDL's events to the controls. */
#include "window.h"

#include "controls.h"
#include "loading.h"

/* Digits go by their place, since some keyboards need Shift for them. */
static int key_of(SDL_Keysym key)
{
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        return '1' + (int)(key.scancode - SDL_SCANCODE_1);
    if (key.scancode >= SDL_SCANCODE_KP_1 && key.scancode <= SDL_SCANCODE_KP_9)
        return '1' + (int)(key.scancode - SDL_SCANCODE_KP_1);
    switch (key.sym) {
    case SDLK_KP_ENTER:
        return KEY_ENTER;
    case SDLK_LEFT:
        return KEY_LEFT;
    case SDLK_RIGHT:
        return KEY_RIGHT;
    case SDLK_UP:
        return KEY_UP;
    case SDLK_F12:
        return KEY_F12;
    default:
        return key.sym < 128 ? key.sym : 0;
    }
}

static void take_key(session *s, const SDL_KeyboardEvent *event)
{
    const SDL_Keysym key = event->keysym;
    const bool is_down = event->state == SDL_PRESSED;
    const bool is_letter = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    const int place = is_letter ? 'a' + (int)(key.scancode - SDL_SCANCODE_A) : 0;
    s->holds_shift = key.mod & KMOD_SHIFT;
    if (event->repeat || (is_down && (key.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI))) ||
        flight_key(s, place, is_down) || !is_down)
        return;
    /* A keyboard without Latin letters has them where a US one does. */
    key_press(s, key_of(key) ? key_of(key) : place);
}

static void take_event(session *s, const SDL_Event *event, double pixels)
{
    const SDL_MouseButtonEvent *button = &event->button;
    switch (event->type) {
    case SDL_QUIT:
        s->is_over = true;
        break;
    case SDL_WINDOWEVENT:
        s->needs_overlay |= event->window.event == SDL_WINDOWEVENT_EXPOSED;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(s, &event->key);
        break;
    case SDL_MOUSEMOTION:
        mouse_move(s, (event->motion.x + 0.5) * pixels, (event->motion.y + 0.5) * pixels);
        break;
    case SDL_MOUSEBUTTONDOWN:
        mouse_move(s, (button->x + 0.5) * pixels, (button->y + 0.5) * pixels);
        if (button->button <= SDL_BUTTON_RIGHT) /* They are numbered as ours are. */
            mouse_press(s, button->button);
        break;
    case SDL_MOUSEBUTTONUP:
        mouse_release(s, button->button, button->clicks);
        break;
    case SDL_MOUSEWHEEL:
        mouse_scroll(s, event->wheel.preciseY);
        break;
    case SDL_DROPFILE:
        loading_drop(s, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    default:
        break;
    }
}

void window_take_events(const window *w, session *s)
{
    int units;
    SDL_GetWindowSize(w->handle, &units, nullptr);
    const double pixels = (double)w->screen.width / units;
    for (SDL_Event event; !s->is_over && SDL_PollEvent(&event);)
        take_event(s, &event, pixels);
}

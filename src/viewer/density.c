/* How much larger an X desktop wants its text. SDL reports the monitor's physical density instead,
 * which is not what the user chose, and is unknown for a remote or virtual screen. */
#include "window.h"

#include <SDL_syswm.h>
#include <math.h>
#include <stdlib.h>

static constexpr double ORDINARY_DPI = 96.0;
static constexpr double MILLIMETRES_AN_INCH = 25.4;

double desktop_scale(SDL_Window *handle)
{
    SDL_SysWMinfo system;
    SDL_VERSION(&system.version)
    if (!SDL_GetWindowWMInfo(handle, &system) || system.subsystem != SDL_SYSWM_X11)
        return 1;
    Display *display = system.info.x11.display;
    Screen *screen = DefaultScreenOfDisplay(display);
    const char *setting = XGetDefault(display, "Xft", "dpi");
    const int millimetres = HeightMMOfScreen(screen);
    const double dpi = setting ? strtod(setting, nullptr)
                       : millimetres > 0
                           ? HeightOfScreen(screen) * MILLIMETRES_AN_INCH / millimetres
                           : ORDINARY_DPI;
    /* Whole halves keep the font crisp. */
    return fmin(fmax(floor(2 * dpi / ORDINARY_DPI + 0.25) / 2, 1), 4);
}

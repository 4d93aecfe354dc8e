#include "progress.h"

#include "clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REFRESH_MS = 100, LONGEST_BAR = 30, USUAL_COLUMNS = 80 };

progress_bar progress_start(const char *unit)
{
    const char *terminal = getenv("TERM");
    const double now = now_ms();
    return (progress_bar){.unit = unit,
                          .has_terminal =
                              isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
                          .start_ms = now,
                          .shown_ms = now};
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : USUAL_COLUMNS;
}

static void describe_wait(double seconds, char *text, size_t size)
{
    const unsigned whole = seconds < 1e9 ? (unsigned)seconds + 1 : 1000000000;
    if (whole < 3600)
        snprintf(text, size, ", %u:%02u left", whole / 60, whole % 60);
    else
        snprintf(text, size, ", %u:%02u:%02u left", whole / 3600, whole / 60 % 60, whole % 60);
}

void progress_show(progress_bar *bar, double done, size_t skipped, size_t total)
{
    if (done >= (double)total) {
        progress_wipe(bar);
        return;
    }
    const double now = now_ms(), worked = done - (double)skipped;
    if (!bar->has_terminal || now - bar->shown_ms < REFRESH_MS)
        return;
    bar->shown_ms = now;
    bar->is_showing = true;

    char wait[48] = "", counts[128];
    if (worked > 0)
        describe_wait((now - bar->start_ms) / 1000 / worked * ((double)total - done), wait,
                      sizeof wait);
    const double share = done / (double)total;
    snprintf(counts, sizeof counts, "%3d%%  %zu of %zu %s%s", (int)(100 * share), (size_t)done,
             total, bar->unit, wait);

    /* A line that wraps could not be drawn over. */
    const int columns = terminal_columns() - 1, room = columns - (int)strlen(counts) - 3;
    const int length = room < LONGEST_BAR ? room : LONGEST_BAR;
    fputc('\r', stderr);
    for (int i = 0; i < length; i++)
        fprintf(stderr, "%s%c%s", i == 0 ? "[" : "", i < (int)(share * length) ? '#' : '-',
                i == length - 1 ? "] " : "");
    fprintf(stderr, "%.*s\033[K", columns, counts);
    fflush(stderr);
}

void progress_wipe(progress_bar *bar)
{
    if (!bar->is_showing)
        return;
    bar->is_showing = false;
    fputs("\r\033[K", stderr);
    fflush(stderr);
}

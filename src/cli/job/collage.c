#include "collage.h"

#include "input.h"
#include "outputs.h"
#include "text.h"

#include <stdlib.h>

/* A turntable takes this long to go round, within these rates. Other views have time to be seen. */
static const double turn_seconds = 4, fastest_turn = 0.02, slowest_view = 0.5;

static double frame_seconds(const job *work)
{
    const request *asked = work->asked;
    const chiral_moment *moments = work->shot.moments;
    if (asked->given[OPTION_DURATION])
        return asked->duration / (double)job_picture_count(work);
    if (work->shot.frame_count > 1 && moments[1].seconds > moments[0].seconds)
        return moments[1].seconds - moments[0].seconds;
    const bool turns =
        !asked->views.takes_cameras && asked->views.set.layout == CHIRAL_VIEWS_TURNTABLE;
    const double step = turn_seconds / (double)job_picture_count(work);
    return !turns || step > slowest_view ? slowest_view : step < fastest_turn ? fastest_turn : step;
}

static bool open_movie(collage *whole, const job *work, report *out)
{
    const chiral_movie_format format =
        text_ends_with(whole->movie_path, ".gif") ? CHIRAL_MOVIE_GIF : CHIRAL_MOVIE_WEBP;
    if (!has_view_set(work->asked) && !input_is_sequence(work->asked))
        report_warn(out, "the GIF or WebP has one frame; --views turntable turns the model, and "
                         "--fps 25 plays its animation");
    whole->frame_seconds = frame_seconds(work);
    whole->movie =
        chiral_movie_create(format, work->views[0].width, work->views[0].height, &out->error);
    return whole->movie;
}

static bool open_sheet(collage *whole, const job *work, report *out)
{
    whole->threads = work->asked->threads;
    uint32_t width, height;
    job_largest_size(work, &width, &height);
    size_t columns = work->asked->columns;
    if (columns == 0 && work->view_count > 1 && work->shot.frame_count > 1)
        columns = work->shot.frame_count; /* A row for each view. */
    return sheet_plan(&whole->grid, job_picture_count(work), columns, width, height,
                      work->asked->limits.picture_side, out) &&
           sheet_start(&whole->grid, out);
}

bool collage_open(collage *whole, const job *work, report *out)
{
    return (!whole->movie_path || open_movie(whole, work, out)) &&
           (!whole->sheet_path || open_sheet(whole, work, out));
}

void collage_close(collage *whole)
{
    chiral_movie_destroy(whole->movie);
    free(whole->grid.image.pixels);
}

/* Such as "front", "3 closeup" or "2  0.50 s". */
static void write_caption(const job *work, size_t picture, char *text, size_t size)
{
    const output_place place = job_place(work, picture);
    const char *label = work->views[place.view].label;
    char number[32] = "", time[64] = "";
    if (!place.view_word && (work->view_count > 1 || work->shot.frame_count == 1))
        snprintf(number, sizeof number, "%zu%s", place.view, label ? " " : "");
    if (work->shot.frame_count > 1)
        snprintf(time, sizeof time, "%s%.2f s", *number || label ? "  " : "",
                 work->shot.moments[place.frame].seconds);
    snprintf(text, size, "%s%s%s", number, label ? label : "", time);
}

bool collage_add(collage *whole, const job *work, size_t picture, const chiral_image *pixels,
                 report *out)
{
    if (whole->sheet_path) {
        char caption[256];
        write_caption(work, picture, caption, sizeof caption);
        sheet_paste(&whole->grid, picture, pixels, caption);
    }
    return !whole->movie ||
           chiral_movie_add(whole->movie, pixels, whole->frame_seconds, &out->error);
}

bool collage_save(collage *whole, report *out)
{
    return (!whole->movie || chiral_movie_save(whole->movie, whole->movie_path, &out->error)) &&
           (!whole->sheet_path ||
            output_save_png(&whole->grid.image, whole->sheet_path, whole->threads, out));
}

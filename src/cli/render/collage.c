#include "collage.h"

#include "../text.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, CAPTION_HEIGHT = 24, CAPTION_SIZE = 18 };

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
    whole->frame_seconds = frame_seconds(work);
    whole->movie =
        chiral_movie_create(format, work->views[0].width, work->views[0].height, &out->error);
    return whole->movie;
}

/* A row for each view of a sequence; otherwise the least that makes the grid no taller than wide.
 */
static size_t choose_columns(const job *work)
{
    const size_t count = job_picture_count(work), asked = work->asked->columns;
    if (asked)
        return asked < count ? asked : count;
    if (work->view_count > 1 && work->shot.frame_count > 1)
        return work->shot.frame_count;
    size_t columns = 1;
    while (columns * columns < count)
        columns++;
    return columns;
}

static bool open_sheet(collage *whole, const job *work, report *out)
{
    job_largest_size(work, &whole->cell_width, &whole->cell_height);
    whole->cell_width += GAP;
    whole->cell_height += CAPTION_HEIGHT;
    const size_t count = job_picture_count(work), columns = choose_columns(work);
    const size_t width = columns * whole->cell_width - GAP;
    const size_t height = (count + columns - 1) / columns * whole->cell_height;
    if (width > CHIRAL_MAX_PICTURE_SIDE || height > CHIRAL_MAX_PICTURE_SIDE)
        return fail_usage(out,
                          "%s: %zu pictures make a sheet of %zux%zu, past the limit of %d a side; "
                          "lower --size, or change --columns",
                          whole->sheet_path, count, width, height, CHIRAL_MAX_PICTURE_SIDE);
    whole->columns = (uint32_t)columns;
    whole->sheet = (chiral_image){(uint32_t)width, (uint32_t)height, calloc(width * height, 4)};
    if (!whole->sheet.pixels)
        return fail_memory(out);
    static const uint8_t board[4] = {24, 26, 30, 255};
    for (size_t i = 0; i < width * height; i++)
        memcpy(whole->sheet.pixels + 4 * i, board, sizeof board);
    return true;
}

bool collage_open(collage *whole, const job *work, report *out)
{
    return (!whole->movie_path || open_movie(whole, work, out)) &&
           (!whole->sheet_path || open_sheet(whole, work, out));
}

void collage_close(collage *whole)
{
    chiral_movie_destroy(whole->movie);
    free(whole->sheet.pixels);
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
    snprintf(text, size, "%s%.*s%s", number, label ? (int)strcspn(label, "\n") : 0,
             label ? label : "", time);
}

static void paste(collage *whole, const job *work, size_t picture, const chiral_image *pixels)
{
    const size_t left = picture % whole->columns * whole->cell_width;
    const size_t top = picture / whole->columns * whole->cell_height;
    const size_t row_size = (size_t)4 * pixels->width;
    for (size_t row = 0; row < pixels->height; row++)
        memcpy(whole->sheet.pixels + 4 * ((top + row) * whole->sheet.width + left),
               pixels->pixels + row * row_size, row_size);

    /* The text starts a character's width into its panel, and half of that down. */
    enum { CHARACTER = CAPTION_SIZE / 2 };
    char caption[128];
    write_caption(work, picture, caption, sizeof caption);
    const size_t room = (whole->cell_width - GAP) / CHARACTER;
    caption[room < sizeof caption ? room : sizeof caption - 1] = '\0';
    const chiral_text_style style = {.size = CAPTION_SIZE, .color = 0xd0d4dcff};
    chiral_image_draw_text(&whole->sheet, (int32_t)left - CHARACTER,
                           (int32_t)(top + whole->cell_height) - CAPTION_HEIGHT - 2, caption,
                           &style);
}

bool collage_add(collage *whole, const job *work, size_t picture, const chiral_image *pixels,
                 report *out)
{
    if (whole->sheet_path)
        paste(whole, work, picture, pixels);
    return !whole->movie ||
           chiral_movie_add(whole->movie, pixels, whole->frame_seconds, &out->error);
}

bool collage_save(collage *whole, report *out)
{
    return (!whole->movie || chiral_movie_save(whole->movie, whole->movie_path, &out->error)) &&
           (!whole->sheet_path ||
            chiral_image_save_png(&whole->sheet, whole->sheet_path, &out->error));
}

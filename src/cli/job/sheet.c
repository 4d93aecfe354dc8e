#include "sheet.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, CAPTION_HEIGHT = 24, CAPTION_SIZE = 18, SMALL_CAPTION_SIZE = 12 };

bool sheet_plan(sheet *grid, size_t count, size_t columns, uint32_t width, uint32_t height,
                uint32_t limit, report *out)
{
    size_t square = 1;
    while (square * square < count)
        square++;
    columns = columns == 0 ? square : count > 0 && count < columns ? count : columns;
    *grid = (sheet){.columns = (uint32_t)columns,
                    .cell_width = width + GAP,
                    .cell_height = height + CAPTION_HEIGHT};
    const size_t across = columns * grid->cell_width - GAP;
    const size_t down = (count + columns - 1) / columns * grid->cell_height;
    if (across > limit || down > limit)
        return fail_usage(out,
                          "--sheet: %zu pictures make a sheet of %zux%zu, past the limit of %u a "
                          "side; lower --size, or change --columns",
                          count, across, down, limit);
    grid->image = (chiral_image){(uint32_t)across, (uint32_t)down, nullptr};
    return true;
}

bool sheet_start(sheet *grid, report *out)
{
    static const uint8_t board[4] = {24, 26, 30, 255};
    const size_t area = (size_t)grid->image.width * grid->image.height;
    if (!(grid->image.pixels = malloc(area * sizeof board)))
        return fail_memory(out);
    for (size_t i = 0; i < area; i++)
        memcpy(grid->image.pixels + 4 * i, board, sizeof board);
    return true;
}

size_t sheet_caption_room(const sheet *grid)
{
    return (grid->cell_width - GAP) / (SMALL_CAPTION_SIZE / 2);
}

/* A long text gets smaller, and then loses its middle, since names often differ only at the end. */
static void write_line(sheet *grid, size_t left, size_t top, const char *text, uint32_t color)
{
    char line[256];
    const size_t length = strcspn(text, "\n"), most = sheet_caption_room(grid);
    const size_t room = most < sizeof line ? most : sizeof line - 1;
    if (length <= room || room < 4)
        snprintf(line, sizeof line, "%.*s", (int)(length < room ? length : room), text);
    else
        snprintf(line, sizeof line, "%.*s..%.*s", (int)(room - 2) / 2, text, (int)(room - 1) / 2,
                 text + length - (room - 1) / 2);
    const bool is_short = strlen(line) * (CAPTION_SIZE / 2) <= grid->cell_width - GAP;
    const int32_t size = is_short ? CAPTION_SIZE : SMALL_CAPTION_SIZE;
    /* The text starts a character's width into its panel, and half of that down. */
    const chiral_text_style style = {.size = (uint32_t)size, .color = color};
    chiral_image_draw_text(&grid->image, (int32_t)left - size / 2,
                           (int32_t)top + (is_short ? -2 : 2), line, &style);
}

void sheet_paste(sheet *grid, size_t index, const chiral_image *picture, const char *caption)
{
    const size_t left = index % grid->columns * grid->cell_width;
    const size_t top = index / grid->columns * grid->cell_height;
    const size_t row_size = (size_t)4 * picture->width, height = grid->cell_height - CAPTION_HEIGHT;
    for (size_t row = 0; row < picture->height; row++)
        memcpy(grid->image.pixels + 4 * ((top + row) * grid->image.width + left),
               picture->pixels + row * row_size, row_size);
    if (!picture->pixels && height >= CAPTION_HEIGHT)
        write_line(grid, left, top + height - CAPTION_HEIGHT, "failed", 0xff7a6bff);
    write_line(grid, left, top + height, caption, 0xd0d4dcff);
}

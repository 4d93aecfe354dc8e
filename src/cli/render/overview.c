/* One contact sheet for many inputs. It is made from their first pictures once those are on disk,
 * so it costs a resumed run no drawing. */
#include "batch.h"
#include "job/sheet.h"
#include "outputs.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

bool overview_check(const batch *run, report *out)
{
    const request *asked = run->asked;
    char path[PATH_MAX];
    const file_list one = {&(output_file){.path = path, .kind = OUTPUT_SHEET}, 1};
    return pattern_expand(run->patterns->overview, &(output_place){}, path, out) &&
           guard_check(&run->watch, SIZE_MAX, &one, out) &&
           sheet_plan(&(sheet){}, run->inputs.count, asked->columns, asked->settings.width,
                      asked->settings.height, asked->limits.picture_side, out);
}

typedef bool picture_loader(const char *path, chiral_image *picture, chiral_error *error);

/* That of an input that failed has no size: any file of its name is from an earlier run. */
static bool load_picture(const batch *run, const key_table *failed, size_t input,
                         picture_loader *load, chiral_image *picture, report *out)
{
    const output_place first = {.name = run->inputs.entries[input].name,
                                .view_word = view_word(run->asked, 0)};
    char path[PATH_MAX];
    *picture = (chiral_image){};
    return keys_find(failed, input).count > 0 ||
           (pattern_expand(run->patterns->of[PASS_COLOR], &first, path, out) &&
            load(path, picture, &out->error));
}

/* Scene files may each state a size. */
static bool plan(const batch *run, const key_table *failed, sheet *grid, report *out)
{
    uint32_t width = 1, height = 1;
    for (size_t i = 0; i < run->inputs.count; i++) {
        chiral_image picture;
        if (!load_picture(run, failed, i, chiral_image_load_size, &picture, out))
            return false;
        width = picture.width > width ? picture.width : width;
        height = picture.height > height ? picture.height : height;
    }
    return sheet_plan(grid, run->inputs.count, run->asked->columns, width, height,
                      run->asked->limits.picture_side, out);
}

static bool fill(const batch *run, const key_table *failed, sheet *grid, report *out)
{
    for (size_t i = 0; i < run->inputs.count; i++) {
        chiral_image picture;
        if (!load_picture(run, failed, i, chiral_image_load, &picture, out))
            return false;
        const bool fits = picture.width < grid->cell_width && picture.height < grid->cell_height;
        /* The end of a long name tells the most. */
        const char *name = run->inputs.entries[i].name;
        while (strlen(name) > sheet_caption_room(grid) && strchr(name, '/'))
            name = strchr(name, '/') + 1;
        if (fits)
            sheet_paste(grid, i, &picture, name);
        chiral_image_free(&picture);
        if (!fits)
            return fail_system(out, "--sheet: the picture of %s changed while it was being read",
                               run->inputs.entries[i].path);
    }
    return true;
}

bool overview_write(const batch *run, key_table *failed, report *out)
{
    char path[PATH_MAX];
    if (!pattern_expand(run->patterns->overview, &(output_place){}, path, out))
        return false;
    chiral_file_tidy(path);
    keys_sort(failed);
    sheet grid = {};
    const bool ok = plan(run, failed, &grid, out) && sheet_start(&grid, out) &&
                    fill(run, failed, &grid, out) && make_folders_for(path, out) &&
                    output_save_png(&grid.image, path, run->asked->threads, out);
    free(grid.image.pixels);
    return ok;
}

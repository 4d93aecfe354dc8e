#include "job.h"

#include "dataset.h"

#include <stdlib.h>

bool job_open(job *work, const chiral_environment *environment, report *out)
{
    work->shot.lent_environment = environment;
    if (!view_open(&work->shot, work->asked, out) || !job_place_views(work, out))
        return false;
    if (job_picture_count(work) > MAX_FRAMES)
        return fail_usage(out, "%s: %zu views of %zu frames are past the limit of %d pictures",
                          work->asked->input, work->view_count, work->shot.frame_count, MAX_FRAMES);
    return job_light_below(work, out) && dataset_prepare(work, out);
}

void job_close(job *work)
{
    view_close(&work->shot);
    free(work->views);
}

size_t job_picture_count(const job *work)
{
    return work->view_count * work->shot.frame_count;
}

void job_largest_size(const job *work, uint32_t *width, uint32_t *height)
{
    *width = *height = 1;
    for (const viewpoint *each = work->views; each < work->views + work->view_count; each++) {
        *width = each->width > *width ? each->width : *width;
        *height = each->height > *height ? each->height : *height;
    }
}

output_place job_place(const job *work, size_t picture)
{
    const size_t frames = work->shot.frame_count, index = picture / frames;
    return (output_place){work->name, view_word(work->asked, index), index, picture % frames};
}

bool job_path(const job *work, output_kind kind, size_t picture, char path[PATH_MAX], report *out)
{
    const output_place place = job_place(work, picture);
    return pattern_expand(work->patterns->of[kind], &place, path, out);
}

bool job_view(const job *work, size_t picture, view *seen, report *out)
{
    const output_place place = job_place(work, picture);
    const viewpoint *from = &work->views[place.view];
    *seen = work->shot;
    seen->camera = from->camera;
    seen->follows = from->follows;
    if (!view_camera_at(seen, place.frame, &seen->camera, out))
        return false;
    seen->moments += place.frame;
    seen->frame_count = 1;
    seen->settings.moment = seen->moments[0];
    seen->settings.width = from->width;
    seen->settings.height = from->height;
    return true;
}

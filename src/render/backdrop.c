/* First the scene is drawn without any glass. If there are several pieces, it is drawn again with
 * those that lie behind another, so that a drink shows in its glass. */
#include "render/backdrop.h"

#include "render/mipmaps.h"
#include "render/passes.h"

static bool draw_backdrop(frame *f, const view *camera, purpose use, pass *job)
{
    job->output = OUTPUT_BACKDROP;
    job->new_backdrop = texture_for_frame(f, camera->width, camera->height);
    if (!job->new_backdrop || !pass_run(f, camera, use, job))
        return false;
    texture_complete(f->renderer, job->new_backdrop, CHIRAL_WRAP_CLAMP, CHIRAL_WRAP_CLAMP);
    job->backdrop = job->new_backdrop;
    return true;
}

static int32_t *find_nearest_glass(frame *f, const view *camera)
{
    pass job = pass_create(f, camera);
    job.output = OUTPUT_SURFACES;
    job.nearest_glass = frame_allocate(f, (size_t)camera->width * camera->height, sizeof(int32_t));
    return job.nearest_glass && pass_run(f, camera, PURPOSE_ONLY_GLASS, &job) ? job.nearest_glass
                                                                              : nullptr;
}

bool backdrop_prepare(frame *f, const view *camera, pass *job)
{
    if (!draw_backdrop(f, camera, PURPOSE_NO_GLASS, job))
        return false;
    if (f->glass_draws == 1)
        return true;
    job->nearest_glass = find_nearest_glass(f, camera);
    return job->nearest_glass && draw_backdrop(f, camera, PURPOSE_BEHIND_GLASS, job);
}

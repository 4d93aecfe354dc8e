/* Runs the pipeline over a frame's draws, on all threads. */
#ifndef RENDER_PASSES_H
#define RENDER_PASSES_H

#include "render/materials.h"
#include "render/view.h"

/* One sample a pixel, no light and no output yet. */
pass pass_create(const frame *f, const view *from);

/* Afterwards pass_drew_something tells whether the pass had a fragment. */
bool pass_run(frame *f, const view *from, purpose use, pass *job);
bool pass_drew_something(const frame *f);

/* The depth keys of what casts shadows, in the frame's memory; or null. The view's width is a
 * multiple of 4. */
int32_t *pass_find_keys(frame *f, const view *from);

/* Depths and, if asked for, normals in view space, in the frame's memory. `job->target` has them.
 */
bool pass_find_surfaces(frame *f, const view *from, purpose use, bool with_normals, pass *job);

#endif

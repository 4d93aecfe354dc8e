/* chiral, a software rasterizer: this header brings in the whole API. These rules hold wherever a
 * declaration does not say otherwise.
 *
 * Calls      The subject comes first, then what goes in, what comes out, and the error. A function
 *            that can fail returns false, NULL or CHIRAL_NONE and fills its chiral_error, which may
 *            be NULL. No other pointer may. A descriptor comes from its chiral_*_default function;
 *            change the fields that you need.
 * Ownership  The library copies what it keeps. An opaque object is released by its chiral_*_destroy
 *            function, which accepts NULL. Text that is returned is the library's or the scene's.
 * Units      Angles are degrees, times are seconds, colours are linear, and lengths are the scene's
 *            own. Matrices act on column vectors. Row 0 of a picture is its top.
 * Threads    There is no global state. Any number of threads may use an object through a const
 *            pointer while none changes it; one that takes it otherwise must be alone with it. A
 *            count of `threads` is 0 for all the cores that the process may use, and never changes
 *            a result.
 *
 * The library never prints or exits.
 */
#ifndef CHIRAL_CHIRAL_H
#define CHIRAL_CHIRAL_H

#include <chiral/array.h>
#include <chiral/calibration.h>
#include <chiral/camera.h>
#include <chiral/color.h>
#include <chiral/compare.h>
#include <chiral/convert.h>
#include <chiral/core.h>
#include <chiral/environment.h>
#include <chiral/image.h>
#include <chiral/inspect.h>
#include <chiral/load.h>
#include <chiral/match.h>
#include <chiral/material.h>
#include <chiral/math.h>
#include <chiral/movie.h>
#include <chiral/render.h>
#include <chiral/save.h>
#include <chiral/scene.h>
#include <chiral/shape.h>
#include <chiral/space.h>
#include <chiral/stack.h>
#include <chiral/text.h>
#include <chiral/utility.h>
#include <chiral/views.h>

#endif

/* chiral, a software rasterizer: this header brings in the whole API.
 *
 * A function that can fail returns false, NULL or CHIRAL_NONE and fills its chiral_error, which
 * may be NULL. Descriptors come from a chiral_*_default function; change the fields that you need.
 * The library copies what it is given, never prints or exits, and has no global state.
 */
#ifndef CHIRAL_CHIRAL_H
#define CHIRAL_CHIRAL_H

#include <chiral/calibration.h>
#include <chiral/camera.h>
#include <chiral/compare.h>
#include <chiral/convert.h>
#include <chiral/core.h>
#include <chiral/image.h>
#include <chiral/inspect.h>
#include <chiral/load.h>
#include <chiral/match.h>
#include <chiral/material.h>
#include <chiral/math.h>
#include <chiral/movie.h>
#include <chiral/render.h>
#include <chiral/scene.h>
#include <chiral/shape.h>
#include <chiral/space.h>
#include <chiral/stack.h>
#include <chiral/text.h>
#include <chiral/views.h>

#endif

/* Taking pictures of small scenes through the public API. Whatever it refuses fails the test. */
#ifndef TESTS_RENDER_STAGE_H
#define TESTS_RENDER_STAGE_H

#include "base/memory.h"
#include "render/picture.h"
#include "support/bases.h"
#include "support/building.h"
#include "support/vectors.h"

extern const uint32_t SAMPLE_COUNTS[3];

chiral_renderer *new_renderer(uint32_t threads, chiral_isa isa);
picture take_with(chiral_renderer *renderer, const chiral_scene *scene, const chiral_camera *camera,
                  const chiral_settings *settings);
picture take(const chiral_scene *scene, const chiral_camera *camera,
             const chiral_settings *settings);

/* One sample on black, with no ambient light, shadows or tone curve. */
chiral_settings plain_settings(uint32_t width, uint32_t height);

/* A canvas is a scene in OpenCV's basis seen in parallel, so that x and y are the picture's
 * columns and rows, with (0, 0) at its top left corner, and z is the depth. */
chiral_scene *new_canvas(void);
chiral_camera canvas_camera(const chiral_settings *settings);
picture take_canvas(const chiral_scene *canvas, const chiral_settings *settings);

/* It faces the camera, and its UVs run from 0 to 1. */
typedef struct rectangle {
    float left, top, right, bottom, depth;
} rectangle;

chiral_id show_rectangle(chiral_scene *canvas, rectangle area, chiral_material material);

#endif

/* Laying a texture out in memory, and completing it from its first level. */
#ifndef RENDER_MIPMAPS_H
#define RENDER_MIPMAPS_H

#include "render/frame.h"

/* Fills in all but `texels`, and returns how many of those the texture needs. */
size_t texture_lay_out(texture *image, uint32_t width, uint32_t height);

/* Given the inside of level 0, fills in the other levels and every border. */
void texture_complete(const chiral_renderer *renderer, const texture *image, chiral_wrap wrap_u,
                      chiral_wrap wrap_v);

/* A texture in the frame's memory, with nothing filled in; or null. */
texture *texture_for_frame(frame *f, uint32_t width, uint32_t height);

#endif

/* Puts a mesh's elements in an order that keeps neighbours in space together. */
#ifndef RENDER_ORDER_H
#define RENDER_ORDER_H

#include "render/frame.h"

/* Writes all of the part's elements. `pool` may be null. False if memory is out. */
bool order_elements(const kernels *code, const mesh_part *part, thread_pool *pool, element *out);

#endif

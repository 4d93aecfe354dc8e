/* What gets drawn. */
#ifndef TESTS_BENCH_WORKLOADS_H
#define TESTS_BENCH_WORKLOADS_H

#include "base/file.h"

#include <chiral/render.h>

enum { BENCH_WIDTH = 1920, BENCH_HEIGHT = 1080 };

/* The scene has a directional light, and owns the settings' environment. */
typedef struct workload {
    chiral_scene *scene;
    chiral_camera camera;
    chiral_settings settings;
} workload;

/* Seen from the file's first camera, or framed if it has none. */
workload workload_load(const char *path);

/* `threads` is 0 for all cores. */
chiral_renderer *workload_renderer(chiral_isa isa, uint32_t threads);

/* A scene with nothing but its light, and a camera that looks at the origin. */
workload workload_empty(void);

/* Scenes that the peer can draw too. */
workload workload_knot(void), workload_million(void), workload_globe(void), workload_hall(void),
    workload_boxes(void);

/* Scenes that each add one feature, for chiral alone. */
workload workload_studio(void), workload_environment(void), workload_shadows(void),
    workload_skinning(void), workload_blending(void), workload_transmission(void),
    workload_points(void);

/* A 2048×1024 Radiance file with a small sun. Release its bytes with free(). */
blob workload_sky_file(void);

#endif

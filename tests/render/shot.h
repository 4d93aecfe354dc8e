/* A scene file with the camera and the settings that it states. Warnings fail the test. */
#ifndef TESTS_RENDER_SHOT_H
#define TESTS_RENDER_SHOT_H

#include "render/stage.h"

typedef struct shot {
    chiral_scene *scene;
    chiral_camera camera;
    chiral_settings settings;
} shot;

/* `basis` is as in chiral_load_options. */
shot shot_load(const char *path, const chiral_basis *basis);

/* From text, whose paths start at the top of the project. It takes the first camera, even a
 * model's. */
shot shot_parse(const char *text);

picture shot_take(const shot *view, uint32_t threads, chiral_isa isa);

/* Both of those in one, on one thread. */
picture take_text(const char *text);

/* Every kind of surface and light in one small picture. It is laid out only by orbits, so that it
 * means the same in every basis. */
#define MEDLEY SOURCE_FOLDER "/tests/render/medley.json"

#endif

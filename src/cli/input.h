/* The scene that a request names, and the moments at which it asks to see it. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "options.h"

/* All but the warnings. It points into the request. */
chiral_load_options input_load_options(const request *asked);

/* Null on failure. */
chiral_scene *input_load(const request *asked, report *out);

/* The moment that --animation and --time choose, over any that the scene states. */
bool input_moment(const request *asked, const chiral_scene *scene, chiral_moment *moment,
                  report *out);

/* Whether --frames or --fps asks for a sequence. */
bool input_is_sequence(const request *asked);

/* The moment of each frame, or the one moment. Release them with free(). Null on failure. */
chiral_moment *input_moments(const request *asked, const chiral_scene *scene, size_t *count,
                             report *out);

#endif

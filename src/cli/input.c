#include "input.h"

#include "paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

chiral_load_options input_load_options(const request *asked)
{
    chiral_load_options load = chiral_load_options_default();
    load.basis = asked->given[OPTION_BASIS] ? &asked->basis : nullptr;
    load.asset_root = asked->given[OPTION_ASSET_ROOT];
    load.scene = asked->given[OPTION_SCENE];
    load.variant = asked->given[OPTION_VARIANT];
    load.threads = asked->threads;
    load.limits = asked->limits;
    return load;
}

chiral_scene *input_load(const request *asked, report *out)
{
    if (is_standard_input(asked->input) && isatty(STDIN_FILENO)) {
        (void)fail_usage(out, "the input is -, but standard input is a terminal; pipe a file in");
        return nullptr;
    }
    chiral_load_options load = input_load_options(asked);
    load.warnings = report_warnings(out, asked->strict);
    return chiral_scene_load(asked->input, &load, &out->error);
}

bool input_is_sequence(const request *asked)
{
    return asked->given[OPTION_FRAMES] || asked->given[OPTION_FPS];
}

bool input_moment(const request *asked, const chiral_scene *scene, chiral_moment *moment,
                  report *out)
{
    *moment = chiral_scene_settings(scene).moment;
    const char *name = asked->given[OPTION_ANIMATION];
    const bool is_still = chiral_scene_count(scene, CHIRAL_KIND_ANIMATION) == 0;
    if (!name && (is_still || !(asked->given[OPTION_TIME] || input_is_sequence(asked))))
        return true;
    if (name || moment->animation == CHIRAL_NONE)
        moment->animation =
            name ? chiral_scene_find(scene, CHIRAL_KIND_ANIMATION, name, &out->error) : 0;
    if (moment->animation == CHIRAL_NONE)
        return false;
    const chiral_animation_info span = chiral_scene_inspect_animation(scene, moment->animation);
    const double seconds = asked->given[OPTION_TIME] ? asked->seconds : span.start_seconds;
    moment->seconds = fmin(fmax(seconds, span.start_seconds), span.end_seconds);
    return true;
}

static bool plan_sequence(const request *asked, const chiral_scene *scene, chiral_moment first,
                          size_t *count, double *step, report *out)
{
    if (first.animation == CHIRAL_NONE)
        return fail_usage(
            out, "%s has no animation to make a sequence of%s", asked->input,
            asked->given[OPTION_VIEWS]
                ? "; --views alone turns it, and --duration sets a GIF's or WebP's pace"
                : "");
    const double length =
        chiral_scene_inspect_animation(scene, first.animation).end_seconds - first.seconds;
    /* Key times are floats, so the end may fall just short of the frame that it is meant to be. */
    const double frames = asked->frames ? asked->frames : floor(length * asked->fps + 1e-3) + 1;
    if (!(frames <= MAX_FRAMES))
        return fail_usage(out, "--fps %g makes %.0f frames, past the limit of %d", asked->fps,
                          frames, MAX_FRAMES);
    *count = (size_t)frames;
    *step = asked->given[OPTION_FPS] ? 1 / asked->fps : length / fmax(frames - 1, 1);
    return true;
}

chiral_moment *input_moments(const request *asked, const chiral_scene *scene, size_t *count,
                             report *out)
{
    chiral_moment first;
    double step = 0;
    *count = 1;
    if (!input_moment(asked, scene, &first, out) ||
        (input_is_sequence(asked) && !plan_sequence(asked, scene, first, count, &step, out)))
        return nullptr;
    chiral_moment *moments = calloc(*count, sizeof *moments);
    if (!moments) {
        (void)fail_memory(out);
        return nullptr;
    }
    for (size_t i = 0; i < *count; i++)
        moments[i] = (chiral_moment){first.animation, first.seconds + (double)i * step};
    return moments;
}

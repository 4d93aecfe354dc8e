/* Depths as whole numbers of steps, in a 16-bit PNG that states how many make a unit. */
#include "base/error.h"
#include "base/float_mode.h"
#include "image/encode_png.h"

#include <chiral/array.h>

#include <locale.h>
#include <stdio.h>

typedef struct scaled_depths {
    const float *depths;
    double scale;
} scaled_depths;

/* Truncating this rounds. */
static double steps_of(float depth, double scale)
{
    return depth * scale + 0.5;
}

static bool check_range(scaled_depths all, size_t count, const char *path, chiral_error *error)
{
    for (const float *depth = all.depths; depth < all.depths + count; depth++) {
        if (!(*depth >= 0 && steps_of(*depth, all.scale) < 0x1p16))
            return fail(error, CHIRAL_ERROR_ARGUMENT,
                        "%s: 16 bits at a depth scale of %g hold depths from 0 to %g, not %g; %s",
                        path, all.scale, UINT16_MAX / all.scale, *depth,
                        *depth > 0 ? "lower the scale" : "move the camera back");
    }
    return true;
}

static void quantize(const void *context, size_t first, size_t count, uint8_t *samples)
{
    const scaled_depths all = *(const scaled_depths *)context;
    for (size_t i = 0; i < count; i++) {
        const float depth = all.depths[first + i];
        const uint32_t steps = (uint32_t)steps_of(depth, all.scale);
        const uint32_t sample = steps ? steps : depth > 0;
        samples[2 * i] = (uint8_t)(sample >> 8);
        samples[2 * i + 1] = (uint8_t)sample;
    }
}

/* Returns the note's size, or 0 if memory is out. The caller's locale may have a decimal comma. */
static size_t state_scale(double scale, char note[PNG_LONGEST_NOTE])
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    if (!plain)
        return 0;
    const locale_t callers = uselocale(plain);
    const int size = snprintf(note, PNG_LONGEST_NOTE, "depth_scale%c%.15g", 0, scale);
    uselocale(callers);
    freelocale(plain);
    return (size_t)size;
}

bool chiral_array_save_depth_png(const chiral_array *depth, const char *path, double scale,
                                 uint32_t threads, chiral_error *error)
{
    if (!depth->values || depth->type != CHIRAL_FLOAT32 || depth->channels != 1 ||
        !(scale > 0 && scale < 1e300))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "%s: depths are one float a pixel, and their scale is above 0", path);
    const fenv_t callers = float_mode_enter();
    const scaled_depths all = {depth->values, scale};
    char text[PNG_LONGEST_NOTE];
    const png_grey16 grey = {
        depth->width, depth->height, {text, state_scale(scale, text)}, quantize, &all};
    const bool done = (grey.note.size > 0 || fail_memory(error)) &&
                      check_range(all, (size_t)depth->width * depth->height, path, error) &&
                      png_save_grey16(&grey, path, threads, error);
    float_mode_leave(&callers);
    return done;
}

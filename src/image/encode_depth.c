/* Depths as whole numbers of steps, in a 16-bit PNG that states how many make a unit. */
#include "base/error.h"
#include "base/memory.h"
#include "image/encode_png.h"

#include <chiral/array.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static bool quantize(const chiral_array *depth, double scale, uint8_t *samples, const char *path,
                     chiral_error *error)
{
    const float *depths = depth->values;
    for (size_t i = 0; i < (size_t)depth->width * depth->height; i++) {
        const double steps = depths[i] * scale + 0.5;
        if (!(depths[i] >= 0 && steps < 0x1p16))
            return fail(error, CHIRAL_ERROR_ARGUMENT,
                        "%s: 16 bits at a depth scale of %g hold depths from 0 to %g, not %g; %s",
                        path, scale, UINT16_MAX / scale, depths[i],
                        depths[i] > 0 ? "lower the scale" : "move the camera back");
        const uint32_t sample = steps < 1 ? depths[i] > 0 : (uint32_t)steps;
        samples[2 * i] = (uint8_t)(sample >> 8);
        samples[2 * i + 1] = (uint8_t)sample;
    }
    return true;
}

/* Returns the note's size, or 0 if memory is out. The caller's locale may have a decimal comma. */
static size_t state_scale(double scale, char note[PNG_LONGEST_NOTE])
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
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
    char text[PNG_LONGEST_NOTE];
    const byte_span note = {text, state_scale(scale, text)};
    const chiral_image samples = {depth->width, depth->height,
                                  memory_allocate((size_t)depth->width * depth->height, 2)};
    const bool done = ((samples.pixels && note.size > 0) || fail_memory(error)) &&
                      quantize(depth, scale, samples.pixels, path, error) &&
                      png_save_grey16(&samples, path, note, threads, error);
    free(samples.pixels);
    return done;
}

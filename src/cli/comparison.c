#include "comparison.h"

#include "json.h"

static json_t *summarise(const chiral_comparison *result, const chiral_image *expected,
                         const chiral_image *actual, const chiral_tolerance *tolerance)
{
    if (!result->same_size)
        return json_sprintf("the sizes differ: expected %ux%u, actual %ux%u", expected->width,
                            expected->height, actual->width, actual->height);
    if (result->largest_error == 0)
        return json_string("the pictures are identical");
    if (result->differing_pixels == 0)
        return json_sprintf("no pixel differs by more than %u; largest error %u, PSNR %.1f dB",
                            tolerance->channel, result->largest_error, result->psnr_decibels);
    const unsigned long long count = result->differing_pixels;
    const unsigned long long total = (unsigned long long)expected->width * expected->height;
    const chiral_rectangle box = result->box;
    return json_sprintf("%llu of %llu pixels differ%s (%.3g%%)%s, in a %ux%u box at %u,%u; largest "
                        "error %u, PSNR %.1f dB",
                        count, total, count == 1 ? "s" : "", 100 * (double)count / (double)total,
                        result->matches ? ", which is allowed" : "", box.width, box.height, box.x,
                        box.y, result->largest_error, result->psnr_decibels);
}

static json_t *json_from_box(chiral_rectangle box)
{
    return box.width == 0 ? json_null()
                          : json_pack("{s:i, s:i, s:i, s:i}", "x", box.x, "y", box.y, "width",
                                      box.width, "height", box.height);
}

json_t *json_from_comparison(const chiral_comparison *result, const chiral_image *expected,
                             const chiral_image *actual, const chiral_tolerance *tolerance)
{
    json_t *members = json_pack("{s:b, s:b, s:[ii], s:[ii], s:o}", "matches", result->matches,
                                "same_size", result->same_size, "expected_size", expected->width,
                                expected->height, "actual_size", actual->width, actual->height,
                                "summary", summarise(result, expected, actual, tolerance));
    if (!result->same_size)
        return members;
    return json_merge(members, json_pack("{s:I, s:i, s:o, s:o}", "differing_pixels",
                                         (json_int_t)result->differing_pixels, "largest_error",
                                         result->largest_error, "psnr",
                                         json_from_number(result->psnr_decibels), "box",
                                         json_from_box(result->box)));
}

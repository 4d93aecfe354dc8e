/* What glTF demands of the numbers in an accessor, which a scene need not keep to. Where meeting a
 * demand may change the picture, that is noted as a loss. */
#include "formats/write/glb.h"

#include <float.h>

/* Directions that were stored as bytes are less than this apart in length. */
static constexpr double LIKE_LENGTHS = 1.02;

bool glb_make_unit(double *numbers, size_t count)
{
    double squares = 0, largest = 0;
    for (size_t i = 0; i < count; i++) {
        squares += numbers[i] * numbers[i];
        largest = math_max(largest, fabs(numbers[i]));
    }
    if (fabs(squares - 1) < 2e-6 && largest <= 1)
        return false;
    const bool is_usable = squares > 0 && isfinite(squares);
    for (size_t i = 0; i < count; i++)
        numbers[i] = is_usable ? numbers[i] / sqrt(squares) : i + 1 == count;
    return true;
}

static double length_of(const float *numbers, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (double)numbers[i] * numbers[i];
    return sqrt(squares);
}

static inline bool make_unit(float *numbers, size_t count)
{
    double wide[4];
    for (size_t i = 0; i < count; i++)
        wide[i] = numbers[i];
    if (!glb_make_unit(wide, count))
        return false;
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)wide[i];
    return true;
}

static bool mend_directions(const glb_array *array, float *values)
{
    bool is_mended = false;
    for (float *at = values; at < values + array->count * array->width; at += array->width) {
        is_mended |= make_unit(at, 3);
        if (array->width == 4)
            at[3] = at[3] < 0 ? -1 : 1;
    }
    return is_mended;
}

/* A key's rates shrink with it. The curve keeps its shape only if all keys shrink alike. */
static bool mend_rotations(writer *out, const glb_array *array, float *values)
{
    const bool is_cubic = array->component == OF_CUBIC_ROTATIONS;
    const size_t per_key = is_cubic ? 12 : 4;
    double shortest = INFINITY, longest = 0;
    bool is_mended = false;
    for (float *key = values; key < values + 4 * array->count; key += per_key) {
        float *value = is_cubic ? key + 4 : key;
        const double length = length_of(value, 4);
        shortest = math_min(shortest, length);
        longest = math_max(longest, length);
        if (!make_unit(value, 4))
            continue;
        is_mended = true;
        for (size_t i = 0; is_cubic && length > 0 && i < 4; i++) {
            key[i] = (float)math_clamp(key[i] / length, -FLT_MAX, FLT_MAX);
            key[8 + i] = (float)math_clamp(key[8 + i] / length, -FLT_MAX, FLT_MAX);
        }
    }
    if (is_cubic ? longest > 1.001 * shortest : shortest == 0)
        writer_lose(out, "rotation keys of unlike lengths (they are normalised)");
    return is_mended;
}

static bool mend_colors(writer *out, float *values, size_t count)
{
    bool is_mended = false;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 0 || values[i] > 1) {
            values[i] = writer_limit_factor(out, values[i], values[i] > 1);
            is_mended = true;
        }
    }
    return is_mended;
}

bool glb_mend_floats(writer *out, const glb_array *array, float *values)
{
    /* Even in vertices that nothing uses. */
    const size_t total = array->count * array->width;
    bool is_mended = false;
    for (size_t i = 0; i < total; i++) {
        if (!isfinite(values[i])) {
            values[i] = 0;
            is_mended = true;
        }
    }
    switch (array->component) {
    case OF_TIMES:
        times_make_rising(values, total);
        return memcmp(values, array->values, total * sizeof *values) != 0;
    case OF_COLORS:
        return mend_colors(out, values, total) || is_mended;
    case OF_DIRECTIONS:
        return mend_directions(array, values) || is_mended;
    case OF_ROTATIONS:
    case OF_CUBIC_ROTATIONS:
        return mend_rotations(out, array, values) || is_mended;
    default:
        return is_mended;
    }
}

static vec3 face_cross(const mesh_part *part, size_t first_corner)
{
    return vec3_triangle_cross(vec3_from_floats(part_position(part, first_corner)),
                               vec3_from_floats(part_position(part, first_corner + 1)),
                               vec3_from_floats(part_position(part, first_corner + 2)));
}

/* A zero normal is drawn as those beside it are or, without any, as its face's. */
void glb_fill_normals(writer *out, const mesh_part *part, float *normals)
{
    const float *stated = part->geometry.normals;
    const bool has_faces = part->geometry.topology == CHIRAL_TRIANGLES;
    for (size_t first = 0; has_faces && first < 3 * (size_t)part_element_count(part); first += 3) {
        vec3 sum = {};
        for (size_t corner = first; corner < first + 3; corner++)
            sum = vec3_add(sum, vec3_from_floats(stated + 3 * (size_t)part_vertex(part, corner)));
        for (size_t corner = first; corner < first + 3; corner++) {
            const size_t at = 3 * (size_t)part_vertex(part, corner);
            if (!floats_are_zero(stated + at) || vec3_length(face_cross(part, first)) == 0)
                continue;
            const bool has_sum = vec3_length(sum) > 0 && vec3_is_finite(sum);
            vec3_to_floats(vec3_normalize(has_sum ? sum : face_cross(part, first)), normals + at);
            writer_lose(out, "normals of no length (they follow their faces)");
        }
    }
}

/* Directions are interpolated and morphed before they are normalised, so their lengths count. */
void glb_check_lengths(writer *out, const mesh_part *part, const float *directions, size_t width)
{
    const size_t corners = part->geometry.topology;
    for (size_t first = 0; first < corners * part_element_count(part); first += corners) {
        double shortest = part->targets ? 1 : INFINITY, longest = part->targets ? 1 : 0;
        for (size_t corner = first; corner < first + corners; corner++) {
            const double length = length_of(directions + width * part_vertex(part, corner), 3);
            /* Zero normals are filled, but any tangent has some effect. */
            shortest = length > 0 || width == 4 ? math_min(shortest, length) : shortest;
            longest = math_max(longest, length);
        }
        if ((longest > LIKE_LENGTHS * shortest || shortest == 0) &&
            (corners < 3 || vec3_length(face_cross(part, first)) > 0)) {
            writer_lose(out, "normals and tangents of unlike lengths (they are normalised)");
            return;
        }
    }
}

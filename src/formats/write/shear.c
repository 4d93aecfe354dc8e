/* Splitting a sheared transform into two that have none, by one-sided Jacobi rotations (Hestenes,
 * 1958): pairs of columns are turned until all three are at right angles. */
#include "formats/write/writer.h"

enum { SWEEPS = 12 };

static void turn_pair(vec3 *a, vec3 *b, double cosine, double sine)
{
    const vec3 first = vec3_sub(vec3_scale(*a, cosine), vec3_scale(*b, sine));
    *b = vec3_add(vec3_scale(*a, sine), vec3_scale(*b, cosine));
    *a = first;
}

/* Keeps the transform times `turn` equal to `columns`. */
static void square_pair(vec3 columns[3], vec3 turn[3], int i, int k)
{
    const double overlap = vec3_dot(columns[i], columns[k]);
    if (overlap == 0)
        return;
    const double ratio =
        (vec3_dot(columns[k], columns[k]) - vec3_dot(columns[i], columns[i])) / (2 * overlap);
    const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    turn_pair(&columns[i], &columns[k], cosine, cosine * tangent);
    turn_pair(&turn[i], &turn[k], cosine, cosine * tangent);
}

void shear_split(const chiral_transform *transform, chiral_trs *outer, chiral_trs *inner)
{
    vec3 columns[3], turn[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double size = 0;
    for (int i = 0; i < 3; i++) {
        columns[i] = transform_column(transform, i);
        size += vec3_length(columns[i]);
    }
    for (int step = 0; step < 3 * SWEEPS; step++)
        square_pair(columns, turn, step % 3, (step + 1) % 3);
    /* What is left of a flattened axis is rounding error, which points anywhere. */
    for (int i = 0; i < 3; i++)
        if (vec3_length(columns[i]) < 1e-14 * size)
            columns[i] = (vec3){};

    const chiral_transform square =
        transform_from_columns(columns[0], columns[1], columns[2], transform_column(transform, 3));
    const chiral_transform rotation = transform_from_columns(turn[0], turn[1], turn[2], (vec3){});
    chiral_transform_decompose(&square, outer);
    chiral_transform_decompose(&rotation, inner);
    inner->rotation.w = -inner->rotation.w;
    inner->scale = (vec3){1, 1, 1};
}

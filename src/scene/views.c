/* The directions of a set of views. */
#include "base/float_mode.h"
#include "base/scramble.h"
#include "math/elementary.h"

#include <chiral/views.h>

#include <math.h>

static const double front_degrees = -90;

static const struct {
    const char *name;
    chiral_spherical direction;
} sides[CHIRAL_SIDE_COUNT] = {
    {"front", {90, -90, 1}}, {"back", {90, 90, 1}}, {"left", {90, 180, 1}},
    {"right", {90, 0, 1}},   {"top", {0, -90, 1}},  {"bottom", {180, -90, 1}},
};

/* A Fibonacci lattice: equal steps in height cut equal areas from a sphere, and the golden angle
 * keeps neighbours in height apart. A whole step is left out beside each pole, where the points
 * would otherwise crowd. */
static chiral_spherical on_lattice(double index, double count)
{
    static const double golden_degrees = 137.50776405003785;
    if (index == 0 || index == count - 1)
        return (chiral_spherical){index == 0 ? 0 : 180, front_degrees, 1};
    const double height = 1 - 2 * (index + 1) / (count + 1);
    return (chiral_spherical){acos_degrees(height),
                              front_degrees + fmod((index - 1) * golden_degrees, 360), 1};
}

/* From 0 to below 1. */
static double random_share(uint64_t seed, uint64_t index)
{
    const uint64_t bits = scramble(scramble(seed) + (index + 1) * GOLDEN_MULTIPLIER);
    return (double)(bits >> 11) * 0x1p-53;
}

static chiral_spherical direction_of(const chiral_views *views, uint32_t index)
{
    switch (views->layout) {
    case CHIRAL_VIEWS_SPHERE:
        return on_lattice(index, views->count);
    case CHIRAL_VIEWS_HEMISPHERE:
        return on_lattice(index, 2.0 * views->count);
    case CHIRAL_VIEWS_RANDOM:
        return (chiral_spherical){
            acos_degrees(1 - 2 * random_share(views->seed, UINT64_C(2) * index)),
            360 * random_share(views->seed, UINT64_C(2) * index + 1), 1};
    case CHIRAL_VIEWS_SIDES:
        return sides[index % CHIRAL_SIDE_COUNT].direction;
    default:
        return (chiral_spherical){views->start.theta_degrees,
                                  views->start.phi_degrees + 360.0 * index / views->count, 1};
    }
}

chiral_spherical chiral_views_direction(const chiral_views *views, uint32_t index)
{
    const fenv_t callers = float_mode_enter();
    const chiral_spherical direction = direction_of(views, index);
    float_mode_leave(&callers);
    return direction;
}

const char *chiral_views_side_name(uint32_t index)
{
    return index < CHIRAL_SIDE_COUNT ? sides[index].name : nullptr;
}

chiral_views chiral_views_default(void)
{
    return (chiral_views){CHIRAL_VIEWS_TURNTABLE, 36, 0, {70, front_degrees, 1}};
}

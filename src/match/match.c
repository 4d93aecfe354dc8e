/* Choosing among the 48 signed permutations, and saying what the ones that fit have in common. */
#include "base/error.h"
#include "base/float_mode.h"
#include "match/fit.h"

#include <chiral/match.h>

enum { PERMUTATIONS = 48 };

/* What even noise may come to without a known cause, and with one. */
static constexpr double LEAST_NOISE_ALLOWED = 5e-5;
static constexpr double MOST_NOISE_ALLOWED = 0.02;

typedef struct candidate {
    chiral_basis basis; /* What B would be read in. */
    chiral_transform permutation;
    bool is_mirror; /* In appearance. */
    int rank;       /* The lower, the less it changes. */
    figure_fit fit;
} candidate;

typedef struct matcher {
    const chiral_scene *scenes[2];
    const chiral_match_options *options;
    figure_pair pair;
    bool is_built[2];
    chiral_error errors[2];
    candidate candidates[PERMUTATIONS];
} matcher;

chiral_match_options chiral_match_options_default(void)
{
    return (chiral_match_options){.moments = {chiral_moment_default(), chiral_moment_default()}};
}

static void build_figure(void *context, size_t side, uint32_t)
{
    matcher *work = context;
    work->is_built[side] = figure_build(&work->pair.figures[side], work->scenes[side],
                                        work->options->moments[side], &work->errors[side]);
}

static vec3 shift_for(const matcher *work, const chiral_transform *permutation, double scale)
{
    const figure *figures = work->pair.figures;
    return vec3_sub(figures[1].center,
                    vec3_scale(chiral_transform_direction(permutation, figures[0].center), scale));
}

/* First comes no change, then whatever needs no shift, then turns, then the fewest changed axes. */
static candidate describe(const matcher *work, chiral_basis basis)
{
    const figure *figures = work->pair.figures;
    const chiral_basis own = work->scenes[1]->basis;
    candidate option = {.basis = basis,
                        .permutation = chiral_basis_change(work->scenes[0]->basis, basis),
                        .is_mirror =
                            chiral_basis_is_left_handed(basis) != chiral_basis_is_left_handed(own)};
    const vec3 shift = shift_for(work, &option.permutation, figures[1].size / figures[0].size);
    const bool shifts = vec3_length(shift) > 1e-3 * figures[1].size;
    const int changed =
        (basis.right != own.right) + (basis.up != own.up) + (basis.forward != own.forward);
    option.rank = changed ? 8 * shifts + 4 * option.is_mirror + changed : 0;
    return option;
}

static void list_candidates(matcher *work)
{
    size_t count = 0;
    for (int code = 0; code < 7 * 7 * 7; code++) {
        const chiral_basis basis = {(chiral_axis)(3 - code % 7), (chiral_axis)(3 - code / 7 % 7),
                                    (chiral_axis)(3 - code / 49)};
        if (!chiral_basis_is_valid(basis))
            continue;
        const candidate added = describe(work, basis);
        size_t place = count++;
        for (; place > 0 && work->candidates[place - 1].rank > added.rank; place--)
            work->candidates[place] = work->candidates[place - 1];
        work->candidates[place] = added;
    }
}

/* These return false if memory is out. */
static bool try_candidate(matcher *work, candidate *option)
{
    return option->fit.fits || pair_try(&work->pair, &option->permutation, &option->fit);
}

static bool find_first_fit(matcher *work, candidate **first)
{
    for (*first = work->candidates; *first < work->candidates + PERMUTATIONS; ++*first) {
        if (!try_candidate(work, *first))
            return false;
        if ((*first)->fit.fits)
            return true;
    }
    *first = nullptr;
    return true;
}

/* The tolerance is widened only if nothing fits exactly, so that exact numbers can show the finest
 * detail. In the end it is well above the noise, or a rival might fail by luck alone. */
static bool find_best_fit(matcher *work, candidate **best)
{
    figure_pair *pair = &work->pair;
    const bool is_automatic = work->options->tolerance == 0;
    pair->tolerance = is_automatic ? EXACT_TOLERANCE : work->options->tolerance;
    if (!find_first_fit(work, best))
        return false;
    if (!*best && is_automatic) {
        const double rounding = pair->figures[0].rounding + pair->figures[1].rounding;
        pair->tolerance = math_min(LEAST_NOISE_ALLOWED + 2 * rounding, MOST_NOISE_ALLOWED);
        pair->expects_even_noise = true;
        if (!find_first_fit(work, best))
            return false;
        pair->expects_even_noise = false;
    }
    if (!*best || !is_automatic || 2 * (*best)->fit.deviation <= pair->tolerance)
        return true;
    pair->tolerance = 2 * (*best)->fit.deviation;
    return find_first_fit(work, best);
}

/* NAN if no face shows which way it looks, and neither does the shape as a whole. */
static double reversed_share(const matcher *work, const figure_fit *fit)
{
    const int agreement = work->pair.figures[0].bulge * work->pair.figures[1].bulge;
    const double area = fit->same_area + fit->opposite_area;
    if (area > 0)
        return fit->opposite_area / area;
    return agreement == 0 ? NAN : agreement > 0 ? 0.0 : 1.0;
}

static chiral_answer is_inside_out(const matcher *work, const figure_fit *fit)
{
    const double share = reversed_share(work, fit);
    return share <= 0.1 ? CHIRAL_NO : share >= 0.9 ? CHIRAL_YES : CHIRAL_UNDECIDABLE;
}

/* Tries only the rivals that could still change an answer. A symmetry that swapped the sides of a
 * shape would negate its bulge, so a shape with a bulge has none. */
static bool weigh_rivals(matcher *work, const candidate *best, chiral_match *match)
{
    const bool may_swap_sides = work->pair.figures[0].bulge == 0;
    match->mirrored = best->is_mirror ? CHIRAL_YES : CHIRAL_NO;
    match->inside_out = is_inside_out(work, &best->fit);
    for (candidate *rival = work->candidates; rival < work->candidates + PERMUTATIONS; rival++) {
        const bool disputes_mirror =
            match->mirrored != CHIRAL_UNDECIDABLE && rival->is_mirror != best->is_mirror;
        const bool disputes_sides = match->inside_out != CHIRAL_UNDECIDABLE && may_swap_sides;
        if (!disputes_mirror && !disputes_sides)
            continue;
        if (!try_candidate(work, rival))
            return false;
        if (rival->fit.fits && disputes_mirror)
            match->mirrored = CHIRAL_UNDECIDABLE;
        if (rival->fit.fits && disputes_sides &&
            is_inside_out(work, &rival->fit) != match->inside_out)
            match->inside_out = CHIRAL_UNDECIDABLE;
    }
    return true;
}

/* The decimal with the fewest digits within `slack` of a value that is not 0. `digits` gets how
 * many. */
static double shorten(double value, double slack, int *digits)
{
    *digits = 0;
    for (int place = (int)floor(math_log10(fabs(value))) + 1; ++*digits < 17; place--) {
        double power = 1;
        for (int i = 0; i < place || i < -place; i++)
            power *= 10;
        const double rounded =
            place < 0 ? round(value * power) / power : round(value / power) * power;
        if (fabs(rounded - value) <= slack)
            return rounded;
    }
    return value;
}

/* A change of unit is a short number one way or the other: 25.4, or 1 / 25.4. */
static double shorten_scale(double scale, double share)
{
    int digits, inverse_digits;
    const double direct = shorten(scale, share * scale, &digits);
    const double inverse = shorten(1 / scale, share / scale, &inverse_digits);
    return inverse_digits < digits ? 1 / inverse : direct;
}

static void state_matrix(const matcher *work, const candidate *best, chiral_match *match)
{
    const figure *figures = work->pair.figures;
    const double noise = math_max(best->fit.deviation, 5e-7);
    const double scale = figures[1].size / figures[0].size;
    /* No change at all gets more room, so that what shortening left over is not one to mend. */
    match->scale = fabs(scale - 1) <= 3 * noise ? 1 : shorten_scale(scale, 1.25 * noise);
    const vec3 shift = shift_for(work, &best->permutation, match->scale);
    const double shifts[] = {shift.x, shift.y, shift.z};
    /* Floats that are far from the origin may all have been rounded the same way. */
    const double slack =
        math_max(noise, math_min(figures[0].rounding + figures[1].rounding, work->pair.tolerance)) *
        figures[1].size;
    for (int row = 0; row < 3; row++) {
        int digits;
        for (int column = 0; column < 3; column++)
            match->b_from_a.m[row][column] = match->scale * best->permutation.m[row][column];
        match->b_from_a.m[row][3] =
            fabs(shifts[row]) <= 3 * slack ? 0 : shorten(shifts[row], slack, &digits);
    }
}

static bool match_figures(matcher *work, chiral_match *match)
{
    candidate *best;
    const figure *figures = work->pair.figures;
    *match = (chiral_match){.vertices_only =
                                (figures[0].face_count == 0) != (figures[1].face_count == 0),
                            .mirrored = CHIRAL_UNDECIDABLE,
                            .inside_out = CHIRAL_UNDECIDABLE};
    list_candidates(work);
    if (!pair_prepare(&work->pair) || !find_best_fit(work, &best))
        return false;
    match->tolerance = work->pair.tolerance;
    if (!best)
        return true;
    match->found = true;
    match->basis = best->basis;
    match->deviation = best->fit.deviation;
    match->reversed_share = math_max(reversed_share(work, &best->fit), 0);
    state_matrix(work, best, match);
    return weigh_rivals(work, best, match);
}

static bool match_scenes(matcher *work, chiral_match *match, chiral_error *error)
{
    pool_run(work->pair.pool, 2, build_figure, work);
    for (int side = 0; side < 2; side++)
        if (!work->is_built[side])
            return fail(error, work->errors[side].status, "%s", work->errors[side].message);
    return match_figures(work, match) || fail_memory(error);
}

bool chiral_scene_match(const chiral_scene *a, const chiral_scene *b,
                        const chiral_match_options *options, chiral_match *match,
                        chiral_error *error)
{
    const chiral_match_options defaults = chiral_match_options_default();
    matcher work = {.scenes = {a, b}, .options = options ? options : &defaults};
    if (!(work.options->tolerance >= 0 && work.options->tolerance <= 0.1))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a match's tolerance must be from 0 to 0.1");
    const fenv_t callers = float_mode_enter();
    work.pair.pool = pool_create(work.options->threads);
    const bool done = work.pair.pool ? match_scenes(&work, match, error) : fail_memory(error);
    pair_release(&work.pair);
    pool_destroy(work.pair.pool);
    float_mode_leave(&callers);
    return done;
}

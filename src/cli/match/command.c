/* chiral match: how B's geometry is turned, mirrored or scaled against A's. */
#include "match.h"

#include "input.h"
#include "json.h"

static bool load_side(matched_pair *pair, int side, const request *asked, report *out)
{
    request *own = &pair->sides[side];
    *own = *asked;
    own->input = asked->inputs[side];
    if (asked->given[OPTION_BASIS_A + side]) {
        own->given[OPTION_BASIS] = asked->given[OPTION_BASIS_A + side];
        own->basis = asked->match_bases[side];
    }
    pair->scenes[side] = input_load(own, out);
    return pair->scenes[side] != nullptr;
}

/* One of the two may be the other's pose, baked. */
static bool choose_moments(matched_pair *pair, report *out)
{
    for (int side = 0; side < 2; side++) {
        if (chiral_scene_count(pair->scenes[side], CHIRAL_KIND_ANIMATION) == 0 &&
            pair->sides[!side].given[OPTION_ANIMATION])
            pair->sides[side].given[OPTION_ANIMATION] = nullptr;
        if (!input_moment(&pair->sides[side], pair->scenes[side], &pair->options.moments[side],
                          out))
            return false;
    }
    return true;
}

typedef struct change {
    const char *words;
    bool applies;
} change;

/* A mirror of one axis turns nothing. */
static bool describe_changes(const matched_pair *pair, report *out)
{
    const chiral_match *match = &pair->result;
    const chiral_basis own = chiral_scene_basis(pair->scenes[1]), like_a = match->basis;
    const int changed_axes =
        (own.right != like_a.right) + (own.up != like_a.up) + (own.forward != like_a.forward);
    const chiral_vec3 shift = chiral_transform_point(&match->b_from_a, (chiral_vec3){0, 0, 0});
    const bool is_mirrored = match->mirrored == CHIRAL_YES, is_turned = changed_axes > is_mirrored;
    const bool is_reversed = mend_flips_faces(match), is_rescaled = match->scale != 1;
    const bool is_moved = shift.x != 0 || shift.y != 0 || shift.z != 0;
    const change changes[] = {{"turned", is_turned},
                              {"mirrored", is_mirrored},
                              {"inside out", is_reversed},
                              {"partly inside out", match->reversed_share > 0 && !is_reversed},
                              {"rescaled", is_rescaled},
                              {"moved", is_moved}};
    char verdict[128] = "same";
    size_t length = 0;
    for (const change *each = changes; each < changes + COUNT_OF(changes); each++)
        if (each->applies)
            length += (size_t)snprintf(verdict + length, sizeof verdict - length, "%s%s",
                                       length ? ", " : "", each->words);
    const bool can_mend = changed_axes > 0 || is_reversed || is_rescaled || is_moved;
    return report_add(out, json_pack("{s:s+, s:b, s:o, s:f, s:f, s:f}", "verdict", verdict,
                                     match->mirrored == CHIRAL_UNDECIDABLE
                                         ? "; too symmetric to tell if it is mirrored"
                                         : "",
                                     "same", length == 0, "matrix",
                                     json_from_transform(&match->b_from_a), "scale", match->scale,
                                     "reversed_share", match->reversed_share, "deviation",
                                     match->deviation)) &&
           (!can_mend || mend_add_command(pair, out));
}

static json_t *describe_side(const matched_pair *pair, int side)
{
    return json_pack("{s:o, s:o}", "input", json_from_text(pair->sides[side].input), "basis",
                     json_from_basis(chiral_scene_basis(pair->scenes[side])));
}

/* It starts as the report of a different shape. */
static bool describe(const matched_pair *pair, report *out)
{
    const chiral_match *match = &pair->result;
    out->failed = !match->found;
    return report_add(out,
                      json_pack("{s:o, s:o, s:s, s:b, s:n, s:n, s:o, s:o, s:n, s:b, s:n, s:f, s:n}",
                                "a", describe_side(pair, 0), "b", describe_side(pair, 1), "verdict",
                                "a different shape", "same", false, "matrix", "scale", "mirrored",
                                json_from_answer(match->mirrored), "inside_out",
                                json_from_answer(match->inside_out), "reversed_share",
                                "vertices_only", match->vertices_only, "deviation", "tolerance",
                                match->tolerance, "mend")) &&
           (!match->found || describe_changes(pair, out));
}

static bool run(const request *asked, report *out)
{
    matched_pair pair = {
        .options = {.tolerance = asked->match_tolerance, .threads = asked->threads}};
    const bool ok = load_side(&pair, 0, asked, out) && load_side(&pair, 1, asked, out) &&
                    choose_moments(&pair, out) &&
                    chiral_scene_match(pair.scenes[0], pair.scenes[1], &pair.options, &pair.result,
                                       &out->error) &&
                    describe(&pair, out);
    chiral_scene_destroy(pair.scenes[0]);
    chiral_scene_destroy(pair.scenes[1]);
    return ok;
}

const command match_command = {
    .name = "match",
    .synopsis = "chiral match A B [OPTION...]",
    .summary = "Tell how B is turned, mirrored or scaled against A.",
    .description = "Finds the signed permutation, uniform scale and shift that take A's geometry "
                   "to B's, however its vertices were reordered, split or triangulated, and prints "
                   "the convert command that mends B. The exit status is 1 for a different shape.",
    .examples = "  chiral match original.glb exported.obj\n"
                "  chiral match hero.glb dump.ply --basis-b unreal --json\n",
    .groups = GROUP_MATCH | GROUP_POSE | GROUPS_LOAD,
    .inputs = TWO_INPUTS,
    .run = run,
    .print = match_print,
};

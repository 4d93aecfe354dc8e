/* Tests one input against its goldens, and words the verdict. */
#include "changes.h"
#include "comparison.h"
#include "json.h"
#include "record.h"
#include "reports.h"
#include "subject.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_NODES_LISTED = 100 };

/* A bare model's bounds may move by this share of their longest side. */
static const double bounds_margin = 1e-5;

typedef struct check {
    subject *tested;
    const chiral_tolerance *tolerance;
    gallery *pictures;
    json_t *result;
    uint32_t changes; /* Those that belong to no part. */
    size_t failed_views, missing_files;
} check;

/* Takes over a line of the explanation. */
static bool add_note(const check *job, json_t *line, report *out)
{
    return json_add_to_list(job->result, "notes", line, out);
}

static bool note_missing(check *job, const char *path, report *out)
{
    job->missing_files++;
    return json_add_to_list(job->result, "missing", json_from_text(path), out);
}

static bool count_changes(const check *job, const json_t *entry, const chiral_image *expected,
                          uint64_t allowed, uint64_t *changed_pixels, report *out)
{
    subject *tested = job->tested;
    const chiral_target actual = buffers_target(&tested->buffers);
    survey stored = {};
    const view_pair pair = {expected->pixels, &stored, &actual, job->tolerance->channel};
    const bool is_read = record_read_survey(tested->record, entry, &stored, out);
    if (!is_read && out->error.status == CHIRAL_ERROR_INPUT)
        record_fail(tested->record_path, out->error.message, out);
    const bool ok = is_read && changes_find(&pair, allowed, &tested->nodes, changed_pixels, out);
    survey_release(&stored);
    return ok;
}

static bool has_camera_moved(const subject *tested, const json_t *entry)
{
    json_t *camera = json_from_camera(&tested->shot.camera);
    const bool has_moved = camera && !json_equal(camera, json_object_get(entry, "camera"));
    json_decref(camera);
    return has_moved;
}

/* Takes over a view's failure, and keeps the list in order, the worst first. */
static bool add_failure(const check *job, json_t *failure, report *out)
{
    json_t *list = json_object_get(job->result, "failed_views");
    size_t place = json_array_size(list);
    while (place > 0 && member_number(json_array_get(list, place - 1), "differing_pixels") <
                            member_number(failure, "differing_pixels"))
        place--;
    return json_array_insert_new(list, place, failure) == 0 || fail_memory(out);
}

static bool judge_view(check *job, const char *name, const char *path, const chiral_image *expected,
                       report *out)
{
    const json_t *entry = record_view(job->tested->record, name);
    const chiral_image actual = subject_picture(job->tested);
    const chiral_comparison colors = chiral_image_compare(expected, &actual, job->tolerance);
    const uint64_t allowed = colors.allowed_pixels;
    const bool fits = colors.same_size && record_view_fits(entry, &actual);
    uint64_t changed_pixels = 0;
    if (fits && !count_changes(job, entry, expected, allowed, &changed_pixels, out))
        return false;
    if (fits && changed_pixels <= allowed)
        return true;

    job->failed_views++;
    job->changes |=
        (fits ? 0 : CHANGE_SIZE) | (has_camera_moved(job->tested, entry) ? CHANGE_CAMERA : 0);
    json_t *failure =
        json_merge(json_pack("{s:s, s:o, s:I}", "name", name, "golden", json_from_text(path),
                             "changed_pixels", (json_int_t)changed_pixels),
                   json_from_comparison(&colors, expected, &actual, job->tolerance));
    if (!add_failure(job, failure, out))
        return false;
    if (fits && colors.matches &&
        !json_add(failure,
                  json_pack("{s:o}", "summary",
                            json_sprintf("the colours match, but the geometry differs within %llu "
                                         "pixels",
                                         (unsigned long long)changed_pixels)),
                  out))
        return false;
    return !job->pictures ||
           gallery_add(job->pictures, failure, expected, &actual, job->tolerance, out);
}

static bool check_view(check *job, const char *name, report *out)
{
    subject *tested = job->tested;
    char path[PATH_MAX];
    if (!suite_path(tested->tests, tested->name, name, PICTURE_ENDING, path, out))
        return false;
    const json_t *entry = record_view(tested->record, name);
    if (access(path, F_OK) != 0)
        return note_missing(job, path, out);
    if (!entry)
        return !tested->record || note_missing(job, path, out);
    chiral_image expected;
    const bool ok = chiral_image_load(path, &expected, &out->error) &&
                    subject_aim(tested, name, entry, out) && subject_draw(tested, out) &&
                    judge_view(job, name, path, &expected, out);
    chiral_image_free(&expected);
    return ok;
}

static bool check_views(check *job, report *out)
{
    const char *name;
    json_t *value;
    json_object_foreach (job->tested->views, name, value) {
        if (!check_view(job, name, out))
            return false;
    }
    json_object_foreach (json_object_get(job->tested->record, "views"), name, value) {
        if (json_object_get(job->tested->views, name))
            continue;
        job->changes |= CHANGE_CAMERA;
        if (*name && !add_note(job, json_sprintf("the view %s is gone", name), out))
            return false;
    }
    return true;
}

static double coordinate(const json_t *measures, size_t corner, size_t axis)
{
    const json_t *bounds = json_object_get(measures, "bounds");
    return json_number_value(json_array_get(json_array_get(bounds, corner), axis));
}

static bool check_bounds(check *job, const json_t *was, const json_t *now, report *out)
{
    double longest = 0, shift = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        longest = fmax(longest, coordinate(was, 1, axis) - coordinate(was, 0, axis));
        for (size_t end = 0; end < 2; end++)
            shift = fmax(shift, fabs(coordinate(now, end, axis) - coordinate(was, end, axis)));
    }
    if (shift <= bounds_margin * longest)
        return true;
    job->changes |= CHANGE_BOUNDS;
    return add_note(job,
                    json_sprintf("the model moved or changed size: a side of its bounds is off by "
                                 "%.3g, and their longest was %.3g",
                                 shift, longest),
                    out);
}

static bool check_triangles(check *job, const json_t *was, const json_t *now, report *out)
{
    const double before = member_number(was, "triangles"), after = member_number(now, "triangles");
    if (after >= before)
        return true;
    parts *nodes = &job->tested->nodes;
    job->changes |= CHANGE_TRIANGLES;
    for (size_t i = 0; i < parts_count(nodes); i++)
        nodes->items[i].changes |= parts_lost_triangles(nodes, i) ? CHANGE_TRIANGLES : 0;
    return add_note(
        job, json_sprintf("%.0f of its %.0f triangles are gone", before - after, before), out);
}

/* What pictures can miss: triangles smaller than a pixel, and pieces outside every view. Whoever
 * allows pixels to differ has allowed these. */
static bool check_measures(check *job, report *out)
{
    const json_t *was = job->tested->record;
    if (!job->tested->is_bare || !json_object_get(was, "bounds") || job->tolerance->pixels > 0 ||
        job->tolerance->share > 0)
        return true;
    json_t *now = subject_measure(job->tested, out);
    const bool ok = now && check_triangles(job, was, now, out) && check_bounds(job, was, now, out);
    json_decref(now);
    return ok;
}

typedef struct ranked_part {
    size_t number;
    part found;
} ranked_part;

/* Changes of shape lead, since the shadows and reflections that they cause may be larger. */
static int by_importance(const void *first, const void *second)
{
    const ranked_part *a = first, *b = second;
    const bool a_is_shape = a->found.changes & ~(uint32_t)CHANGES_OF_LOOK;
    const bool b_is_shape = b->found.changes & ~(uint32_t)CHANGES_OF_LOOK;
    if (a_is_shape != b_is_shape)
        return a_is_shape ? -1 : 1;
    if (a->found.pixels != b->found.pixels)
        return a->found.pixels > b->found.pixels ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static bool list_nodes(check *job, report *out)
{
    const parts *nodes = &job->tested->nodes;
    ranked_part *ranks = calloc(parts_count(nodes), sizeof *ranks);
    if (!ranks)
        return fail_memory(out);
    size_t count = 0;
    for (size_t i = 0; i < parts_count(nodes); i++) {
        job->changes |= nodes->items[i].changes;
        if (nodes->items[i].changes)
            ranks[count++] = (ranked_part){i, nodes->items[i]};
    }
    qsort(ranks, count, sizeof *ranks, by_importance);
    json_t *list = json_array();
    for (const ranked_part *each = ranks; each < ranks + count && each < ranks + MOST_NODES_LISTED;
         each++)
        list = json_append(list, json_pack("{s:s, s:o, s:o, s:I}", "name",
                                           parts_name(nodes, each->number), "changes",
                                           json_from_changes(each->found.changes), "summary",
                                           json_phrase_from_changes(each->found.changes), "pixels",
                                           (json_int_t)each->found.pixels));
    free(ranks);
    return json_add(job->result,
                    json_pack("{s:o, s:I}", "nodes", list, "changed_nodes", (json_int_t)count),
                    out);
}

static bool note_upgrade(const check *job, report *out)
{
    const double recorded = member_number(job->tested->record, "picture_version");
    const uint32_t current = chiral_picture_version();
    return recorded == current ||
           add_note(
               job,
               json_sprintf("the goldens have picture version %.0f and chiral %s draws version "
                            "%u, so the cause may be the %s of chiral and not the input",
                            recorded, chiral_version(), current,
                            recorded < current ? "upgrade" : "downgrade"),
               out);
}

static json_t *word_failure(const check *job)
{
    const size_t views = json_object_size(job->tested->views);
    json_t *phrase = json_phrase_from_changes(job->changes);
    json_t *message = !phrase ? nullptr
                      : views == 1 || job->failed_views == 0
                          ? json_sprintf("%s changed", json_string_value(phrase))
                          : json_sprintf("%s changed, in %zu of %zu views",
                                         json_string_value(phrase), job->failed_views, views);
    json_decref(phrase);
    return json_pack("{s:s, s:o, s:o}", "status", "failed", "message", message, "changes",
                     json_from_changes(job->changes));
}

static json_t *word_absence(const check *job)
{
    const char *first =
        json_string_value(json_array_get(json_object_get(job->result, "missing"), 0));
    return json_pack("{s:s, s:o}", "status", "missing", "message",
                     job->missing_files == 1
                         ? json_sprintf("the golden %s is missing", first)
                         : json_sprintf("the goldens %s and %zu more are missing", first,
                                        job->missing_files - 1));
}

bool subject_check(subject *tested, json_t *result, gallery *pictures, report *out)
{
    check job = {tested, &tested->asked.tolerance, pictures, result, 0, 0, 0};
    if (!json_add(result, json_pack("{s:[], s:[], s:[]}", "notes", "missing", "failed_views"),
                  out) ||
        !record_load(tested->record_path, false, &tested->record, out) ||
        !parts_open(&tested->nodes, tested->shot.scene, json_object_get(tested->record, "nodes"),
                    out) ||
        !check_views(&job, out) ||
        !(tested->record ? check_measures(&job, out)
                         : note_missing(&job, tested->record_path, out)) ||
        !list_nodes(&job, out))
        return false;
    if (job.changes)
        return note_upgrade(&job, out) && json_add(result, word_failure(&job), out);
    return json_add(result,
                    job.missing_files ? word_absence(&job) : json_pack("{s:s}", "status", "passed"),
                    out);
}

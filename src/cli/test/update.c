/* --update: writes those of an input's goldens that are not exactly what it gives now. The record
 * comes last, so that a run which is cut short leaves goldens that fail instead of passing. */
#include "json.h"
#include "outputs.h"
#include "paths.h"
#include "record.h"
#include "subject.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A golden folder that is also the input's may hold a texture with the golden's name. */
static bool prepare_to_write(const subject *tested, const char *path, json_t *result, report *out)
{
    size_t count = 0;
    const char **inputs = view_sources(&tested->shot, &tested->asked, &count, out);
    const bool ok =
        inputs && make_folders_for(path, out) && outputs_check_files(&path, 1, inputs, count, out);
    free(inputs);
    chiral_file_tidy(path); /* An interrupt kills the workers wherever they are. */
    return ok && json_add_to_list(result, "written", json_from_text(path), out);
}

/* Among the inputs, a picture with no record is likelier to be a texture than a golden. */
static bool check_stranger(const subject *tested, const char *path, report *out)
{
    char beside[2 * PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s%s",
             (int)(basename(tested->asked.input) - tested->asked.input), tested->asked.input,
             basename(path));
    return !is_same_file(beside, path) || access(tested->record_path, F_OK) == 0 ||
           fail_usage(out,
                      "%s is beside the input and may not be a golden; move it, or give --golden a "
                      "folder of its own",
                      path);
}

static bool update_picture(const subject *tested, const char *view_name, json_t *result,
                           report *out)
{
    char path[PATH_MAX];
    if (!suite_path(tested->tests, tested->name, view_name, PICTURE_ENDING, path, out))
        return false;
    const chiral_image picture = subject_picture(tested);
    chiral_image old;
    const bool is_current = chiral_image_load(path, &old, nullptr) &&
                            chiral_image_compare(&old, &picture, nullptr).matches;
    chiral_image_free(&old);
    return is_current ||
           (check_stranger(tested, path, out) && prepare_to_write(tested, path, result, out) &&
            chiral_image_save_png(&picture, path, tested->asked.threads, &out->error));
}

/* The old text is kept if it means the same, since another release of the compressor may pack the
 * same survey differently. */
static json_t *surfaces_text(const subject *tested, const char *view_name, const survey *taken)
{
    const json_t *old = record_view(tested->record, view_name);
    const chiral_image picture = subject_picture(tested);
    survey stored = {};
    report ignored = {};
    const bool is_current = record_view_fits(old, &picture) &&
                            record_read_survey(tested->record, old, &stored, &ignored) &&
                            survey_equals(&stored, taken);
    survey_release(&stored);
    return is_current ? json_incref(json_object_get(old, "surfaces")) : survey_encode(taken);
}

static bool record_view_anew(const subject *tested, const char *view_name, json_t *views,
                             report *out)
{
    const chiral_target target = buffers_target(&tested->buffers);
    const chiral_image picture = subject_picture(tested);
    survey taken = {};
    const bool ok = survey_take(&taken, &target, picture.width, picture.height, out) &&
                    (json_object_set_new(
                         views, view_name,
                         json_pack("{s:i, s:i, s:o, s:o}", "width", picture.width, "height",
                                   picture.height, "camera", json_from_camera(&tested->shot.camera),
                                   "surfaces", surfaces_text(tested, view_name, &taken))) == 0 ||
                     fail_memory(out));
    survey_release(&taken);
    return ok;
}

static bool fill_record(subject *tested, json_t *record, json_t *result, report *out)
{
    if (tested->is_bare) {
        json_t *measures = subject_measure(tested, out);
        if (!measures || !json_add(record, measures, out))
            return false;
    }
    if (!json_add(record, json_pack("{s:O, s:{}}", "nodes", tested->nodes.list, "views"), out))
        return false;
    const char *name;
    json_t *source;
    json_object_foreach (tested->views, name, source) {
        if (!subject_aim(tested, name, nullptr, out) || !subject_draw(tested, out) ||
            !update_picture(tested, name, result, out) ||
            !record_view_anew(tested, name, json_object_get(record, "views"), out))
            return false;
    }
    /* Goldens of nothing would pass whatever became of the model. */
    if (tested->is_bare && parts_count(&tested->nodes) == 1)
        report_set_error(out, CHIRAL_ERROR_INPUT, "%s: nothing is in view from any side",
                         tested->asked.input);
    return out->error.status == CHIRAL_OK;
}

/* Where the input is does not count, so moving either folder rewrites nothing. */
static bool update_record(const subject *tested, json_t *record, json_t *result, report *out)
{
    json_object_del(tested->record, "input");
    return json_equal(record, tested->record) ||
           (prepare_to_write(tested, tested->record_path, result, out) &&
            record_save(record, tested->record_path, tested->asked.input, out));
}

bool subject_update(subject *tested, json_t *result, report *out)
{
    json_t *record = json_pack("{s:i, s:i}", "format", RECORD_FORMAT, "picture_version",
                               chiral_picture_version());
    const bool ok =
        (record || fail_memory(out)) && json_add(result, json_pack("{s:[]}", "written"), out) &&
        record_load(tested->record_path, true, &tested->record, out) &&
        parts_open(&tested->nodes, tested->shot.scene, nullptr, out) &&
        fill_record(tested, record, result, out) && update_record(tested, record, result, out);
    json_decref(record);
    const size_t written = json_array_size(json_object_get(result, "written"));
    if (!ok || written == 0)
        return ok && json_add(result, json_pack("{s:s}", "status", "passed"), out);
    return json_add(result,
                    json_pack("{s:s, s:o}", "status", "updated", "message",
                              json_sprintf("wrote %zu file%s", written, written == 1 ? "" : "s")),
                    out);
}

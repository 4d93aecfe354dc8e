#include "record.h"

#include "clock.h"
#include "json.h"
#include "keys.h"
#include "paths.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t add_to_recipe(uint64_t key, const char *label, const char *text)
{
    key = key_from_bytes(key, label, strlen(label) + 1);
    return key_from_bytes(key, text, strlen(text) + 1);
}

/* The patterns stand in for the options that name outputs. */
static bool bears_on_outputs(option_id id, const output_patterns *patterns)
{
    return !(options[id].group & (GROUP_BATCH | GROUP_GENERAL)) && id != OPTION_OUTPUT &&
           id != OPTION_PASS && id != OPTION_SHEET && !(id == OPTION_COLUMNS && patterns->overview);
}

void recipe_from_request(const request *asked, const output_patterns *patterns,
                         char recipe[RECIPE_SIZE])
{
    const uint32_t version = chiral_picture_version();
    uint64_t key = key_from_bytes(0, &version, sizeof version);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (asked->given[id] && bears_on_outputs(id, patterns))
            key = add_to_recipe(key, options[id].name, asked->given[id]);
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        if (patterns->of[kind])
            key = add_to_recipe(key, output_kind_name(kind), patterns->of[kind]);
    snprintf(recipe, RECIPE_SIZE, "%016" PRIx64, key);
}

json_t *record_start(const char *input, const char *name, job_share share, const char *recipe)
{
    return json_pack("{s:o, s:o, s:s, s:b, s:[], s:[], s:n, s:f, s:i, s:o, s:s, s:[]}", "input",
                     json_from_text(input), "name", json_from_text(name), "status", "unfinished",
                     "ok", false, "outputs", "warnings", "error", "seconds", 0.0, "written", 0,
                     "share", json_sprintf("%zu/%zu", share.index + 1, share.count), "recipe",
                     recipe, "sources");
}

/* Stamps. */

/* A source's includes when its inode changed, which not even a tool that restores times can hide.
 * An output's does not, so that it can be copied with its times. Null for a file that is not there
 * or, like a pipe, is never the same twice. */
static json_t *stamp_of(const char *path, bool is_source)
{
    struct stat status;
    if (!path || is_standard_input(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return json_null();
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                             is_source ? status.st_ctim.tv_sec : 0,
                             is_source ? status.st_ctim.tv_nsec : 0};
    return json_sprintf("%016" PRIx64, key_from_bytes(0, facts, sizeof facts));
}

static bool has_stamp(const char *path, bool is_source, const json_t *expected)
{
    json_t *stamp = stamp_of(path, is_source);
    const bool is_same = json_is_string(stamp) && json_equal(stamp, expected);
    json_decref(stamp);
    return is_same;
}

static bool all_have_their_stamps(const json_t *list, bool are_sources)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *file = json_array_get(list, i);
        if (!has_stamp(member_text(file, "path"), are_sources, json_object_get(file, "stamp")))
            return false;
    }
    return true;
}

static bool has_changed_since(const char *path, struct timespec time)
{
    struct stat status;
    return stat(path, &status) != 0 || is_before(time, status.st_ctim);
}

bool record_add_sources(json_t *record, const job *work, struct timespec read_at, report *out)
{
    size_t count = 0;
    const char **paths = view_sources(&work->shot, work->asked, &count, out);
    json_t *sources = paths ? json_array() : nullptr;
    for (size_t i = 0; paths && i < count; i++) {
        json_t *stamp =
            has_changed_since(paths[i], read_at) ? json_null() : stamp_of(paths[i], true);
        sources = json_append(
            sources, json_pack("{s:o, s:o}", "path", json_from_text(paths[i]), "stamp", stamp));
    }
    free(paths);
    return json_add(record, json_pack("{s:o}", "sources", sources), out);
}

/* Outputs. */

/* The kept files are outputs, and the rest are pending or, if `is_written`, outputs too. */
static bool list_files(json_t *record, const job *work, const file_list *files, bool is_written,
                       report *out)
{
    json_t *outputs = json_array(), *pending = json_array();
    json_int_t written = 0;
    for (const output_file *file = files->items; file < files->items + files->count; file++) {
        json_t *entry = json_merge(json_from_file(work, file),
                                   json_pack("{s:o}", "stamp", stamp_of(file->path, false)));
        if (file->is_kept || is_written)
            outputs = json_append(outputs, entry);
        else
            pending = json_append(pending, entry);
        written += is_written && !file->is_kept;
    }
    const bool ok = json_add(
        record,
        json_pack("{s:o, s:I, s:o}", "outputs", outputs, "written", written, "pending", pending),
        out);
    if (is_written)
        json_object_del(record, "pending");
    return ok;
}

bool record_begin(json_t *record, const job *work, const file_list *files, report *out)
{
    for (size_t i = 0; i < files->count; i++)
        chiral_file_tidy(files->items[i].path);
    return list_files(record, work, files, false, out) &&
           json_add(record, json_from_outcome(out), out) &&
           json_add(record, json_pack("{s:b}", "ok", false), out);
}

bool record_write_files(json_t *record, const job *work, const file_list *files,
                        progress_listener listener, report *out)
{
    if (files_write(work, files, listener, out))
        return list_files(record, work, files, true, out);
    record_settle(record, out);
    return false;
}

bool record_conclude(json_t *record, const report *log, double seconds, report *out)
{
    return json_add(record, json_from_outcome(log), out) &&
           json_add(record,
                    json_pack("{s:s, s:f}", "status",
                              log->error.status == CHIRAL_OK ? "done" : "failed", "seconds",
                              round(seconds * 1e4) / 1e4),
                    out);
}

bool record_settle(json_t *record, report *out)
{
    json_t *outputs = json_object_get(record, "outputs"), *file;
    json_int_t written = 0;
    size_t i;
    json_array_foreach (json_object_get(record, "pending"), i, file) {
        json_t *stamp = stamp_of(member_text(file, "path"), false);
        const bool is_new =
            json_is_string(stamp) && !json_equal(stamp, json_object_get(file, "stamp"));
        if (json_object_set_new(file, "stamp", stamp) != 0 ||
            (is_new && json_array_append(outputs, file) != 0))
            return fail_memory(out);
        written += is_new;
    }
    return json_object_del(record, "pending") != 0 ||
           json_add(record, json_pack("{s:I}", "written", written), out);
}

void record_tidy(const json_t *record, const char *list)
{
    const json_t *files = json_object_get(record, list);
    for (size_t i = 0; i < json_array_size(files); i++)
        chiral_file_tidy(member_text(json_array_get(files, i), "path"));
}

/* Resuming. */

static bool agree(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* A warning may be of a missing texture, which only loading can show to have arrived. */
bool record_is_current(const json_t *earlier, const json_t *record)
{
    return json_is_true(json_object_get(earlier, "ok")) && agree(earlier, record, "input") &&
           agree(earlier, record, "recipe") && agree(earlier, record, "share") &&
           json_array_size(json_object_get(earlier, "warnings")) == 0 &&
           all_have_their_stamps(json_object_get(earlier, "sources"), true) &&
           all_have_their_stamps(json_object_get(earlier, "outputs"), false);
}

static bool is_same_job(const json_t *earlier, const json_t *record)
{
    const json_t *sources = json_object_get(record, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++)
        if (!member_text(json_array_get(sources, i), "stamp"))
            return false;
    return agree(earlier, record, "recipe") && agree(earlier, record, "sources");
}

/* A record's stamps go into the table under their paths. */
static bool note_stamps(const json_t *record, key_table *vouched, report *out)
{
    const json_t *outputs = json_object_get(record, "outputs");
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        const char *path = member_text(json_array_get(outputs, i), "path");
        const char *stamp = member_text(json_array_get(outputs, i), "stamp");
        if (path && stamp && !keys_add(vouched, add_to_recipe(0, path, stamp), 0, out))
            return false;
    }
    return true;
}

static bool is_vouched_for(const key_table *vouched, const output_file *file)
{
    json_t *path = json_from_text(file->path), *stamp = stamp_of(file->path, false);
    const bool is_found =
        path && json_is_string(stamp) &&
        keys_find(vouched, add_to_recipe(0, json_string_value(path), json_string_value(stamp)))
            .count;
    json_decref(path);
    json_decref(stamp);
    return is_found;
}

bool record_find_kept(json_t *earlier, const json_t *record, file_list *files, report *out)
{
    /* Where another job has been at the same files, a changed stamp may be its doing. */
    bool has_rival = false, ok = true;
    json_t *each;
    size_t i;
    json_array_foreach (earlier, i, each)
        has_rival |= !is_same_job(each, record);

    key_table vouched = {};
    json_array_foreach (earlier, i, each) {
        if (!ok || !is_same_job(each, record))
            continue;
        ok = (has_rival || record_settle(each, out)) && note_stamps(each, &vouched, out);
        report_add_warnings(out, json_object_get(each, "warnings"));
    }
    keys_sort(&vouched);
    for (i = 0; ok && vouched.count > 0 && i < files->count; i++)
        files->items[i].is_kept = is_vouched_for(&vouched, &files->items[i]);
    free(vouched.items);
    return ok;
}

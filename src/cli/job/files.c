#include "files.h"

#include "dataset.h"
#include "json.h"
#include "outputs.h"
#include "paths.h"
#include "pictures.h"

#include <stdlib.h>
#include <string.h>

static bool add_file(const job *work, output_kind kind, size_t picture, file_list *files,
                     report *out)
{
    char path[PATH_MAX];
    if (!work->patterns->of[kind])
        return true;
    if (!job_path(work, kind, picture, path, out))
        return false;
    output_file *file = &files->items[files->count++];
    *file = (output_file){.path = strdup(path), .kind = kind, .picture = picture};
    return file->path || fail_memory(out);
}

bool files_list(const job *work, job_share share, file_list *files, report *out)
{
    const size_t pictures = job_picture_count(work);
    size_t passes = 0;
    for (output_kind kind = 0; output_is_pass(kind); kind++)
        passes += work->patterns->of[kind] != nullptr;
    *files = (file_list){
        calloc((pictures / share.count + 1) * passes + OUTPUT_KINDS, sizeof(output_file)), 0};
    bool ok = files->items || fail_memory(out);
    for (size_t picture = share.index; ok && picture < pictures; picture += share.count)
        for (output_kind kind = 0; ok && output_is_pass(kind); kind++)
            ok = add_file(work, kind, picture, files, out);
    for (output_kind kind = OUTPUT_MOVIE; ok && share.index == 0 && kind < OUTPUT_KINDS; kind++)
        ok = add_file(work, kind, 0, files, out);
    return ok;
}

void files_release(file_list *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
}

bool files_prepare(const job *work, const file_list *files, report *out)
{
    size_t source_count = 0;
    const char **sources = view_sources(&work->shot, work->asked, &source_count, out);
    const char **paths = calloc(files->count + 1, sizeof *paths);
    bool ok = sources && (paths || fail_memory(out));
    for (size_t i = 0; ok && i < files->count; i++) {
        paths[i] = files->items[i].path;
        ok = !work->patterns->makes_folders || make_folders_for(paths[i], out);
    }
    ok = ok && outputs_check_files(paths, files->count, sources, source_count, out);
    free(sources);
    free(paths);
    return ok;
}

bool files_write(const job *work, const file_list *files, progress_listener listener, report *out)
{
    /* The documents come last, so that none lists a picture that failed. */
    bool ok = pictures_write(work, files, listener, out);
    for (const output_file *file = files->items; ok && file < files->items + files->count; file++)
        if (output_is_document(file->kind) && !file->is_kept)
            ok = document_write(work, file->kind, file->path, out);
    return ok;
}

json_t *json_from_file(const job *work, const output_file *file)
{
    json_t *entry = json_pack("{s:o, s:s}", "path", json_from_text(file->path), "pass",
                              output_kind_name(file->kind));
    if (!output_is_pass(file->kind))
        return entry;
    if ((pass)file->kind == PASS_DEPTH16)
        entry = json_merge(entry, json_pack("{s:f}", "depth_scale", work->depth_scale));
    const output_place place = job_place(work, file->picture);
    const chiral_moment moment = work->shot.moments[place.frame];
    return json_merge(entry, json_pack("{s:I, s:o, s:I, s:o}", "view", (json_int_t)place.view,
                                       "label", json_from_text(work->views[place.view].label),
                                       "frame", (json_int_t)place.frame, "seconds",
                                       moment.animation == CHIRAL_NONE
                                           ? json_null()
                                           : json_from_number(moment.seconds)));
}

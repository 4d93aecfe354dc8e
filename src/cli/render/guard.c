#include "guard.h"

#include "input.h"
#include "json.h"
#include "paths.h"
#include "text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* 0 for a file that is not there. It fits a JSON integer. */
static uint64_t key_from_inode(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    return key_from_bytes(0, identity, sizeof identity) >> 1;
}

/* "./out//a.png" is "out/a.png". */
static uint64_t key_from_output(const char *path)
{
    uint64_t key = *path == '/';
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        const uint64_t name = key_from_name(path, length);
        if (length != 1 || *path != '.')
            key = key_from_bytes(key, &name, sizeof name);
    }
    return key;
}

/* Names alone keep two inputs apart within one pattern, but not across two: with {name}.png and
 * {name}-depth.png, the inputs "a" and "a-depth" meet. Whenever two do, it is at the first file of
 * one of them, as all patterns of passes count the same views and frames. */
static bool stake_claims(guard *watch, const output_patterns *patterns, report *out)
{
    for (size_t i = 0; i < watch->inputs->count; i++) {
        const catalog_entry *entry = &watch->inputs->entries[i];
        const output_place first = {.name = entry->name, .view_word = view_word(watch->asked, 0)};
        const uint64_t inode = key_from_inode(entry->path);
        if (inode && !keys_add(&watch->sources, inode, i, out))
            return false;
        for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
            char path[PATH_MAX];
            /* A name that is too long fails later, with its own input. */
            if (patterns->of[kind] &&
                pattern_expand(patterns->of[kind], &first, path, &(report){}) &&
                !keys_add(&watch->claims, key_from_output(path), i, out))
                return false;
        }
    }
    keys_sort(&watch->claims);
    return true;
}

/* The survey: finding the side files that an output could land on, such as the texture wood.png of
 * one model beside another that is called wood.stl. */

typedef struct survey {
    guard *watch;
    key_table exposed; /* The values are inputs. */
} survey;

static bool may_reach(const request *asked, const char *input, const char *output_folder)
{
    if (text_ends_with(input, ".stl") || text_ends_with(input, ".3mf"))
        return false;
    char copy[PATH_MAX], root[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", input);
    const char *chosen = asked->given[OPTION_ASSET_ROOT];
    return realpath(chosen ? chosen : dirname(copy), root) &&
           (path_is_within(root, output_folder) || path_is_within(output_folder, root));
}

static bool find_exposed(survey *search, const output_patterns *patterns, report *out)
{
    char folders[OUTPUT_KINDS][PATH_MAX], typed[PATH_MAX];
    size_t folder_count = 0;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        const char *pattern =
            kind == OUTPUT_SHEET && patterns->overview ? patterns->overview : patterns->of[kind];
        if (pattern)
            pattern_folder(pattern, typed);
        folder_count += pattern && realpath(*typed ? typed : ".", folders[folder_count]);
    }
    const guard *watch = search->watch;
    for (size_t i = 0; i < watch->inputs->count; i++) {
        size_t folder = 0;
        while (folder < folder_count &&
               !may_reach(watch->asked, watch->inputs->entries[i].path, folders[folder]))
            folder++;
        if (folder < folder_count && !keys_add(&search->exposed, 0, i, out))
            return false;
    }
    return true;
}

static const char *surveyed_path(const survey *search, size_t task)
{
    return search->watch->inputs->entries[search->exposed.items[task].value].path;
}

static json_t *list_side_files(void *context, const crew_desk *desk)
{
    const survey *search = context;
    chiral_load_options load = input_load_options(search->watch->asked);
    load.threads = desk->threads;
    chiral_scene *scene = chiral_scene_load(surveyed_path(search, desk->task), &load, nullptr);
    json_t *inodes = json_array();
    for (chiral_id id = 0; scene && id < chiral_scene_count(scene, CHIRAL_KIND_SIDE_FILE); id++) {
        const uint64_t inode = key_from_inode(chiral_scene_name(scene, CHIRAL_KIND_SIDE_FILE, id));
        inodes = json_append(inodes, json_integer((json_int_t)inode));
    }
    chiral_scene_destroy(scene);
    return inodes;
}

static uint64_t weigh_surveyed(void *context, size_t task)
{
    return weigh_input(surveyed_path(context, task));
}

static bool protect(void *context, size_t task, json_t *inodes, report *out)
{
    survey *search = context;
    for (size_t i = 0; i < json_array_size(inodes); i++)
        if (!keys_add(&search->watch->sources,
                      (uint64_t)json_integer_value(json_array_get(inodes, i)),
                      search->exposed.items[task].value, out))
            return false;
    return true;
}

/* An input that cannot be loaded is reported when its turn comes to be drawn. */
static bool pass_over(void *context, size_t task, json_t *, const crew_loss *, report *out)
{
    return protect(context, task, nullptr, out);
}

bool guard_prepare(guard *watch, const output_patterns *patterns, const crew_orders *model,
                   int *signal, report *out)
{
    if (watch->inputs->count == 1 && !patterns->overview)
        return true;
    survey search = {.watch = watch};
    bool ok = stake_claims(watch, patterns, out) && find_exposed(&search, patterns, out);
    progress_bar bar = progress_start("inputs checked for textures");
    const crew_orders orders = {.task_count = search.exposed.count,
                                .cores = model->cores,
                                .time_limit = model->time_limit,
                                .bar = &bar,
                                .skipped = &(size_t){},
                                .context = &search,
                                .perform = list_side_files,
                                .weigh = weigh_surveyed,
                                .take_result = protect,
                                .take_loss = pass_over};
    ok = ok && crew_run(&orders, signal, out);
    keys_sort(&watch->sources);
    free(search.exposed.items);
    return ok;
}

void guard_release(guard *watch)
{
    free(watch->claims.items);
    free(watch->sources.items);
}

bool guard_check(const guard *watch, size_t input, const file_list *files, report *out)
{
    const catalog_entry *entries = watch->inputs->entries;
    for (const output_file *file = files->items; file < files->items + files->count; file++) {
        const key_table claim = keys_find(&watch->claims, key_from_output(file->path));
        if (claim.count > 0 && claim.items[0].value != input)
            return fail_usage(out,
                              "%s is an output of %s too; give each kind of output its own folder",
                              file->path, entries[claim.items[0].value].path);
        const uint64_t inode = key_from_inode(file->path);
        const key_table source = keys_find(&watch->sources, inode);
        if (inode && source.count > 0)
            return fail_usage(out,
                              "%s would overwrite a file that %s is read from; choose another name",
                              file->path, entries[source.items[0].value].path);
    }
    return true;
}

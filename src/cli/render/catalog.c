/* An input is named by its path below the root: the deepest folder that holds every argument. */
#include "catalog.h"

#include "draft.h"
#include "heap.h"
#include "json.h"
#include "keys.h"
#include "paths.h"
#include "text.h"
#include "walk.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whole paths here start with a slash and do not end in one, so that of / is empty. */
typedef struct gathering {
    catalog *inputs;
    char here[PATH_MAX];
    char *root; /* Null before the first argument. */
} gathering;

bool has_many_inputs(const request *asked)
{
    return asked->input_count != 1 || asked->given[OPTION_INPUTS_FROM] || is_folder(asked->input);
}

static size_t append_names(char *whole, size_t length, const char *path)
{
    for (size_t size; *(path += strspn(path, "/")); path += size) {
        size = strcspn(path, "/");
        if (size == 2 && strncmp(path, "..", 2) == 0) {
            while (length > 0 && whole[--length] != '/')
                continue;
        } else if (size != 1 || *path != '.') {
            length += (size_t)sprintf(whole + length, "/%.*s", (int)size, path);
        }
    }
    whole[length] = '\0';
    return length;
}

/* From the text alone, so that a link keeps its own name and a missing file has one. */
static char *whole_path(const gathering *found, const char *path)
{
    const char *start = *path == '/' ? "" : found->here;
    char *whole = malloc(strlen(start) + strlen(path) + 2);
    if (whole)
        append_names(whole, append_names(whole, 0, start), path);
    return whole;
}

static bool add_entry(gathering *found, const char *path, bool keeps_ending, report *out)
{
    catalog *inputs = found->inputs;
    catalog_entry *entries = grow_by_one(inputs->entries, inputs->count, sizeof *entries);
    if (!entries)
        return fail_memory(out);
    inputs->entries = entries;
    catalog_entry *entry = &entries[inputs->count++];
    *entry = (catalog_entry){
        strdup(path), whole_path(found, is_standard_input(path) ? "stdin" : path), keeps_ending};
    return (entry->path && entry->name) || fail_memory(out);
}

/* Side files, outputs and notes are to be expected among models. */
static bool count_unread(catalog *inputs, const char *path, report *out)
{
    enum { MOST_ENDINGS = 32, LONGEST_ENDING = 12 };
    static const char *const expected[] = {".bin", ".bmp",   ".gif",  ".golden", ".hdr", ".jpeg",
                                           ".jpg", ".jsonl", ".ktx2", ".md",     ".mtl", ".npy",
                                           ".png", ".tga",   ".txt",  ".webp"};
    const char *ending = path + length_without_ending(path);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        if (text_ends_with(path, expected[i]))
            return true;
    const double count = member_number(inputs->unread, ending);
    if (!*ending || strlen(ending) > LONGEST_ENDING ||
        (count == 0 && json_object_size(inputs->unread) == MOST_ENDINGS))
        return true;
    return json_object_set_new_nocheck(inputs->unread, ending, json_real(count + 1)) == 0 ||
           fail_memory(out);
}

void catalog_warn_of_unread(const catalog *inputs, report *out)
{
    draft line;
    if (json_object_size(inputs->unread) == 0 || !draft_start(&line, &(report){}))
        return;
    const char *ending, *lead = "passed over files in formats that chiral does not read: ";
    const json_t *count;
    json_object_foreach (inputs->unread, ending, count) {
        fprintf(line.stream, "%s%.0f %s", lead, json_real_value(count), ending);
        lead = ", ";
    }
    if (draft_finish(&line, &(report){}))
        report_warn(out, line.text);
    free(line.text);
}

static bool visit_file(void *context, const char *path, const char *, report *out)
{
    gathering *found = context;
    if (!chiral_path_is_input(path))
        return count_unread(found->inputs, path, out);
    const bool is_other = is_other_json(path);
    found->inputs->passed_over += is_other;
    return is_other || add_entry(found, path, false, out);
}

/* As an input, it fails on its own and stops nothing else. */
static bool visit_unreadable(void *context, const char *path, const char *, report *out)
{
    return add_entry(context, path, true, out);
}

static bool widen_root(gathering *found, const char *path, bool is_file, report *out)
{
    char *folder = whole_path(found, path);
    if (!folder)
        return fail_memory(out);
    if (is_file && *folder)
        *strrchr(folder, '/') = '\0';
    if (!found->root) {
        found->root = folder;
        return true;
    }
    while (!path_is_within(folder, found->root))
        *strrchr(found->root, '/') = '\0';
    free(folder);
    return true;
}

static bool add_argument(gathering *found, const char *path, report *out)
{
    if (is_folder(path))
        return widen_root(found, path, false, out) &&
               walk_past_errors(path, visit_file, visit_unreadable, found, out);
    return widen_root(found, path, true, out) && add_entry(found, path, has_namesake(path), out);
}

/* In a list, - is a file like any other. */
static bool add_listed(gathering *found, const char *path, report *out)
{
    return add_argument(found, is_standard_input(path) ? "./-" : path, out);
}

static bool fail_list(const char *name, const char *cause, report *out)
{
    return fail_input(out, "%s: %s", is_standard_input(name) ? "standard input" : name, cause);
}

static bool add_lines(gathering *found, char *text, report *out)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    text += strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    for (char *line; (line = strsep(&text, "\r\n"));) {
        /* Editors leave spaces, and Windows copies a path in quotes. */
        if (access(line, F_OK) != 0) {
            line += strspn(line, " \t\"");
            for (size_t length = strlen(line); length > 0 && strchr(" \t\"", line[length - 1]);)
                line[--length] = '\0';
        }
        if (*line && !add_listed(found, line, out))
            return false;
    }
    return true;
}

/* A list that has a zero byte in it is divided by those, and any other by lines. */
static bool read_list(gathering *found, FILE *list, const char *name, report *out)
{
    char *text = nullptr;
    size_t capacity = 0;
    bool ok = true, has_zeros = false;
    for (ssize_t length; ok && (length = getdelim(&text, &capacity, '\0', list)) > 0;) {
        const bool is_first = !has_zeros;
        has_zeros |= text[length - 1] == '\0';
        if (is_first && (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0))
            ok = fail_list(name, "the list is in UTF-16; save it as UTF-8", out);
        else if (!has_zeros)
            ok = add_lines(found, text, out);
        else if (*text)
            ok = add_listed(found, text, out);
    }
    free(text);
    return ok && (feof(list) || fail_list(name, strerror(errno), out));
}

static bool add_list(gathering *found, const char *name, report *out)
{
    if (is_standard_input(name))
        return isatty(STDIN_FILENO)
                   ? fail_usage(out, "the list is -, but standard input is a terminal; pipe one in")
                   : read_list(found, stdin, name, out);
    FILE *list = fopen(name, "re");
    if (!list)
        return fail_list(name, strerror(errno), out);
    const bool ok = read_list(found, list, name, out);
    fclose(list);
    return ok;
}

static bool add_all(gathering *found, const request *asked, report *out)
{
    for (size_t i = 0; i < asked->input_count; i++) {
        if (is_standard_input(asked->inputs[i]) && has_many_inputs(asked))
            return fail_usage(out, "- can only be the one input; for a list of inputs on standard "
                                   "input, write --inputs-from -");
        if (!add_argument(found, asked->inputs[i], out))
            return false;
    }
    const char *list = asked->given[OPTION_INPUTS_FROM];
    if (list && !add_list(found, list, out))
        return false;
    return found->inputs->count > 0 ||
           fail_list(list ? list : asked->input,
                     "there is no scene file or glTF, GLB, OBJ, STL, PLY or 3MF model in it", out);
}

static bool remove_root(gathering *found, const char *chosen, report *out)
{
    if (chosen) {
        free(found->root);
        if (!(found->root = whole_path(found, chosen)))
            return fail_memory(out);
    }
    const size_t length = strlen(found->root);
    for (size_t i = 0; i < found->inputs->count; i++) {
        catalog_entry *entry = &found->inputs->entries[i];
        if (!path_is_within(entry->name, found->root))
            return fail_usage(out, "%s is not below --input-root %s", entry->path, chosen);
        /* Only a folder that cannot be read can be the root itself. */
        const char *below = entry->name[length] ? entry->name + length + 1 : "folder";
        char *name = strdup(below);
        if (!name)
            return fail_memory(out);
        free(entry->name);
        entry->name = name;
    }
    return true;
}

bool catalog_gather(catalog *inputs, const request *asked, report *out)
{
    gathering found = {.inputs = inputs};
    if (!(inputs->unread = json_object()))
        return fail_memory(out);
    if (!getcwd(found.here, sizeof found.here))
        return fail_system(out, "the working folder cannot be found: %s", strerror(errno));
    const bool ok = add_all(&found, asked, out) &&
                    remove_root(&found, asked->given[OPTION_INPUT_ROOT], out) &&
                    catalog_settle_names(inputs, out);
    free(found.root);
    return ok;
}

void catalog_release(catalog *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->entries[i].path);
        free(inputs->entries[i].name);
    }
    free(inputs->entries);
    json_decref(inputs->unread);
}

#include "outputs.h"

#include "interrupts.h"
#include "paths.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return is_standard_output(path) ||
           (stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)));
}

bool output_check_stream(const request *asked, const char *path, report *out)
{
    if (is_standard_output(path) && asked->json)
        return fail_usage(out, "--json and the output %s both need standard output", path);
    return !is_standard_output(path) || !isatty(STDOUT_FILENO) ||
           fail_usage(out, "standard output is a terminal; redirect it, or name a file");
}

/* Which file a name leads to: an inode, or a name in a folder if there is none yet. */
typedef struct file_use {
    dev_t device;
    ino_t inode;
    char *new_name;
    const char *path; /* Null for an input. */
} file_use;

typedef struct file_uses {
    file_use *items;
    size_t count;
} file_uses;

static void add_input(file_uses *uses, const char *path)
{
    struct stat status;
    if ((is_standard_input(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
        S_ISREG(status.st_mode))
        uses->items[uses->count++] = (file_use){.device = status.st_dev, .inode = status.st_ino};
}

static bool add_output(file_uses *uses, const char *path, report *out)
{
    if (strcmp(path, "/dev/null") == 0)
        return true;
    struct stat status;
    const bool exists =
        (is_standard_output(path) ? fstat(STDOUT_FILENO, &status) : stat(path, &status)) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return fail_system(out, "%s: cannot be written: it is a folder", path);
    char *new_name = nullptr;
    if (!exists) {
        const int cause = errno;
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s", path);
        const char *folder = dirname(copy);
        if (cause != ENOENT)
            return fail_writing(out, path, cause);
        if (stat(folder, &status) != 0)
            return fail_system(out, "%s: cannot be written: the folder %s does not exist", path,
                               folder);
        if (access(folder, W_OK) != 0)
            return fail_writing(out, path, errno);
        if (!(new_name = strdup(strrchr(path, '/') ? strrchr(path, '/') + 1 : path)))
            return fail_memory(out);
    }
    uses->items[uses->count++] = (file_use){status.st_dev, status.st_ino, new_name, path};
    return true;
}

static int compare_files(const void *first, const void *second)
{
    const file_use *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return strcmp(a->new_name ? a->new_name : "", b->new_name ? b->new_name : "");
}

static bool check_clashes(file_uses *uses, report *out)
{
    qsort(uses->items, uses->count, sizeof *uses->items, compare_files);
    for (size_t i = 1; i < uses->count; i++) {
        const file_use *a = &uses->items[i - 1], *b = &uses->items[i], *output = a->path ? a : b;
        if (output->path && compare_files(a, b) == 0)
            return fail_usage(out, "%s would overwrite %s; choose another name", output->path,
                              a->path && b->path ? "another output" : "an input");
    }
    return true;
}

bool outputs_check_files(const char *const *outputs, size_t output_count, const char *const *inputs,
                         size_t input_count, report *out)
{
    file_uses uses = {calloc(output_count + input_count + 1, sizeof(file_use)), 0};
    if (!uses.items)
        return fail_memory(out);
    for (size_t i = 0; i < input_count; i++)
        add_input(&uses, inputs[i]);
    bool ok = true;
    for (size_t i = 0; ok && i < output_count; i++)
        ok = !outputs[i] || add_output(&uses, outputs[i], out);
    ok = ok && check_clashes(&uses, out);
    for (size_t i = 0; i < uses.count; i++)
        free(uses.items[i].new_name);
    free(uses.items);
    return ok;
}

bool output_save_png(const chiral_image *image, const char *path, uint32_t threads, report *out)
{
    const bool is_held = interrupts_hold(path);
    const bool saved = chiral_image_save_png(image, path, threads, &out->error);
    interrupts_release(is_held);
    return saved;
}

bool output_save_json(const json_t *value, size_t flags, const char *path, report *out)
{
    char *text = json_dumps(value, flags);
    if (!text)
        return fail_memory(out);
    const size_t length = strlen(text);
    text[length] = '\n';
    const bool saved = chiral_file_save(path, text, length + 1, &out->error);
    free(text);
    return saved;
}

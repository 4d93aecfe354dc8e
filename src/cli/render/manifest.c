/* Several runs may append to one manifest. Each holds a shared lock on it, and only one that can
 * get the lock for itself cuts or replaces the file. Records stay on disk, and are found by offset.
 */
#include "manifest.h"

#include "json.h"
#include "paths.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENDING ".jsonl"

/* A record's place is the number of its file above its offset in that. */
enum { OFFSET_BITS = 44 };

/* Of the name as JSON holds it. */
static uint64_t key_from_json(const json_t *name)
{
    return key_from_bytes(0, json_string_value(name), json_string_length(name));
}

static uint64_t key_from_text(const char *name)
{
    json_t *text = json_from_text(name);
    const uint64_t key = key_from_json(text);
    json_decref(text);
    return key;
}

static bool is_record(const json_t *line)
{
    return member_text(line, "name") && member_text(line, "recipe");
}

/* Adds each record's place to the table, and passes over lines that a kill has torn. */
static bool index_records(FILE *file, size_t number, key_table *table, report *out)
{
    char *line = nullptr;
    size_t capacity = 0, offset = 0;
    const bool is_rewound = fseek(file, 0, SEEK_SET) == 0;
    bool ok = true;
    for (ssize_t length; is_rewound && ok && (length = getline(&line, &capacity, file)) > 0;
         offset += (size_t)length) {
        json_t *record = json_loadb(line, (size_t)length, 0, nullptr);
        ok = !is_record(record) || keys_add(table, key_from_json(json_object_get(record, "name")),
                                            number << OFFSET_BITS | offset, out);
        json_decref(record);
    }
    free(line);
    return ok && ((is_rewound && feof(file)) ||
                  fail_system(out, "a manifest cannot be read: %s", strerror(errno)));
}

static json_t *read_record(FILE *file, size_t place)
{
    const off_t offset = (off_t)(place & (((size_t)1 << OFFSET_BITS) - 1));
    return fseeko(file, offset, SEEK_SET) == 0 ? json_loadf(file, JSON_DISABLE_EOF_CHECK, nullptr)
                                               : nullptr;
}

/* Another run may replace the file between the opening and the lock. A file system without locks
 * goes without. */
static bool open_locked(manifest *book, report *out)
{
    for (;;) {
        struct stat opened, named;
        if (!(book->file = fopen(book->path, "a+e")) || fstat(fileno(book->file), &opened) != 0)
            return fail_writing(out, book->path, errno);
        if (!S_ISREG(opened.st_mode))
            return fail_usage(out, "%s: a manifest must be an ordinary file", book->path);
        flock(fileno(book->file), LOCK_SH);
        if (stat(book->path, &named) == 0 && named.st_ino == opened.st_ino)
            return true;
        fclose(book->file);
    }
}

/* Refuses a file that is someone else's, and ends a torn line. */
static bool take_over(manifest *book, report *out)
{
    static const char opening[] = "{\"input\":";
    char start[sizeof opening] = "";
    const size_t length = fread(start, 1, sizeof opening - 1, book->file);
    json_t *first = read_record(book->file, 0);
    const bool is_ours = first ? is_record(first) : strncmp(start, opening, length) == 0;
    json_decref(first);
    if (!is_ours)
        return fail_usage(out, "%s is not a manifest of chiral's; name another with --manifest",
                          book->path);
    const bool is_torn = fseeko(book->file, -1, SEEK_END) == 0 && fgetc(book->file) != '\n';
    return !is_torn || write(fileno(book->file), "\n", 1) == 1 ||
           fail_writing(out, book->path, errno);
}

/* So that a job can be resumed in another number of shards. */
static bool index_earlier(manifest *book, const char *whole, report *out)
{
    char pattern[2 * PATH_MAX + 64], *end = pattern;
    for (size_t i = 0; i < strlen(whole) - strlen(ENDING); i++)
        end += sprintf(end, "%s%c", strchr("\\*?[]{},", whole[i]) ? "\\" : "", whole[i]);
    sprintf(end, "{,-[0-9]*-of-[0-9]*}%s", whole + strlen(whole) - strlen(ENDING));
    if (glob(pattern, GLOB_BRACE, nullptr, &book->earlier) == GLOB_NOSPACE)
        return fail_memory(out);
    bool ok = true;
    for (size_t i = 0; ok && i < book->earlier.gl_pathc; i++) {
        FILE *file = fopen(book->earlier.gl_pathv[i], "re");
        ok = !file || index_records(file, i, &book->records, out);
        if (file)
            fclose(file);
    }
    keys_sort(&book->records);
    return ok;
}

bool manifest_open(manifest *book, const char *whole, const request *asked, report *out)
{
    if (!text_ends_with(whole, ENDING))
        return fail_usage(out, "%s: a manifest is JSON Lines; end the name in " ENDING, whole);
    char shard[64] = "";
    if (asked->given[OPTION_SHARD])
        snprintf(shard, sizeof shard, "-%u-of-%u", asked->shard.number, asked->shard.count);
    const int stem = (int)(strlen(whole) - strlen(ENDING));
    if (asprintf(&book->path, "%.*s%s%s", stem, whole, shard, whole + stem) < 0) {
        book->path = nullptr;
        return fail_memory(out);
    }
    return make_folders_for(book->path, out) && open_locked(book, out) && take_over(book, out) &&
           (!asked->resume || index_earlier(book, whole, out));
}

bool manifest_open_beside(manifest *book, const output_patterns *patterns, const request *asked,
                          report *out)
{
    const char *pattern = patterns->of[PASS_COLOR];
    for (output_kind kind = 0; !pattern && kind < OUTPUT_KINDS; kind++)
        pattern = patterns->of[(OUTPUT_MOVIE + kind) % OUTPUT_KINDS];
    char folder[PATH_MAX], path[PATH_MAX + sizeof "manifest" ENDING];
    pattern_folder(pattern, folder);
    snprintf(path, sizeof path, "%smanifest" ENDING, folder);
    return manifest_open(book, path, asked, out);
}

void manifest_close(manifest *book)
{
    if (book->file)
        fclose(book->file);
    globfree(&book->earlier);
    free(book->records.items);
    free(book->path);
}

json_t *manifest_recall(const manifest *book, const char *name)
{
    const uint64_t key = key_from_text(name);
    const key_table found = keys_find(&book->records, key);
    json_t *records = json_array();
    for (size_t i = 0; i < found.count; i++) {
        const size_t place = found.items[i].value, number = place >> OFFSET_BITS;
        if (i + 1 < found.count && found.items[i + 1].value >> OFFSET_BITS == number)
            continue;
        FILE *file = fopen(book->earlier.gl_pathv[number], "re");
        json_t *record = file ? read_record(file, place) : nullptr;
        if (file)
            fclose(file);
        /* Another shard may have rewritten its manifest since it was indexed. */
        if (is_record(record) && key_from_json(json_object_get(record, "name")) == key)
            records = json_append(records, json_incref(record));
        json_decref(record);
    }
    return records;
}

/* In one write, so that the lines of several runs do not mix. */
bool manifest_append(manifest *book, const json_t *record, report *out)
{
    if (!book->file)
        return true;
    char *line = json_dumps(record, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    if (!line)
        return fail_memory(out);
    const size_t size = strlen(line) + 1;
    line[size - 1] = '\n';
    errno = ENOSPC; /* What a short write means. */
    const bool ok = write(fileno(book->file), line, size) == (ssize_t)size ||
                    fail_writing(out, book->path, errno);
    book->appended += ok ? size : 0;
    free(line);
    return ok;
}

/* The offsets of the records to keep, under keys that put them in order. */
static bool choose_records(manifest *book, const catalog *inputs, key_table *kept, report *out)
{
    key_table ranks = {}, records = {};
    bool ok = index_records(book->file, 0, &records, out);
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = keys_add(&ranks, key_from_text(inputs->entries[i].name), i + 1, out);
    keys_sort(&ranks);
    keys_sort(&records);
    for (size_t i = 0; ok && i < records.count; i++) {
        const keyed record = records.items[i];
        if (i + 1 < records.count && records.items[i + 1].key == record.key)
            continue;
        const key_table rank = keys_find(&ranks, record.key);
        ok = keys_add(kept, rank.count ? rank.items[0].value : 0, record.value, out);
    }
    keys_sort(kept);
    free(ranks.items);
    free(records.items);
    return ok;
}

static bool copy_lines(FILE *from, const key_table *kept, FILE *to)
{
    char *line = nullptr;
    size_t capacity = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < kept->count; i++)
        ok = fseeko(from, (off_t)kept->items[i].value, SEEK_SET) == 0 &&
             getline(&line, &capacity, from) > 0 && fputs(line, to) >= 0;
    free(line);
    return ok;
}

static bool replace_with(manifest *book, const key_table *kept, report *out)
{
    char target[PATH_MAX], temporary[PATH_MAX + 16];
    if (!realpath(book->path, target))
        return fail_writing(out, book->path, errno);
    const char *name = basename(target);
    snprintf(temporary, sizeof temporary, "%.*s.%s.tmp", (int)(name - target), target, name);
    FILE *copy = fopen(temporary, "we");
    if (!copy)
        return fail_writing(out, book->path, errno);
    const bool is_copied = copy_lines(book->file, kept, copy);
    const bool ok = (fclose(copy) == 0 && is_copied && rename(temporary, target) == 0) ||
                    fail_writing(out, book->path, errno);
    if (!ok)
        unlink(temporary);
    return ok;
}

/* Whether no other run is using the file. Changing a lock lets go of it first, and another may have
 * replaced the file in between. */
static bool take_for_itself(const manifest *book, struct stat *status)
{
    return book->file &&
           (flock(fileno(book->file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(fileno(book->file), status) == 0 && status->st_nlink > 0;
}

bool manifest_withdraw(const manifest *book)
{
    struct stat status;
    return take_for_itself(book, &status) && (size_t)status.st_size == book->appended &&
           unlink(book->path) == 0;
}

bool manifest_compact(manifest *book, const catalog *inputs, report *out)
{
    struct stat status;
    if (!take_for_itself(book, &status))
        return true;
    key_table kept = {};
    const bool ok = choose_records(book, inputs, &kept, out) && replace_with(book, &kept, out);
    free(kept.items);
    return ok;
}

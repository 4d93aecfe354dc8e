/* Reading files. They are copied, not mapped: a mapped file that another program rewrites, as
 * exporters do under the viewer, would end the process with SIGBUS. */
#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_PIECE = 64 << 10, FILE_PIECE = 2 << 20 };

static bool fail_reading(const char *name, chiral_error *error)
{
    if (errno == ENOENT)
        return fail(error, CHIRAL_ERROR_INPUT, "%s: file not found", name);
    return fail(error, CHIRAL_ERROR_INPUT, "%s: cannot be read: %s", name, strerror(errno));
}

static bool fail_size(const char *name, uint64_t max_size, chiral_error *error)
{
    return fail(error, CHIRAL_ERROR_INPUT,
                "%s: is larger than the limit of %" PRIu64 " bytes (--max-bytes)", name, max_size);
}

typedef ARRAY(uint8_t) byte_array;

bool file_read_at(int descriptor, uint64_t offset, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got < 0 ? 0 : (size_t)got;
    }
    return true;
}

typedef struct read_job {
    int descriptor;
    uint64_t offset;
    uint8_t *bytes;
    atomic_bool fell_short;
} read_job;

static void read_piece(void *context, size_t begin, size_t end)
{
    read_job *job = context;
    if (!file_read_at(job->descriptor, job->offset + begin, job->bytes + begin, end - begin))
        job->fell_short = true;
}

/* Reads what a regular file says that it holds. If that is not there, it leaves the reading, or the
 * finding of the cause, to read_to_end. */
static void read_in_pieces(int descriptor, off_t position, size_t size, thread_pool *pool,
                           byte_array *bytes)
{
    read_job job = {.descriptor = descriptor, .offset = position, .bytes = bytes->items};
    pool_run_ranges(pool, size, FILE_PIECE, read_piece, &job);
    if (!job.fell_short && lseek(descriptor, position + (off_t)size, SEEK_SET) >= 0)
        bytes->count = size;
}

static bool read_to_end(int descriptor, const char *name, uint64_t max_size, byte_array *bytes,
                        chiral_error *error)
{
    for (;;) {
        if (!ARRAY_RESERVE(*bytes, bytes->count + 1))
            return fail_memory(error);
        const ssize_t got =
            read(descriptor, bytes->items + bytes->count, bytes->capacity - bytes->count);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail_reading(name, error);
        bytes->count += got < 0 ? 0 : (size_t)got;
        if (bytes->count > max_size)
            return fail_size(name, max_size, error);
    }
}

bool file_read_descriptor(int descriptor, const char *name, uint64_t max_size, thread_pool *pool,
                          blob *contents, chiral_error *error)
{
    *contents = (blob){};
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_reading(name, error);

    const bool is_regular = S_ISREG(status.st_mode);
    const off_t position = is_regular ? lseek(descriptor, 0, SEEK_CUR) : 0;
    const size_t size = is_regular && position < status.st_size ? status.st_size - position : 0;
    if (size > max_size)
        return fail_size(name, max_size, error);

    /* One byte more leaves room for the read that finds the end. */
    byte_array bytes = {};
    if (!ARRAY_RESERVE(bytes, is_regular ? size + 1 : PIPE_PIECE) || !bytes.items)
        return fail_memory(error);
    if (size > FILE_PIECE)
        read_in_pieces(descriptor, position, size, pool, &bytes);
    if (!read_to_end(descriptor, name, max_size, &bytes, error)) {
        free(bytes.items);
        return false;
    }
    memset(bytes.items + bytes.count, 0, MEMORY_SLACK);
    *contents = (blob){bytes.items, bytes.count};
    return true;
}

int file_open(const char *path, chiral_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        fail_reading(path, error);
    return descriptor;
}

const char *file_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool file_read(const char *path, uint64_t max_size, blob *contents, chiral_error *error)
{
    if (strcmp(path, "-") == 0)
        return file_read_descriptor(STDIN_FILENO, file_input_name(path), max_size, nullptr,
                                    contents, error);

    *contents = (blob){};
    const int descriptor = file_open(path, error);
    if (descriptor < 0)
        return false;
    const bool done = file_read_descriptor(descriptor, path, max_size, nullptr, contents, error);
    close(descriptor);
    return done;
}

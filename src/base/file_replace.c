/* A regular file is written under a hidden name beside its target, and then renamed over it. */
#include "base/error.h"
#include "base/file.h"

#include <chiral/utility.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_TEMPORARY_NAMES = 1000 };

/* The functions that open and write return 0 or an errno value. */

static int write_pieces(int descriptor, const byte_span *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t done = 0; done < pieces[i].size;) {
            const ssize_t written =
                write(descriptor, (const char *)pieces[i].bytes + done, pieces[i].size - done);
            if (written < 0 && errno != EINTR)
                return errno;
            done += written < 0 ? 0 : (size_t)written;
        }
    }
    return 0;
}

/* A closed pipe or a file-size limit must be an error, not a signal that ends the caller. */
static int write_without_signals(int descriptor, const byte_span *pieces, size_t count)
{
    sigset_t ours, callers;
    sigemptyset(&ours);
    sigaddset(&ours, SIGPIPE);
    sigaddset(&ours, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &ours, &callers);
    const int cause = write_pieces(descriptor, pieces, count);
    if (cause == EPIPE || cause == EFBIG)
        sigtimedwait(&ours, nullptr, &(struct timespec){});
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
    return cause;
}

/* The length of the path up to and including its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX])
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(target, next, sizeof next);
        if (length <= 0)
            return 0;
        const int kept = next[0] == '/' ? 0 : folder_length(target);
        if (kept + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + kept, next, length);
        target[kept + length] = '\0';
    }
    return ELOOP;
}

/* It follows from the target, so that what a killed writer left can be found without a search. A
 * name that leaves no room for more loses its middle. */
static bool name_temporary(const char *target, int attempt, char temporary[PATH_MAX])
{
    enum { KEPT = 110 };
    const int folder = folder_length(target);
    const char *name = target + folder;
    const size_t length = strlen(name), tail = length > 2 * KEPT ? length - KEPT : KEPT;
    errno = ENAMETOOLONG;
    return snprintf(temporary, PATH_MAX, "%.*s.%.*s%s.chiral-%d.tmp", folder, target, KEPT, name,
                    length > tail ? name + tail : "", attempt) < PATH_MAX;
}

/* Unlike mkstemp, this lets the umask decide the permissions. Returns a descriptor or -1. */
static int create_beside(const char *target, char temporary[PATH_MAX])
{
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        if (!name_temporary(target, attempt, temporary))
            return -1;
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* `old` is null if there is no file yet. */
static int open_regular(file_writer *writer, const struct stat *old)
{
    const int cause = follow_links(writer->path, writer->target);
    if (cause != 0)
        return cause;
    /* A rename asks only the folder's permission, but a read-only file is meant to stay. */
    if (old && faccessat(AT_FDCWD, writer->target, W_OK, AT_EACCESS) != 0)
        return errno;
    writer->descriptor = create_beside(writer->target, writer->temporary);
    if (writer->descriptor < 0) {
        writer->temporary[0] = '\0';
        return errno;
    }
    if (old) {
        /* Only root can give a file away, and some file systems have no owners or modes. */
        (void)!fchown(writer->descriptor, old->st_uid, old->st_gid);
        fchmod(writer->descriptor, old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    return 0;
}

static int open_path(file_writer *writer)
{
    struct stat old;
    if (stat(writer->path, &old) != 0)
        return errno == ENOENT ? open_regular(writer, nullptr) : errno;
    if (S_ISREG(old.st_mode))
        return open_regular(writer, &old);
    writer->descriptor = open(writer->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return writer->descriptor < 0 ? errno : 0;
}

static bool is_standard(const file_writer *writer)
{
    return strcmp(writer->path, "-") == 0;
}

void file_writer_open(file_writer *writer, const char *path)
{
    *writer = (file_writer){.path = path, .descriptor = -1};
    if (is_standard(writer))
        writer->descriptor = STDOUT_FILENO;
    else
        writer->cause = open_path(writer);
}

bool file_writer_add(file_writer *writer, const byte_span *pieces, size_t count)
{
    if (writer->cause == 0)
        writer->cause = write_without_signals(writer->descriptor, pieces, count);
    return writer->cause == 0;
}

bool file_writer_finish(file_writer *writer, chiral_error *error)
{
    int cause = writer->cause;
    if (writer->descriptor >= 0 && !is_standard(writer) && close(writer->descriptor) != 0 &&
        cause == 0)
        cause = errno;
    if (cause == 0 && writer->temporary[0] && rename(writer->temporary, writer->target) != 0)
        cause = errno;
    if (cause == 0)
        return true;
    if (writer->temporary[0])
        unlink(writer->temporary);
    return fail(error, CHIRAL_ERROR_SYSTEM, "%s: cannot be written: %s",
                is_standard(writer) ? "standard output" : writer->path,
                cause == ENOENT ? "its folder does not exist" : strerror(cause));
}

void file_writer_abandon(file_writer *writer)
{
    writer->cause = ECANCELED;
    file_writer_finish(writer, nullptr);
}

bool file_replace(const char *path, const byte_span *pieces, size_t count, chiral_error *error)
{
    file_writer writer;
    file_writer_open(&writer, path);
    file_writer_add(&writer, pieces, count);
    return file_writer_finish(&writer, error);
}

bool chiral_file_save(const char *path, const void *bytes, size_t size, chiral_error *error)
{
    return file_replace(path, &(byte_span){bytes, size}, 1, error);
}

void chiral_file_tidy(const char *path)
{
    char target[PATH_MAX], temporary[PATH_MAX];
    if (follow_links(path, target) != 0)
        return;
    for (int attempt = 0; name_temporary(target, attempt, temporary) && unlink(temporary) == 0;)
        attempt++;
}

/* Whole-file reads, and replacement that is all or nothing. */
#include "base/file.h"
#include "base/memory.h"
#include "support/scratch.h"

#include <chiral/utility.h>

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGE = 300001 };

static bool put(const char *path, const char *text, chiral_error *error)
{
    return file_replace(path, &(byte_span){text, strlen(text)}, 1, error);
}

static void expect_blob(blob contents, const void *bytes, size_t size)
{
    static const uint8_t zeros[MEMORY_SLACK];
    assert_int_equal(contents.size, size);
    assert_memory_equal(contents.bytes, bytes, size);
    assert_memory_equal(contents.bytes + size, zeros, sizeof zeros);
    free(contents.bytes);
}

static void expect_text(const char *path, const char *text)
{
    blob contents;
    assert_true(file_read(path, LARGE, &contents, nullptr));
    expect_blob(contents, text, strlen(text));
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void pieces_are_joined_and_read_back_padded(void **)
{
    const byte_span pieces[] = {{"one ", 4}, {nullptr, 0}, {"two", 3}};
    assert_true(file_replace("file", pieces, COUNT_OF(pieces), nullptr));
    expect_text("file", "one two");
    assert_true(put("file", "", nullptr));
    expect_text("file", "");
}

static void reading_starts_where_the_descriptor_is(void **)
{
    assert_true(put("file", "skip this", nullptr));
    const int descriptor = open("file", O_RDONLY);
    assert_int_equal(lseek(descriptor, 5, SEEK_SET), 5);
    blob contents;
    assert_true(file_read_descriptor(descriptor, "file", 4, nullptr, &contents, nullptr));
    expect_blob(contents, "this", 4);
    close(descriptor);
}

static void threads_read_a_large_file_in_pieces(void **)
{
    enum { WORDS = 1300000 };
    uint32_t *words = malloc(WORDS * sizeof *words), last[2];
    assert_non_null(words);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
    assert_true(chiral_file_save("file", words, WORDS * sizeof *words, nullptr));
    const int descriptor = file_open("file", nullptr);
    assert_int_equal(lseek(descriptor, sizeof *words, SEEK_SET), sizeof *words);
    thread_pool *pool = pool_create(3);
    blob contents;
    assert_true(file_read_descriptor(descriptor, "file", UINT32_MAX, pool, &contents, nullptr));
    expect_blob(contents, (const char *)(words + 1), (WORDS - 1) * sizeof *words);
    assert_true(file_read_at(descriptor, (WORDS - 2) * sizeof *words, last, sizeof last));
    assert_int_equal(last[1], WORDS - 1);
    assert_false(file_read_at(descriptor, (WORDS - 1) * sizeof *words, last, sizeof last));
    pool_destroy(pool);
    close(descriptor);
    free(words);
}

static void reading_errors_name_the_file_and_the_cause(void **)
{
    blob contents;
    chiral_error error;
    assert_false(file_read("absent", LARGE, &contents, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
    assert_string_equal(error.message, "absent: file not found");
    assert_false(file_read(".", LARGE, &contents, &error));
    assert_contains(error.message, "directory");
    assert_true(put("file", "12345", nullptr));
    assert_false(file_read("file", 4, &contents, &error));
    assert_string_equal(error.message, "file: is larger than the limit of 4 bytes (--max-bytes)");
    assert_null(contents.bytes);
}

static void *write_to_fifo(void *bytes)
{
    return file_replace("fifo", &(byte_span){bytes, LARGE}, 1, nullptr) ? bytes : nullptr;
}

static void a_fifo_is_streamed_through_and_limited(void **)
{
    static uint8_t bytes[LARGE];
    uint64_t seed = 1;
    for (size_t i = 0; i < LARGE; i++)
        bytes[i] = (uint8_t)random_bits(&seed);
    assert_int_equal(mkfifo("fifo", 0600), 0);

    pthread_t writer;
    void *written;
    blob contents;
    assert_int_equal(pthread_create(&writer, nullptr, write_to_fifo, bytes), 0);
    assert_true(file_read("fifo", LARGE, &contents, nullptr));
    pthread_join(writer, &written);
    assert_non_null(written);
    expect_blob(contents, bytes, LARGE);
    assert_true(S_ISFIFO(mode_of("fifo")));

    /* The reader gives up early, which the writer must survive. */
    chiral_error error;
    assert_int_equal(pthread_create(&writer, nullptr, write_to_fifo, bytes), 0);
    assert_false(file_read("fifo", 10, &contents, &error));
    pthread_join(writer, nullptr);
    assert_contains(error.message, "limit of 10 bytes");
}

static void a_closed_pipe_is_an_error_and_no_signal(void **)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const int saved = dup(STDOUT_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[0]);
    close(ends[1]);
    chiral_error error;
    const bool done = put("-", "text", &error);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    assert_false(done);
    assert_string_equal(error.message, "standard output: cannot be written: Broken pipe");
}

static void permissions_come_from_the_umask_and_then_stay(void **)
{
    const mode_t callers = umask(027);
    assert_true(put("file", "old", nullptr));
    assert_int_equal(mode_of("file") & 0777, 0640);
    assert_int_equal(chmod("file", 0606), 0);
    assert_true(put("file", "new", nullptr));
    assert_int_equal(mode_of("file") & 0777, 0606);
    umask(callers);
}

static void links_are_followed_and_kept(void **)
{
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("folder/inner", "outer"), 0);
    assert_int_equal(symlink("target", "folder/inner"), 0);
    assert_true(put("outer", "created", nullptr));
    expect_text("folder/target", "created");
    assert_true(put("outer", "replaced", nullptr));
    expect_text("folder/target", "replaced");
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("folder/inner")));

    assert_int_equal(symlink("loop", "loop"), 0);
    assert_false(put("loop", "text", nullptr));
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **)
{
    assert_true(put("file", "old", nullptr));
    struct rlimit callers;
    getrlimit(RLIMIT_FSIZE, &callers);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, callers.rlim_max});
    chiral_error error;
    const bool done = put("file", "more than four bytes", &error);
    setrlimit(RLIMIT_FSIZE, &callers);
    assert_false(done);
    assert_int_equal(error.status, CHIRAL_ERROR_SYSTEM);
    expect_text("file", "old");

    glob_t found;
    assert_int_equal(glob("{*,.??*}", GLOB_BRACE, nullptr, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);

    assert_false(put("absent/file", "text", &error));
    assert_string_equal(error.message, "absent/file: cannot be written: its folder does not exist");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(pieces_are_joined_and_read_back_padded),
        scratch_test(reading_starts_where_the_descriptor_is),
        scratch_test(threads_read_a_large_file_in_pieces),
        scratch_test(reading_errors_name_the_file_and_the_cause),
        scratch_test(a_fifo_is_streamed_through_and_limited),
        scratch_test(a_closed_pipe_is_an_error_and_no_signal),
        scratch_test(permissions_come_from_the_umask_and_then_stay),
        scratch_test(links_are_followed_and_kept),
        scratch_test(a_failed_write_leaves_the_old_file_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

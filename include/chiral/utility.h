/* For programs that write files and answer misspellings as the library does. */
#ifndef CHIRAL_UTILITY_H
#define CHIRAL_UTILITY_H

#include <chiral/core.h>

/* Replaces `path` whole or not at all, as the library's own outputs do; "-" is standard output. */
CHIRAL_API bool chiral_file_save(const char *path, const void *bytes, size_t size,
                                 chiral_error *error);

/* Removes the hidden, unfinished files that killed processes left while they were saving `path`. No
 * other may be saving it now. */
CHIRAL_API void chiral_file_tidy(const char *path);

/* The candidate that `word` is most likely a misspelling or the start of, or NULL if none is. */
CHIRAL_API const char *chiral_word_suggest(const char *word, const char *const *candidates,
                                           size_t count);

#endif

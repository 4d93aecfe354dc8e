/* Scanning text, whatever the locale. The text is a blob's, so zero bytes follow its end: every
 * scan stops at a zero byte, and may look a little way past it. */
#ifndef FORMATS_TEXT_H
#define FORMATS_TEXT_H

#include "base/file.h"

#include <string.h>

/* After any UTF-8 byte order mark. Files that were joined together have them on later lines too. */
static inline const char *text_skip_mark(const char *at)
{
    return at + (memcmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

static inline const char *text_start(const blob *file)
{
    return text_skip_mark((const char *)file->bytes);
}

static inline const char *text_end(const blob *file)
{
    return (const char *)file->bytes + file->size;
}

static inline char text_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c + ('a' - 'A')) : c;
}

/* Whether the first `length` characters are the same but for ASCII letter case. */
static inline bool text_same_letters(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text_lower(a[i]) != text_lower(b[i]))
            return false;
    return true;
}

static inline bool text_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool text_ends_word(char c)
{
    return (unsigned char)c <= ' ';
}

/* Lines end in LF, CR LF or CR. */
static inline bool text_ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

/* Stays within the line. */
static inline const char *text_skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline const char *text_skip_space(const char *at)
{
    while (*at && text_ends_word(*at))
        at++;
    return at;
}

static inline const char *text_word_end(const char *at)
{
    while (!text_ends_word(*at))
        at++;
    return at;
}

static inline const char *text_line_end(const char *at)
{
    return text_ends_line(*at) ? at : at + strcspn(at, "\r\n");
}

/* The first word that is not in a comment line. Radiance pictures start with "#?", which is none.
 */
static inline const char *text_first_statement(const blob *file)
{
    const char *at = text_skip_space(text_start(file));
    while (*at == '#' && at[1] != '?')
        at = text_skip_space(text_line_end(at));
    return at;
}

/* Whether the word at `at` is `word`, in any letter case. */
static inline bool text_is_word(const char *at, const char *word)
{
    const size_t length = strlen(word);
    return text_ends_word(at[length]) && text_same_letters(at, word, length);
}

/* The same for any of `words`, each of which is followed by a space. */
bool text_is_one_of(const char *at, const char *words);

/* Whether a file's name ends in one of `extensions`, such as ".gltf .glb ", in any letter case. */
bool text_has_extension(const char *name, const char *extensions);

/* The position of `word`, exactly as it is spelt, or of the null that ends `words`. */
size_t text_find_word(const char *word, const char *const *words);

static inline bool text_is_listed(const char *word, const char *const *words)
{
    return words[text_find_word(word, words)] != nullptr;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* For quoting the word at `at` in a message, with "%.*s". */
int text_quoted_length(const char *at);

typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

/* The rest of the line, without the blanks around it or a comment that follows one. */
text_span text_rest_of_line(const char *at);

/* Cuts off the zeros or DOS end mark that pad some text files. */
void text_trim_padding(blob *file);

/* Counted from 1. */
size_t text_line_number(const blob *file, const char *at);

/* Reads a decimal number, or any C library's spelling of infinity or NaN, and returns its end, or
 * null if there is none. With up to 15 digits and a power of ten up to 22 it is correctly rounded;
 * otherwise it is within a few units in the last place, and still the same on every machine. */
const char *text_read_number(const char *at, double *value);

/* Reads a whole number of up to 18 digits in the same way. */
static inline const char *text_read_integer(const char *at, int64_t *value)
{
    const bool negative = *at == '-';
    const char *digits = at += negative || *at == '+';
    uint64_t size = 0;
    for (; text_is_digit(*at); at++)
        size = 10 * size + (uint64_t)(*at - '0');
    if (at == digits || at - digits > 18)
        return nullptr;
    *value = negative ? -(int64_t)size : (int64_t)size;
    return at;
}

/* Undoes a URI's escapes. Some exporters leave names unencoded, so a % that starts no escape stands
 * for itself. `decoded` has room for `text`. Returns its length. */
size_t text_decode_percents(const char *text, char *decoded);

/* Why the word at `at` is not a number, to follow it in a message. */
const char *text_number_fault(const char *at);

#endif

#include "formats/text.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_DIGITS = 19,      /* That always fit 64 bits. */
    MOST_EXACT_POWER = 22, /* Of ten, in a double. */
    MOST_USEFUL_POWER = 400,
    LONGEST_QUOTE = 40,
    DOS_END_MARK = 0x1a,
};

bool text_is_one_of(const char *at, const char *words)
{
    const size_t length = (size_t)(text_word_end(at) - at);
    for (const char *end; (end = strchr(words, ' ')); words = end + 1)
        if ((size_t)(end - words) == length && text_same_letters(at, words, length))
            return true;
    return false;
}

int text_quoted_length(const char *at)
{
    int length = 0;
    while (length < LONGEST_QUOTE && !text_ends_word(at[length]))
        length++;
    return length;
}

text_span text_rest_of_line(const char *at)
{
    const char *start = text_skip_blanks(at), *end = start;
    /* Names such as "Material #25" are common, so a comment's mark must stand alone. */
    while (!text_ends_line(*end) &&
           !(end > start && *end == '#' && text_ends_word(end[-1]) && text_ends_word(end[1])))
        end++;
    while (end > start && text_ends_word(end[-1]))
        end--;
    return (text_span){start, (size_t)(end - start)};
}

void text_trim_padding(blob *file)
{
    while (file->size > 0 &&
           (file->bytes[file->size - 1] == 0 || file->bytes[file->size - 1] == DOS_END_MARK))
        file->bytes[--file->size] = 0;
}

size_t text_line_number(const blob *file, const char *at)
{
    size_t line = 1;
    for (const char *c = (const char *)file->bytes; c < at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return line;
}

static double times_power_of_ten(double value, int64_t power)
{
    static const double exact[MOST_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    power = power > MOST_USEFUL_POWER ? MOST_USEFUL_POWER : power;
    power = power < -MOST_USEFUL_POWER ? -MOST_USEFUL_POWER : power;
    for (; power > MOST_EXACT_POWER; power -= MOST_EXACT_POWER)
        value *= exact[MOST_EXACT_POWER];
    for (; power < -MOST_EXACT_POWER; power += MOST_EXACT_POWER)
        value /= exact[MOST_EXACT_POWER];
    /* One operation on exact operands rounds correctly (Clinger, 1990). */
    return power < 0 ? value / exact[-power] : value * exact[power];
}

/* Such as "inf", "nan(ind)" and, after Microsoft's "1.", "#INF00" and "#QNAN". */
static const char *read_special(const char *at, bool negative, double *value)
{
    const bool marked = *at == '#';
    at += marked;
    if (text_same_letters(at, "inf", 3))
        *value = negative ? -INFINITY : INFINITY;
    else if (marked || text_same_letters(at, "nan", 3))
        *value = NAN;
    else
        return nullptr;
    return marked || at[3] == '(' || text_is_one_of(at, "inf infinity nan nanq ")
               ? text_word_end(at)
               : nullptr;
}

static const char *append_digits(const char *at, uint64_t *digits)
{
    for (; text_is_digit(*at); at++)
        *digits = 10 * *digits + (uint64_t)(*at - '0');
    return at;
}

/* The leading digits of a number that has too many. Adds one to `power` for each left out. */
static uint64_t leading_digits(const char *at, const char *end, int64_t *power)
{
    uint64_t digits = 0;
    for (; at < end; at++) {
        if (*at != '.' && digits < UINT64_C(1000000000000000000))
            digits = 10 * digits + (uint64_t)(*at - '0');
        else
            *power += *at != '.';
    }
    return digits;
}

const char *text_read_number(const char *at, double *value)
{
    const bool negative = *at == '-';
    const char *start = at += negative | (*at == '+');
    uint64_t digits = 0;
    at = append_digits(at, &digits);
    int64_t count = at - start, power = 0;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = append_digits(fraction, &digits);
        power = fraction - at;
        count -= power;
        if (power == 0 && *at == '#' && at[1] >= 'I' && at[1] <= 'S')
            return read_special(at, negative, value);
    }
    if (count == 0)
        return read_special(start, negative, value);
    if (count > MOST_DIGITS)
        digits = leading_digits(start, at, &power);

    if ((*at | 0x20) == 'e' || (*at | 0x20) == 'd') { /* Fortran writes 1.5D+00. */
        int64_t exponent;
        at = text_read_integer(at + 1, &exponent);
        if (!at)
            return nullptr;
        power += exponent;
    }
    *value = copysign(times_power_of_ten((double)digits, power), 0.5 - negative);
    return at;
}

const char *text_number_fault(const char *at)
{
    return memchr(at, ',', (size_t)text_quoted_length(at))
               ? "has a comma in it; numbers need a decimal point, and spaces between them"
               : "is not a number";
}

size_t text_decode_percents(const char *text, char *decoded)
{
    char *end = decoded;
    for (;;) {
        const size_t plain = strcspn(text, "%");
        end = mempcpy(end, text, plain);
        text += plain;
        if (!*text)
            break;
        const char digits[] = {text[1], text[1] ? text[2] : '\0', '\0'};
        const bool is_escape = strspn(digits, "0123456789abcdefABCDEF") == 2;
        *end++ = is_escape ? (char)strtol(digits, nullptr, 16) : '%';
        text += is_escape ? 3 : 1;
    }
    *end = '\0';
    return (size_t)(end - decoded);
}

bool text_has_extension(const char *name, const char *extensions)
{
    const char *dot = strrchr(name, '.');
    for (const char *end; dot && (end = strchr(extensions, ' ')); extensions = end + 1) {
        const size_t length = (size_t)(end - extensions);
        if (strlen(dot) == length && text_same_letters(dot, extensions, length))
            return true;
    }
    return false;
}

size_t text_find_word(const char *word, const char *const *words)
{
    size_t position = 0;
    while (words[position] && strcmp(words[position], word) != 0)
        position++;
    return position;
}

/* "Did you mean": the word that a misspelling is nearest to. */
#include <chiral/utility.h>

#include <string.h>

enum { LONGEST_WORD = 64 };

/* Letter case and the choice between '-', '_' and ' ' cost nothing. */
static int fold(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A' + 'a';
    return c == '-' || c == ' ' ? '_' : c;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one word into
 * the other, where no letter is edited twice. Row i needs only the two rows before it. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_WORD + 1] = {};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *chiral_word_suggest(const char *word, const char *const *candidates, size_t count)
{
    const size_t length = strlen(word);
    const char *nearest = nullptr;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count && length <= LONGEST_WORD; i++) {
        const size_t other = strlen(candidates[i]), shorter = smaller(length, other);
        if (other > LONGEST_WORD)
            continue;
        const size_t distance = edit_distance(word, length, candidates[i], other);
        const bool is_slip = distance <= (length + other - shorter) / 3;
        const bool is_start = shorter >= 3 && !edit_distance(word, shorter, candidates[i], shorter);
        if ((is_slip || is_start) && distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

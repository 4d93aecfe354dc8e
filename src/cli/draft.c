#include "draft.h"

#include "text.h"

#include <ctype.h>
#include <string.h>

bool draft_start(draft *made, report *out)
{
    *made = (draft){};
    made->stream = open_memstream(&made->text, &made->size);
    return made->stream || fail_memory(out);
}

bool draft_finish(draft *made, report *out)
{
    const bool is_whole = !ferror(made->stream);
    return (fclose(made->stream) == 0 && is_whole) || fail_memory(out);
}

/* Control characters are spelt in octal, so that none reaches a terminal. So are bytes that are not
 * UTF-8, which would come out of a report as other bytes. */
void print_word(FILE *stream, const char *word)
{
    const char *plain = word;
    while (isalnum((unsigned char)*plain) || (*plain && strchr("%+,-./:=@_", *plain)))
        plain++;
    if (!*plain && *word) {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    while (*word) {
        const char *start = word;
        char utf8[4] = {};
        const size_t length = text_take_character(&word, utf8);
        if (*start == '\'')
            fputs("'\\''", stream);
        else if (start + length == word && !text_is_control(utf8))
            fwrite(start, 1, length, stream);
        else
            for (; start < word; start++)
                fprintf(stream, "'$'\\%03o''", (unsigned char)*start);
    }
    fputc('\'', stream);
}

void print_path(FILE *stream, const char *path)
{
    if (path[0] == '-' && path[1])
        fputs("./", stream);
    print_word(stream, path);
}

const char *basis_word(chiral_basis basis, char axes[CHIRAL_BASIS_TEXT_SIZE])
{
    chiral_basis_format(basis, axes);
    return chiral_basis_name(basis) ? chiral_basis_name(basis) : axes;
}

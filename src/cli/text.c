#include "text.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

size_t text_take_character(const char **text, char utf8[4])
{
    const unsigned char lead = (unsigned char)**text;
    const size_t length = strnlen(*text, lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
    json_t *valid = lead < 0x80 ? json_true() : json_stringn(*text, length);
    if (valid) {
        json_decref(valid);
        memcpy(utf8, *text, length);
        *text += length;
        return length;
    }
    utf8[0] = (char)(0xc0 | lead >> 6);
    utf8[1] = (char)(0x80 | (lead & 0x3f));
    ++*text;
    return 2;
}

bool text_is_control(const char utf8[4])
{
    const unsigned char first = (unsigned char)utf8[0];
    return first < ' ' || first == 0x7f || (first == 0xc2 && (unsigned char)utf8[1] < 0xa0);
}

void text_print(FILE *stream, const char *text)
{
    while (*text) {
        char utf8[4] = {};
        const size_t length = text_take_character(&text, utf8);
        if (text_is_control(utf8))
            fputc('?', stream);
        else
            fwrite(utf8, 1, length, stream);
    }
}

bool text_ends_with(const char *text, const char *ending)
{
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}

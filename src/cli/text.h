/* Text from files and arguments, which may be any bytes. Those that are not UTF-8 are read as
 * Latin-1, so that none is lost. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdio.h>

/* Moves past one character and gives it as UTF-8. Returns the length of that. */
size_t text_take_character(const char **text, char utf8[4]);

/* Whether a terminal would obey the character instead of showing it. */
bool text_is_control(const char utf8[4]);

/* Control characters become '?'. */
void text_print(FILE *stream, const char *text);

bool text_ends_with(const char *text, const char *ending); /* In any letter case. */

#endif

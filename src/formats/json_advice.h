/* Explaining the slips that people make when they type JSON. */
#ifndef FORMATS_JSON_ADVICE_H
#define FORMATS_JSON_ADVICE_H

#include <jansson.h>

/* What to do about the fault that jansson found in the text, or null. */
const char *json_advice(const char *text, size_t size, const json_error_t *error);

/* What to write for a word that other programs use, where `choices` are allowed; or null. */
const char *json_advice_on_word(const char *word, const char *const *choices, size_t count);

#endif

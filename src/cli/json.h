/* Putting values into a report's JSON, and reading them back to lay them out for people. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <chiral/match.h>

#include <jansson.h>

/* These return null only if memory is out, which json_pack passes on. A null text, a number that is
 * not finite and CHIRAL_NONE become null. */
json_t *json_from_text(const char *text);
json_t *json_from_number(double number);
json_t *json_from_id(chiral_id id);
json_t *json_from_vector(chiral_vec3 vector);
json_t *json_from_transform(const chiral_transform *transform); /* Four rows. */
json_t *json_from_basis(chiral_basis basis);
json_t *json_from_answer(chiral_answer answer);             /* Null where it is undecidable. */
json_t *json_from_bytes(const uint8_t *bytes, size_t size); /* As base64. */

/* These take over both and return the first, or null if either is null or memory is out. */
json_t *json_append(json_t *array, json_t *item);
json_t *json_merge(json_t *object, json_t *members);

/* A member's value; null or 0 if it is absent or null. */
const char *member_text(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

/* A line such as "right +x, up +y, forward -z", from json_from_basis's object. */
void print_basis(const json_t *basis);

#endif

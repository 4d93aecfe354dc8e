/* Reading JSON with messages that name the file, the place and the cause.
 *
 * A getter leaves its result alone where the value is absent, so the caller sets the default first
 * or calls json_require. A member that is `null` counts as absent. Everything that returns false
 * has set the reader's error. */
#ifndef FORMATS_JSON_H
#define FORMATS_JSON_H

#include "formats/reader.h"
#include "formats/text.h"

#include <float.h>
#include <jansson.h>

typedef struct json_document json_document;

/* A place in a document. Copy it freely: it is valid as long as the document and its key are. */
typedef struct json_cursor {
    json_document *document;
    json_t *value; /* Null where it is absent. Every number is a real. */
    json_t *container;
    const char *key; /* Null in an array. */
    size_t index;
} json_cursor;

struct json_document {
    const reader *source;
    json_t *root;
    byte_span text;
    bool is_being_sifted;
    json_t *postponed;             /* The array that json_open_but left empty, or null. */
    byte_span unread;              /* Its items, without the brackets. */
    json_cursor row;               /* The latest item of a table, which is not in the tree. */
    ARRAY(json_cursor) containers; /* Sorted by address when a message first needs a path. */
};

typedef enum json_duplicates { JSON_LAST_KEY_WINS, JSON_UNIQUE_KEYS } json_duplicates;

/* Parses one object. Call json_close whether or not it succeeds. */
bool json_open(json_document *document, const reader *source, byte_span text,
               json_duplicates duplicates);
/* The same for an object or an array. */
bool json_open_any(json_document *document, const reader *source, byte_span text,
                   json_duplicates duplicates);
/* A tree takes ten times the room of its text. So this leaves the top-level array `key`, which may
 * be most of the file, to json_sift. The text must last until then. The last of equal keys wins. */
bool json_open_but(json_document *document, const reader *source, byte_span text, const char *key);
void json_close(json_document *document);

/* The array of these items, whose whole numbers may be integers. It may run on any thread. After
 * null, errno is ENOMEM if memory is out. */
json_t *json_parse_items(byte_span items);

/* Takes what it needs from an item, and may delete members. The document is changing, so messages
 * that it sets have no path. False if memory is out. */
typedef bool json_sifter(void *context, json_cursor item);

/* Shows each item of an array to `sift`, and parses postponed ones a few at a time as it goes.
 * Those that are left as empty objects then take no room. */
bool json_sift(json_cursor array, json_sifter *sift, void *context);

static inline json_cursor json_root(json_document *document)
{
    return (json_cursor){.document = document, .value = document->root};
}

/* These give an absent cursor if there is no such member or item, whatever the container is. */
json_cursor json_member(json_cursor object, const char *key);
json_cursor json_item(json_cursor array, size_t index);

/* Visits an object's members in the file's order. `member` starts as all zeros. */
bool json_next_member(json_cursor object, json_cursor *member);

/* Both put "FILE: nodes[2].scale: " before the message. */
void json_set_error(json_cursor at, const char *format, ...) PRINTF_LIKE(2);
#define json_fail(...) (json_set_error(__VA_ARGS__), false)
bool json_warn(json_cursor at, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((warn_unused_result));

/* Fails with "must be WANTED, not" and what is there. */
void json_set_mismatch(json_cursor at, const char *wanted);
#define json_fail_mismatch(at, wanted) (json_set_mismatch(at, wanted), false)

static inline bool json_require(json_cursor at)
{
    return at.value || json_fail(at, "is missing");
}

/* Inclusive. */
typedef struct json_range {
    double low, high;
} json_range;

#define JSON_ANY ((json_range){-DBL_MAX, DBL_MAX})
#define JSON_NOT_NEGATIVE ((json_range){0, DBL_MAX})
#define JSON_POSITIVE ((json_range){DBL_MIN, DBL_MAX})
#define JSON_FRACTION ((json_range){0, 1})

bool json_get_object(json_cursor at);
bool json_get_array(json_cursor at, size_t *count); /* 0 where it is absent. */
bool json_get_bool(json_cursor at, bool *value);
bool json_get_text(json_cursor at, const char **text); /* It belongs to the document. */
bool json_get_name(json_cursor at, const char **name); /* A copy in the scene's arena. */
bool json_get_double(json_cursor at, json_range range, double *value);
bool json_get_float(json_cursor at, json_range range, float *value);
bool json_get_uint32(json_cursor at, uint32_t low, uint32_t high, uint32_t *value);
bool json_get_size(json_cursor at, size_t *value);

/* An index into `count` things, which messages call `plural`. */
bool json_get_index(json_cursor at, size_t count, const char *plural, chiral_id *index);

/* Arrays of exactly `count` numbers. */
bool json_get_doubles(json_cursor at, json_range range, size_t count, double *values);
bool json_get_floats(json_cursor at, json_range range, size_t count, float *values);
bool json_get_vec3(json_cursor at, vec3 *value);

/* The position of a string among `words`, which end with null. */
bool json_get_choice(json_cursor at, const char *const *words, int *choice);

/* Fails because `word`, a name of some `kind`, is not a key of `object`, and suggests one. */
void json_set_unknown_member(json_cursor at, const char *kind, const char *word,
                             json_cursor object);

/* An object with no keys but `keys`, which end with null. Nor may a member be `null`, which is
 * what some programs write for a number that is not finite. */
bool json_check_keys(json_cursor at, const char *const *keys);

#endif

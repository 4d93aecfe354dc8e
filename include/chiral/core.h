/* The version, errors, warnings and limits that the rest of the API shares. */
#ifndef CHIRAL_CORE_H
#define CHIRAL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CHIRAL_API extern "C" __attribute__((visibility("default")))
#else
#define CHIRAL_API __attribute__((visibility("default")))
#endif

/* "major.minor.patch". */
CHIRAL_API const char *chiral_version(void);

/* Two releases with the same picture version draw the same pixels. Keep it beside your goldens, to
 * tell an upgrade from a regression. */
CHIRAL_API uint32_t chiral_picture_version(void);

/* The index of a node, mesh, material or other part of a scene, counted from 0 for each kind. */
typedef int32_t chiral_id;
enum { CHIRAL_NONE = -1 };

typedef enum chiral_status {
    CHIRAL_OK,
    CHIRAL_ERROR_ARGUMENT, /* The call itself was wrong. */
    CHIRAL_ERROR_INPUT,    /* A file or scene is missing, malformed, unsupported or past a limit. */
    CHIRAL_ERROR_MEMORY,
    CHIRAL_ERROR_SYSTEM /* Output could not be written. */
} chiral_status;

typedef struct chiral_error {
    chiral_status status;
    char message[1024]; /* One line without control characters: the file, the place, the cause. */
} chiral_error;

/* Where warnings go. `report` may be NULL; it runs on the thread that called the library. */
typedef struct chiral_warnings {
    void (*report)(void *user, const char *message);
    void *user;
    bool strict; /* Fail with CHIRAL_ERROR_INPUT instead of warning. */
} chiral_warnings;

/* The longest side of a rendered picture, in pixels. */
enum { CHIRAL_MAX_PICTURE_SIDE = 16384 };

/* Ceilings on what a file may ask for, checked before the memory is allocated. */
typedef struct chiral_limits {
    uint32_t picture_side;   /* Pixels, in a scene file or camera file. */
    uint32_t texture_side;   /* Pixels. */
    uint32_t nesting;        /* Files within files. */
    uint32_t expansion;      /* What an input unpacks to, beyond 128 MiB, over its size. */
    uint64_t unpacked_bytes; /* One file, or all that an input unpacks to, with its textures. */
    uint64_t triangles;      /* After instancing; a point or a line counts as one. */
    uint64_t nodes;          /* After instancing. */
} chiral_limits;

CHIRAL_API chiral_limits chiral_limits_default(void);

#endif

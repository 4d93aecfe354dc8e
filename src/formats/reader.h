/* What every reader is given, and the services that they share. */
#ifndef FORMATS_READER_H
#define FORMATS_READER_H

#include "base/error.h"
#include "base/file.h"
#include "base/pool.h"
#include "formats/name_table.h"
#include "scene/scene.h"

#include <chiral/load.h>

/* What an input and its side files have come to so far. */
typedef struct reader_budget {
    uint64_t file_bytes, unpacked_bytes, texels;
    name_table files; /* Those counted in `file_bytes`. */
} reader_budget;

/* One file being read into a scene. */
typedef struct reader {
    chiral_scene *scene;
    const chiral_load_options *options;
    thread_pool *pool;
    chiral_error *error;     /* Never null. */
    name_table *image_files; /* The scene's images, by real path. */
    reader_budget *budget;
    const struct reader *outer;    /* The file that refers to this one, or null. */
    struct model_library *library; /* What nested scene files share; null for other formats. */

    const char *name;   /* The file, as messages call it. */
    const char *path;   /* Its real path; null for a stream or for bytes in memory. */
    const char *folder; /* What its references are relative to; null if it can have none. */
    const char *root;   /* Side files must be below this real path. */
    uint32_t nesting;   /* 0 for the input itself. */
    chiral_id parent;   /* The node that the file's roots go under, or CHIRAL_NONE. */

    /* The basis of the file's numbers. It starts as the format's default or, if `basis_is_given`,
     * as the caller's choice, which a file's own statement does not override. */
    chiral_basis basis;
    bool basis_is_given;

    /* Freed after reading, unless the reader keeps it: see reader_keep_file. */
    blob file;
    bool file_is_kept;

    /* Of a large binary STL, `file` is only the start, and this much is left in the open file. */
    uint64_t unread_bytes;
    int descriptor;
} reader;

/* Both put "NAME: " before the message. A warning returns false if warnings are strict. */
void reader_set_error(const reader *source, const char *format, ...) PRINTF_LIKE(2);
#define reader_fail(...) (reader_set_error(__VA_ARGS__), false)
bool reader_warn(const reader *source, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((warn_unused_result));

static inline bool reader_fail_memory(const reader *source)
{
    return fail(source->error, CHIRAL_ERROR_MEMORY, "%s: out of memory", source->name);
}

/* Hands the file's bytes to the scene's arena, so that the scene may point into them. */
bool reader_keep_file(reader *source);

/* Frees them instead. A reader that is done with them early may, to lower its peak memory. */
void reader_release_file(reader *source);

/* Fails, naming the limit, unless the scene has room for this many more after instancing. */
bool reader_check_room(const reader *source, uint64_t nodes, uint64_t elements);

/* Counts `count` things of `size` bytes, which the input is about to be expanded to, against the
 * limits. `why` gets the cause alone. */
bool reader_charge(const reader *source, uint64_t count, uint64_t size, chiral_error *why);

/* Reads a regular file that `reference` names, relative to the reader's folder and below its root.
 * `why` gets the cause without the reader's name, such as "wood.png is not found". */
bool reader_read_side_file(const reader *source, const char *reference, blob *contents,
                           chiral_error *why);

/* Add an image from a side file (once for each file), or from bytes that the scene owns. An image
 * that cannot be used is a warning and gives CHIRAL_NONE. */
bool reader_add_image_file(const reader *source, const char *reference, chiral_id *image);
bool reader_add_image(const reader *source, const char *name, byte_span file, chiral_id *image);

/* Reads the model or scene file that `reference` names under the node `parent`. `given` overrides
 * the file's basis and `variant` chooses its materials, unless they are null; `basis` gets the one
 * that its numbers are in. */
bool reader_read_nested(const reader *source, const char *reference, chiral_id parent,
                        const chiral_basis *given, const char *variant, chiral_basis *basis);

/* The formats: whether the contents look like one, and reading it. */
bool gltf_recognise(const reader *source);
bool obj_recognise(const reader *source);
bool ply_recognise(const reader *source);
bool scene_file_recognise(const reader *source);
bool stl_recognise(const reader *source);
bool threemf_recognise(const reader *source);

bool gltf_read(reader *source); /* JSON or GLB. */
bool obj_read(reader *source);
bool ply_read(reader *source);
bool scene_file_read(reader *source);
bool stl_read(reader *source);
bool threemf_read(reader *source);

#endif

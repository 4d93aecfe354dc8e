/* Reading scene files and models. */
#ifndef CHIRAL_LOAD_H
#define CHIRAL_LOAD_H

#include <chiral/scene.h>

typedef struct chiral_load_options {
    /* The basis that the input's numbers are in. NULL takes the file's own or its format's. */
    const chiral_basis *basis;
    /* Side files are read only below this folder. NULL is the input's own folder; an input in
     * memory has none, and so no side files. */
    const char *asset_root;
    const char *scene; /* Which of a glTF file's scenes, by name or index; NULL for its default. */
    const char *variant; /* Which material variant, by name or index; NULL for none. */
    uint32_t threads;    /* 0 for all cores. */
    chiral_limits limits;
    chiral_warnings warnings;
} chiral_load_options;

CHIRAL_API chiral_load_options chiral_load_options_default(void);

/* Whether the name ends as those of a readable format do. It picks the inputs out of a folder;
 * loading goes by a file's contents. */
CHIRAL_API bool chiral_path_is_input(const char *path);

/* "-" is standard input. `options` may be NULL. */
CHIRAL_API chiral_scene *chiral_scene_load(const char *path, const chiral_load_options *options,
                                           chiral_error *error);

/* `name` stands for the data in messages. The bytes are not needed after the call. */
CHIRAL_API chiral_scene *chiral_scene_load_memory(const void *bytes, size_t size, const char *name,
                                                  const chiral_load_options *options,
                                                  chiral_error *error);

#endif

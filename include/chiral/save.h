/* Writing scenes to files. */
#ifndef CHIRAL_SAVE_H
#define CHIRAL_SAVE_H

#include <chiral/scene.h>

typedef enum chiral_file_format {
    CHIRAL_FILE_BY_NAME, /* As the name ends: .json, .glb, .obj, .ply or .stl. */
    CHIRAL_FILE_SCENE,
    CHIRAL_FILE_GLB,
    CHIRAL_FILE_OBJ,
    CHIRAL_FILE_PLY,
    CHIRAL_FILE_STL
} chiral_file_format;

/* The format that a name's ending asks for, in any letter case. The error lists the endings. */
CHIRAL_API bool chiral_file_format_from_path(const char *path, chiral_file_format *format,
                                             chiral_error *error);

/* False for a scene file, which states its own basis, and for CHIRAL_FILE_BY_NAME. */
CHIRAL_API bool chiral_file_format_assumes_basis(chiral_file_format format, chiral_basis *basis);

typedef struct chiral_save_options {
    chiral_file_format format;
    chiral_moment moment; /* The pose of whatever the format cannot animate. */
    bool overwrite_input; /* Allows replacing the files that the scene was read from. */
    uint64_t max_bytes;   /* Limits what instances may multiply out to in OBJ, PLY and STL. */
    uint32_t threads;     /* 0 for all cores. */
    /* One names what the format cannot hold. Another, which is never an error, says if the format
     * assumes another basis than the scene's. */
    chiral_warnings warnings;
    const char *basis_name; /* What that calls the scene's basis; NULL for its usual name. */
    /* If not NULL, gets the path of each file once all are written, side files first. */
    void (*written)(void *user, const char *path);
    void *user;
} chiral_save_options;

CHIRAL_API chiral_save_options chiral_save_options_default(void);

/* Writes the scene's numbers as they are, with any side files beside `path`. Each file is replaced
 * atomically, and none before all are made. "-" is standard output. `options` may be NULL. */
CHIRAL_API bool chiral_scene_save(const chiral_scene *scene, const char *path,
                                  const chiral_save_options *options, chiral_error *error);

#endif

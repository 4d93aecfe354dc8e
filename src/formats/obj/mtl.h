/* MTL material libraries. A material is read, with its images, only when a face uses it. */
#ifndef FORMATS_OBJ_MTL_H
#define FORMATS_OBJ_MTL_H

#include "formats/side_file.h"
#include "formats/text.h"

typedef struct mtl_file {
    side_file place;
    reader source; /* With the file's contents. */
} mtl_file;

typedef struct mtl_definition {
    const mtl_file *file;
    const char *at;     /* Its "newmtl". */
    chiral_id material; /* CHIRAL_NONE until it is used. */
} mtl_definition;

/* Starts as all zeros but for `source`, the OBJ file. */
typedef struct mtl_library {
    const reader *source;
    arena memory;
    ARRAY(mtl_definition) definitions;
    name_table names;       /* Of definitions; CHIRAL_NONE for one that was missed. */
    name_table loose_names; /* The same in lower case and without quotes. */
    name_table paths;       /* Of files, or the reasons why they were not found. */
    name_table normal_maps; /* For each bump map, by its id's bytes. */
    bool has_file, misses_file, tried_namesake, reported_bad_value;
} mtl_library;

/* `names` is what follows "mtllib". A file that cannot be read is a warning. */
bool mtl_add_files(mtl_library *library, text_span names);

/* `material` gets CHIRAL_NONE for a name that is empty or unknown. */
bool mtl_find_material(mtl_library *library, text_span name, chiral_id *material);
void mtl_release(mtl_library *library);

/* Translates a definition and adds it to the scene. */
bool mtl_read_material(mtl_library *library, mtl_definition *definition);

/* Replaces a picture of heights with one of normals, and leaves one of normals alone. */
bool mtl_normals_from_bump(const reader *source, chiral_id *image);

#endif

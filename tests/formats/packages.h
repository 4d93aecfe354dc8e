/* Writing 3MF files in a test, as text in which each line "=== NAME" starts a part. */
#ifndef TESTS_FORMATS_PACKAGES_H
#define TESTS_FORMATS_PACKAGES_H

#include "models.h"

#define SEEDS SOURCE_FOLDER "/tests/fuzz/seeds/"
#define VERTICES                                                                                   \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='0' z='1'/>"  \
    "</vertices>"
#define OBJECT(id, triangle)                                                                       \
    "<object id='" #id "'><mesh>" VERTICES "<triangles><triangle " triangle "/></triangles>"       \
    "</mesh></object>"
#define WHOLE "v1='0' v2='1' v3='2' "
#define SCHEMAS "http://schemas.microsoft.com/3dmanufacturing/"
#define PRODUCTION "xmlns:p='" SCHEMAS "production/2015/06' "
#define MODEL(attributes, resources)                                                               \
    "=== 3D/3dmodel.model\n<model " attributes "><resources>" resources                            \
    "</resources><build><item objectid='1'/></build></model>"

outcome try_parts(const char *text);

/* These add 3D/Texture.png, which is one white pixel, a fifth opaque. */
outcome try_textured(const char *parts);
outcome try_seed(const char *path);

void assert_bounds(const chiral_scene *scene, vec3 min, vec3 max);

#endif

/* Random scenes that have everything a change of basis must reach. */
#ifndef TESTS_CONVERT_PUPPET_H
#define TESTS_CONVERT_PUPPET_H

#include "render/stage.h"
#include "scene/scene.h"

/* A normal-mapped sheet that is skinned and morphed, rigid and glass meshes under turned and
 * mirrored nodes, keys of every kind, a camera on a moving node and a light of each type. It looks
 * alike in every basis. */
chiral_scene *puppet_create(chiral_basis basis, uint64_t seed);

#endif

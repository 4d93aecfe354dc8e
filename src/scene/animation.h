/* What moves a scene: keyframes, skins and morph targets, with glTF's meanings. */
#ifndef SCENE_ANIMATION_H
#define SCENE_ANIMATION_H

#include "math/vector.h"

static inline chiral_transform transform_from_node_trs(const chiral_trs *trs)
{
    return chiral_transform_from_trs(trs->translation, trs->rotation, trs->scale);
}

typedef enum animated_property {
    ANIMATED_TRANSLATION,
    ANIMATED_ROTATION,
    ANIMATED_SCALE,
    ANIMATED_WEIGHTS
} animated_property;

typedef enum key_interpolation { KEYS_STEP, KEYS_LINEAR, KEYS_CUBIC } key_interpolation;

typedef struct animation_channel {
    chiral_id node; /* It has `trs`, unless the property is the weights. */
    animated_property property;
    key_interpolation interpolation;
    uint32_t key_count;
    uint32_t width;      /* Numbers in one value. */
    const float *times;  /* Seconds, rising. */
    const float *values; /* One a key; if cubic, the in-tangent, the value and the out-tangent. */
} animation_channel;

/* With the tangents, each of which is as wide as a value. */
static inline size_t channel_value_count(const animation_channel *channel)
{
    return (size_t)channel->key_count * (channel->interpolation == KEYS_CUBIC ? 3 : 1);
}

typedef struct scene_animation {
    const char *name;
    double start_seconds, end_seconds;
    const animation_channel *channels;
    uint32_t channel_count;
} scene_animation;

typedef struct scene_skin {
    uint32_t joint_count;
    const chiral_id *joints;
    const chiral_transform *joint_from_mesh; /* The inverse bind matrices. */
} scene_skin;

/* `per_vertex` joints and weights for each vertex, or 0 for a part that is not skinned. A vertex's
 * weights add up to 1, and all its joints are in any skin that the part is shown with. */
typedef struct vertex_influences {
    uint32_t per_vertex;
    const uint16_t *joints;
    const float *weights;
} vertex_influences;

/* Displacements, three floats a vertex. Any may be null. */
typedef struct morph_target {
    const float *positions, *normals, *tangents;
} morph_target;

/* Writes the channel's `width` numbers at a time, which is clamped to its keys. A rotation may not
 * have unit length. */
void channel_sample(const animation_channel *channel, double seconds, double *value);

#endif

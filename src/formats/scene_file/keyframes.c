/* A node's "animate": tracks of keys, which become channels of the file's animations. */
#include "formats/scene_file/keyframes.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TURNS = 4 };

static const char *const property_keys[] = {"translation", "rotation", "scale", nullptr};

static void store_vector(vec3 vector, double values[4])
{
    memcpy(values, (double[]){vector.x, vector.y, vector.z}, 3 * sizeof *values);
}

static bool read_vector_keys(written_curve *curve, animated_property property)
{
    curve->width = 3;
    for (size_t k = 0; k < curve->keys.count; k++) {
        const json_cursor at = json_member(curve->keys.items[k].at, property_keys[property]);
        vec3 vector = {};
        if (!(property == ANIMATED_SCALE ? read_scale(at, &vector) : json_get_vec3(at, &vector)))
            return false;
        store_vector(vector, curve->keys.items[k].value);
    }
    return true;
}

static bool has_rates(const written_key *key, animated_property property)
{
    return json_member(json_member(key->at, "in"), property_keys[property]).value ||
           json_member(json_member(key->at, "out"), property_keys[property]).value;
}

/* What the rotations of a curve's keys have in common. */
typedef struct shared_turns {
    vec3 axes[MAX_TURNS];
    size_t count;
    bool agree;            /* Every key is turns about these same axes. */
    json_cursor long_turn; /* One that a quaternion would lose, or absent. */
} shared_turns;

static bool read_key_turns(written_key *key, bool is_first, shared_turns *shared)
{
    const json_cursor rotation = json_member(key->at, "rotation");
    const size_t count = count_turns(rotation);
    if (is_first)
        *shared = (shared_turns){.count = count, .agree = count > 0 && count <= MAX_TURNS};
    shared->agree = shared->agree && count == shared->count;
    for (size_t i = 0; i < count; i++) {
        vec3 axis = {};
        double degrees = 0;
        if (!read_turn(turn_at(rotation, i), &axis, &degrees))
            return false;
        if (fabs(degrees) > 180)
            shared->long_turn = turn_at(rotation, i);
        if (!shared->agree)
            continue;
        if (is_first)
            shared->axes[i] = axis;
        shared->agree = vec3_length(vec3_sub(axis, shared->axes[i])) < 1e-9;
        key->value[i] = degrees;
    }
    return true;
}

/* A spline through quaternions needs them of one length, and each with the sign that is nearer to
 * the one before, which is the short way round. */
static void align_quaternion(double q[4], const double *before)
{
    double agreement = 0, norm = 0;
    for (int i = 0; i < 4; i++) {
        agreement += before ? before[i] * q[i] : 0;
        norm += q[i] * q[i];
    }
    for (int i = 0; i < 4; i++)
        q[i] /= agreement < 0 ? -sqrt(norm) : sqrt(norm);
}

static bool read_quaternion_key(written_curve *curve, size_t k)
{
    written_key *key = &curve->keys.items[k];
    const json_cursor at = json_member(key->at, "rotation");
    const bool states_rates = has_rates(key, ANIMATED_ROTATION);
    chiral_transform matrix = chiral_transform_identity();
    if (!read_rotation(at, &matrix))
        return false;
    if (states_rates && count_turns(at) > 0)
        return json_fail(at, "must be a quaternion where \"in\" or \"out\" gives its rates");
    const chiral_quat q = rotation_as_quaternion(at, &matrix);
    memcpy(key->value, (double[]){q.x, q.y, q.z, q.w}, sizeof key->value);
    if (curve->interpolation == KEYS_CUBIC && !states_rates)
        align_quaternion(key->value, k > 0 ? key[-1].value : nullptr);
    return true;
}

/* Leaves the keys as degrees if the turns agree, and as quaternions if not. */
static bool read_rotation_keys(written_curve *curve, shared_turns *shared)
{
    written_key *keys = curve->keys.items;
    for (size_t k = 0; k < curve->keys.count; k++) {
        if (!read_key_turns(&keys[k], k == 0, shared))
            return false;
        shared->agree = shared->agree && !has_rates(&keys[k], ANIMATED_ROTATION);
    }
    curve->width = shared->agree ? (uint32_t)shared->count : 4;
    if (shared->agree)
        return true;
    if (shared->long_turn.value && curve->interpolation != KEYS_STEP)
        return json_fail(shared->long_turn,
                         "to turn past 180 degrees, every key of the track must list the same "
                         "axes, at most %d; write 0 degrees for one that is not turned",
                         MAX_TURNS);
    for (size_t k = 0; k < curve->keys.count; k++)
        if (!read_quaternion_key(curve, k))
            return false;
    return true;
}

static bool read_rates(written_curve *curve, animated_property property)
{
    const char *name = property_keys[property];
    for (written_key *key = curve->keys.items; key < curve->keys.items + curve->keys.count; key++)
        if (!json_get_doubles(json_member(json_member(key->at, "in"), name), JSON_ANY, curve->width,
                              key->in) ||
            !json_get_doubles(json_member(json_member(key->at, "out"), name), JSON_ANY,
                              curve->width, key->out))
            return false;
    return true;
}

static bool check_rates(json_cursor key, const char *side, key_interpolation interpolation)
{
    const json_cursor at = json_member(key, side);
    if (at.value && interpolation != KEYS_CUBIC)
        return json_fail(at, "has no effect without \"interpolation\": \"cubic\"");
    if (!json_check_keys(at, property_keys))
        return false;
    for (json_cursor member = {}; json_next_member(at, &member);)
        if (!json_member(key, member.key).value)
            return json_fail(member, "has no effect, since the key has no \"%s\"", member.key);
    return true;
}

/* Sorts a track's keys into a curve for each property. */
static bool list_keys(json_cursor at, written_curve curves[ANIMATED_WEIGHTS])
{
    if (json_array_size(at.value) == 0)
        return json_require(at) &&
               json_fail_mismatch(at, "a list such as [{\"time\": 0, \"scale\": 1}, ...]");
    for (size_t k = 0; k < json_array_size(at.value); k++) {
        written_key key = {.at = json_item(at, k)};
        const json_cursor time = json_member(key.at, "time");
        if (!json_check_keys(key.at, WORDS("time", "translation", "rotation", "scale", "in", "out",
                                           "comment")) ||
            !json_require(time) || !json_get_float(time, JSON_NOT_NEGATIVE, &key.time) ||
            !check_needs(key.at, "time", property_keys,
                         "a \"translation\", \"rotation\" or \"scale\"") ||
            !check_rates(key.at, "in", curves->interpolation) ||
            !check_rates(key.at, "out", curves->interpolation))
            return false;
        for (int property = 0; property < ANIMATED_WEIGHTS; property++) {
            written_curve *curve = &curves[property];
            if (!json_member(key.at, property_keys[property]).value)
                continue;
            if (curve->keys.count > 0 && key.time <= curve->keys.items[curve->keys.count - 1].time)
                return json_fail(time, "must be later than the last key with a %s, which is at %g",
                                 property_keys[property],
                                 curve->keys.items[curve->keys.count - 1].time);
            if (!ARRAY_PUSH(curve->keys, key))
                return reader_fail_memory(at.document->source);
        }
    }
    return true;
}

static bool narrow(const written_key *key, const double *wide, uint32_t width, float **next)
{
    for (uint32_t i = 0; i < width; i++) {
        if (!(fabs(wide[i]) <= FLT_MAX))
            return json_fail(key->at, "its value or rate is too large for single precision");
        *(*next)++ = (float)wide[i];
    }
    return true;
}

static bool store_curve(const reader *source, const written_curve *curve,
                        animation_channel *channel)
{
    const size_t count = curve->keys.count;
    const uint32_t width = curve->width;
    const bool is_cubic = curve->interpolation == KEYS_CUBIC;
    float *times = arena_allocate(&source->scene->memory, count,
                                  (1 + (is_cubic ? 3 : 1) * width) * sizeof *times);
    if (!times)
        return reader_fail_memory(source);
    float *next = times + count;
    channel->interpolation = curve->interpolation;
    channel->key_count = (uint32_t)count;
    channel->width = width;
    channel->times = times;
    channel->values = next;
    for (const written_key *key = curve->keys.items; key < curve->keys.items + count; key++) {
        *times++ = key->time;
        if ((is_cubic && !narrow(key, key->in, width, &next)) ||
            !narrow(key, key->value, width, &next) ||
            (is_cubic && !narrow(key, key->out, width, &next)))
            return false;
    }
    return true;
}

static bool add_channel(scene_file *file, json_cursor track, file_animation *animation,
                        written_curve *curve, animation_channel channel)
{
    /* A node's channels are added together, so any of its others are the last. */
    for (size_t i = animation->channels.count;
         i > 0 && animation->channels.items[i - 1].node == channel.node; i--)
        if (animation->channels.items[i - 1].property == channel.property)
            return json_fail(track, "another track of this animation already has the node's %s",
                             property_keys[channel.property]);
    shared_turns turns = {};
    if (!(channel.property == ANIMATED_ROTATION ? read_rotation_keys(curve, &turns)
                                                : read_vector_keys(curve, channel.property)))
        return false;
    curve_choose_rates(curve);
    return (turns.agree ? curve_bake_turns(file, curve, turns.axes)
                        : read_rates(curve, channel.property)) &&
           store_curve(file->source, curve, &channel) &&
           (ARRAY_PUSH(animation->channels, channel) || reader_fail_memory(file->source));
}

static bool find_animation(scene_file *file, json_cursor name_at, file_animation **animation)
{
    const char *name = "";
    chiral_id id = (chiral_id)file->animations.count;
    if (!json_get_text(name_at, &name))
        return false;
    if (!name_table_find(&file->animation_names, name, strlen(name), &id)) {
        file_animation added = {};
        if (!json_get_name(name_at, &added.name))
            return false;
        if (!name_table_set(&file->animation_names, name, strlen(name), id) ||
            !ARRAY_PUSH(file->animations, added))
            return reader_fail_memory(file->source);
    }
    *animation = &file->animations.items[id];
    return true;
}

static bool read_track(scene_file *file, json_cursor at, chiral_id node)
{
    int interpolation = KEYS_LINEAR;
    file_animation *animation;
    if (!json_check_keys(at, WORDS("name", "interpolation", "keys", "comment")) ||
        !json_get_choice(json_member(at, "interpolation"), WORDS("step", "linear", "cubic"),
                         &interpolation) ||
        !find_animation(file, json_member(at, "name"), &animation))
        return false;
    const written_curve empty = {.interpolation = (key_interpolation)interpolation};
    written_curve curves[ANIMATED_WEIGHTS] = {empty, empty, empty};
    bool valid = list_keys(json_member(at, "keys"), curves);
    for (animated_property property = 0; property < ANIMATED_WEIGHTS; property++) {
        if (valid && curves[property].keys.count > 0)
            valid = add_channel(file, at, animation, &curves[property],
                                (animation_channel){.node = node, .property = property});
        free(curves[property].keys.items);
    }
    return valid;
}

bool read_keyframes(scene_file *file, json_cursor node_at, chiral_id node)
{
    const json_cursor at = json_member(node_at, "animate");
    if (!at.value)
        return true;
    chiral_scene *scene = file->source->scene;
    chiral_trs *rest = arena_allocate(&scene->memory, 1, sizeof *rest);
    if (!rest)
        return reader_fail_memory(file->source);
    if (!read_placement_factors(node_at, file->source->basis, rest))
        return false;
    scene->nodes.items[node].trs = rest;
    if (!json_is_array(at.value))
        return read_track(file, at, node);
    for (size_t i = 0; i < json_array_size(at.value); i++)
        if (!read_track(file, json_item(at, i), node))
            return false;
    return true;
}

bool add_animations(scene_file *file)
{
    chiral_scene *scene = file->source->scene;
    if (file->animations.count > 0 &&
        !ARRAY_PUSH(file->source->library->first_animations, (chiral_id)scene->animations.count))
        return reader_fail_memory(file->source);
    for (size_t i = 0; i < file->animations.count; i++) {
        const file_animation *read = &file->animations.items[i];
        scene_animation added = {.name = read->name,
                                 .start_seconds = INFINITY,
                                 .channels =
                                     arena_copy(&scene->memory, read->channels.items,
                                                read->channels.count, sizeof *added.channels),
                                 .channel_count = (uint32_t)read->channels.count};
        for (size_t j = 0; j < read->channels.count; j++) {
            const animation_channel *channel = &read->channels.items[j];
            added.start_seconds = math_min(added.start_seconds, channel->times[0]);
            added.end_seconds = math_max(added.end_seconds, channel->times[channel->key_count - 1]);
        }
        if (!added.channels || !ARRAY_PUSH(scene->animations, added))
            return reader_fail_memory(file->source);
    }
    return true;
}

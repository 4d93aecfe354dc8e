/* Animations. Each keeps its number, and the channels that move a node of the chosen scene. */
#include "formats/gltf/gltf.h"

/* What a channel moves: one node or, for the weights of GPU instances, a run of them. */
typedef struct channel_target {
    animated_property property;
    chiral_id first_node;
    uint32_t node_count; /* 0 if the channel is of no use. */
    uint32_t width;
} channel_target;

static bool read_target(const gltf_file *file, json_cursor channel, channel_target *target)
{
    const json_cursor object = json_member(channel, "target"), path = json_member(object, "path");
    chiral_id index;
    json_cursor node;
    int property = 0;
    *target = (channel_target){};
    if (!json_get_object(channel) || !json_require(object) || !json_get_object(object) ||
        !gltf_follow(file, json_member(object, "node"), GLTF_NODE, &index, &node))
        return false;
    if (index == CHIRAL_NONE || file->nodes[index].id == CHIRAL_NONE)
        return true;
    if (!json_require(path) ||
        !json_get_choice(path, WORDS("translation", "rotation", "scale", "weights"), &property))
        return false;

    const chiral_scene *scene = file->source->scene;
    const gltf_node *added = &file->nodes[index];
    if (property != ANIMATED_WEIGHTS) {
        *target = (channel_target){(animated_property)property, added->id, 1,
                                   property == ANIMATED_ROTATION ? 4 : 3};
    } else if (added->mesh) {
        const uint32_t width = scene->meshes.items[added->mesh->result.id].target_count;
        *target = (channel_target){ANIMATED_WEIGHTS, added->first_drawn,
                                   width > 0 ? added->drawn_count : 0, width};
    }
    return true;
}

/* Equal times are let through: exporters use them for a jump. */
static bool never_fall(const gltf_accessor *times)
{
    for (uint32_t key = 1; key < times->count; key++)
        if (times->floats[key] < times->floats[key - 1])
            return false;
    return true;
}

/* Reads a channel's keys. `fault` gets the reason if they cannot be played. */
static bool read_keys(gltf_file *file, json_cursor sampler, animation_channel *channel,
                      const char **fault)
{
    const json_cursor input = json_member(sampler, "input"),
                      output = json_member(sampler, "output");
    const uint32_t widths =
        channel->property == ANIMATED_WEIGHTS ? GLTF_SCALAR : 1U << channel->width;
    int interpolation = KEYS_LINEAR;
    gltf_accessor *times, *values;
    if (!json_get_object(sampler) || !json_require(input) || !json_require(output) ||
        !json_get_choice(json_member(sampler, "interpolation"),
                         WORDS("STEP", "LINEAR", "CUBICSPLINE"), &interpolation) ||
        !gltf_read_floats(file, input, GLTF_SCALAR, &times) ||
        !gltf_read_floats(file, output, widths, &values))
        return false;
    channel->interpolation = (key_interpolation)interpolation;
    channel->key_count = times->count;
    channel->times = times->floats;
    channel->values = values->floats;

    const uint64_t per_key = (uint64_t)channel->width * (interpolation == KEYS_CUBIC ? 3 : 1);
    if (times->count == 0 || (uint64_t)values->count * values->width != times->count * per_key)
        *fault = "its sampler does not have one value for each time";
    else if (!times->is_finite || !values->is_finite)
        *fault = "its keys are not finite";
    else if (!never_fall(times))
        *fault = "its times do not rise";
    return true;
}

/* Appends to `channels`, which has room. */
static bool add_channel(gltf_file *file, json_cursor object, json_cursor samplers,
                        animation_channel *channels, scene_animation *animation)
{
    channel_target target;
    if (!read_target(file, object, &target))
        return false;
    if (target.node_count == 0)
        return true;

    const json_cursor reference = json_member(object, "sampler");
    animation_channel channel = {.property = target.property, .width = target.width};
    size_t sampler_count;
    chiral_id sampler = 0;
    const char *fault = nullptr;
    if (!json_get_array(samplers, &sampler_count) || !json_require(reference) ||
        !json_get_index(reference, sampler_count, "samplers", &sampler) ||
        !read_keys(file, json_item(samplers, sampler), &channel, &fault))
        return false;
    if (target.property != ANIMATED_WEIGHTS &&
        !file->source->scene->nodes.items[target.first_node].trs)
        fault = "its node has a matrix instead of a translation, rotation and scale";
    if (fault)
        return json_warn(object, "is ignored: %s", fault);

    const double start = channel.times[0], end = channel.times[channel.key_count - 1];
    const bool is_first = animation->channel_count == 0;
    animation->start_seconds = is_first ? start : math_min(start, animation->start_seconds);
    animation->end_seconds = is_first ? end : math_max(end, animation->end_seconds);
    for (uint32_t i = 0; i < target.node_count; i++) {
        channel.node = target.first_node + (chiral_id)i;
        channels[animation->channel_count++] = channel;
    }
    return true;
}

static bool add_animation(gltf_file *file, json_cursor object)
{
    const json_cursor stated = json_member(object, "channels");
    scene_animation animation = {};
    size_t count, room = 0;
    if (!json_get_name(json_member(object, "name"), &animation.name) ||
        !json_get_array(stated, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        channel_target target;
        if (!read_target(file, json_item(stated, i), &target))
            return false;
        room += target.node_count;
    }
    animation_channel *channels = gltf_allocate(file, stated, room, sizeof *channels);
    if (!channels)
        return false;
    animation.channels = channels;
    for (size_t i = 0; i < count; i++)
        if (!add_channel(file, json_item(stated, i), json_member(object, "samplers"), channels,
                         &animation))
            return false;
    return ARRAY_PUSH(file->source->scene->animations, animation) ||
           reader_fail_memory(file->source);
}

bool gltf_read_animations(gltf_file *file)
{
    const gltf_list *list = &file->lists[GLTF_ANIMATION];
    for (size_t i = 0; i < list->count; i++)
        if (!add_animation(file, json_item(list->array, i)))
            return false;
    return true;
}

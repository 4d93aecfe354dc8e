/* Writing GLB's animations. */
#include "formats/write/glb.h"

/* Without the keys that a file cannot hold. A spline needs two. */
static animation_channel written_keys(writer *out, animation_channel channel)
{
    const uint32_t first = writer_first_key(out, &channel);
    channel.values += channel_value_count(&channel) / channel.key_count * channel.width * first;
    channel.times += first;
    channel.key_count -= first;
    if (channel.interpolation == KEYS_CUBIC && channel.key_count == 1) {
        channel.interpolation = KEYS_STEP;
        channel.values += channel.width;
    }
    return channel;
}

static void emit_sampler(glb_writer *glb, output *file, const animation_channel *stated)
{
    static const char *const interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const animation_channel channel = written_keys(glb->out, *stated);
    const size_t width = channel.property == ANIMATED_WEIGHTS ? 1 : channel.width;
    const size_t count = channel_value_count(&channel) * channel.width / width;
    const glb_component kind = channel.property != ANIMATED_ROTATION ? OF_FLOATS
                               : channel.interpolation == KEYS_CUBIC ? OF_CUBIC_ROTATIONS
                                                                     : OF_ROTATIONS;
    const glb_array times = {channel.times, channel.key_count, 1, 1, OF_TIMES, FOR_DATA};
    const glb_array values = {channel.values, count, width, width, kind, FOR_DATA};
    emit_raw(file, nullptr, "{");
    emit_integer(file, "input", glb_add_accessor(glb, times));
    emit_integer(file, "output", glb_add_accessor(glb, values));
    emit_text(file, "interpolation", interpolations[channel.interpolation]);
    put_text(file, "}");
}

/* For each property of a node: the channel that plays, which is the last to name it. */
typedef const animation_channel *playing_channels[ANIMATED_WEIGHTS + 1];

static void add_animation(glb_writer *glb, const scene_animation *animation,
                          playing_channels *playing)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const animation_channel *end = animation->channels + animation->channel_count;
    for (const animation_channel *channel = animation->channels; channel < end; channel++)
        playing[channel->node][channel->property] = channel;

    output *file = &glb->lists[GLB_ANIMATIONS], channels = {};
    uint32_t count = 0;
    glb_begin(glb, GLB_ANIMATIONS);
    emit_text(file, "name", animation->name);
    emit_raw(file, "samplers", "[");
    for (const animation_channel *channel = animation->channels; channel < end; channel++) {
        if (playing[channel->node][channel->property] != channel)
            continue;
        emit_sampler(glb, file, channel);
        emit_raw(&channels, nullptr, "");
        put_format(&channels, "{\"sampler\": %u, \"target\": {\"node\": %d, \"path\": \"%s\"}}",
                   count++, channel->node, paths[channel->property]);
    }
    put_text(file, "], \"channels\": [");
    put_output(file, &channels);
    put_text(file, "]}");
}

void glb_add_animations(glb_writer *glb)
{
    const chiral_scene *scene = glb->out->scene;
    playing_channels *playing = scene->animations.count > 0
                                    ? glb_allocate(glb, scene->nodes.count, sizeof *playing)
                                    : nullptr;
    for (size_t i = 0; playing && i < scene->animations.count; i++) {
        if (scene->animations.items[i].channel_count > 0)
            add_animation(glb, &scene->animations.items[i], playing);
        else
            writer_lose(glb->out, "animations that move nothing");
    }
}

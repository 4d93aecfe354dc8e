/* Writing animation channels as the tracks of a scene file's nodes. */
#include "formats/write/scene_json.h"

static const char *const PROPERTY_KEYS[] = {"translation", "rotation", "scale"};

static bool is_listed(const listed_track *list, size_t animation, animated_property property)
{
    for (; list && list->animation == animation; list = list->next)
        if (list->channel->property == property)
            return true;
    return false;
}

/* Backwards, so that the lists run forwards, and of two rival channels the last is kept. */
static bool list_channels(writer *out, track_index *tracks, size_t index)
{
    const scene_animation *animation = &out->scene->animations.items[index];
    for (size_t i = animation->channel_count; i > 0; i--) {
        const animation_channel *channel = &animation->channels[i - 1];
        const listed_track **list = &tracks->of_node[channel->node];
        if (channel->property == ANIMATED_WEIGHTS || is_listed(*list, index, channel->property)) {
            tracks->needs_outline = true;
            continue;
        }
        const listed_track track = {channel, index, *list};
        if (!(*list = arena_copy(&out->memory, &track, 1, sizeof track)))
            return false;
    }
    return true;
}

bool tracks_index(writer *out, track_index *tracks)
{
    const chiral_scene *scene = out->scene;
    const size_t count = scene->animations.count;
    *tracks =
        (track_index){.of_node = arena_allocate(&out->memory, scene->nodes.count, sizeof(void *)),
                      .names = arena_allocate(&out->memory, count, sizeof *tracks->names)};
    bool done = tracks->of_node && tracks->names;
    for (size_t i = 0; done && i < scene->nodes.count; i++)
        tracks->of_node[i] = nullptr;
    for (size_t i = count; done && i > 0; i--)
        done = list_channels(out, tracks, i - 1);

    /* Tracks belong together by their names. */
    name_table taken = {};
    for (size_t i = 0; done && i < count; i++) {
        const char *name = scene->animations.items[i].name;
        const bool needs_name = name || count > 1;
        tracks->names[i] =
            needs_name ? writer_unique_name(out, &taken, name, "animation") : nullptr;
        done = tracks->names[i] || !needs_name;
    }
    name_table_release(&taken);
    return done || fail_memory(out->error);
}

static void emit_rate(output *file, const char *side, const animation_channel *channel,
                      const float *rate)
{
    emit_raw(file, side, "{");
    emit_floats(file, PROPERTY_KEYS[channel->property], rate, channel->width);
    put_text(file, "}");
}

static void emit_key(output *file, const animation_channel *channel, size_t key, float time)
{
    const bool is_cubic = channel->interpolation == KEYS_CUBIC;
    const float *value = channel->values + (is_cubic ? 3 * key + 1 : key) * channel->width;
    put_text(file, "{");
    emit_float(file, "time", time);
    emit_floats(file, PROPERTY_KEYS[channel->property], value, channel->width);
    if (is_cubic) {
        emit_rate(file, "in", channel, value - channel->width);
        emit_rate(file, "out", channel, value + channel->width);
    }
    put_text(file, "}");
}

static void emit_track(writer *out, output *file, const char *name,
                       const animation_channel *channel, size_t depth)
{
    static const char *const interpolations[] = {"step", "linear", "cubic"};
    put_text(file, "{");
    emit_text(file, "name", name);
    emit_text(file, "interpolation", interpolations[channel->interpolation]);
    emit_raw(file, "keys", "[");
    const size_t first = writer_first_key(out, channel), count = channel->key_count - first;
    float *times = arena_copy(&out->memory, channel->times + first, count, sizeof *times);
    file->is_out_of_memory |= !times;
    if (!times)
        return;
    times_make_rising(times, count);
    for (size_t key = 0; key < count; key++) {
        emit_line(file, depth + 1);
        emit_key(file, channel, first + key, times[key]);
    }
    put_text(file, "]}");
}

void tracks_emit(writer *out, output *file, track_index *tracks, chiral_id node, size_t depth)
{
    if (!tracks->of_node[node])
        return;
    emit_raw(file, "animate", "[");
    for (const listed_track *track = tracks->of_node[node]; track; track = track->next) {
        emit_line(file, depth + 1);
        emit_track(out, file, tracks->names[track->animation], track->channel, depth + 1);
        tracks->needs_outline |= track->animation > tracks->introduced;
        tracks->introduced += track->animation == tracks->introduced;
    }
    put_text(file, "]");
}

void tracks_emit_outline(const writer *out, output *file, const track_index *tracks)
{
    const size_t count = out->scene->animations.count;
    if (!tracks->needs_outline && tracks->introduced == count)
        return;
    emit_line(file, 2);
    put_text(file, "{\"comment\": \"Sets the order and the lengths of the animations.\", "
                   "\"animate\": [");
    for (size_t i = 0; i < count; i++) {
        const scene_animation *animation = &out->scene->animations.items[i];
        const float ends[2] = {(float)math_max(animation->start_seconds, 0),
                               (float)animation->end_seconds};
        emit_line(file, 3);
        put_text(file, "{");
        emit_text(file, "name", tracks->names[i]);
        emit_raw(file, "keys", "[");
        for (int end = 0; end < (ends[1] > ends[0] ? 2 : 1); end++) {
            emit_raw(file, nullptr, "{");
            emit_float(file, "time", ends[end]);
            emit_raw(file, "scale", "1}");
        }
        put_text(file, "]}");
    }
    put_text(file, "]},");
}

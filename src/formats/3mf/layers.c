/* Multiproperties: layers of colours and textures, blended as chapter 5 of the Materials extension
 * says. A corner holds one texture times one colour, so any other blend of a texture is worked into
 * a copy of its picture. */
#include "formats/3mf/threemf.h"

bool threemf_open_multiproperties(void *user, const xml_element *element)
{
    threemf_file *file = user;
    group_recipe *recipe = &file->recipe;
    if (!xml_get_wholes(element, "pids", MOST_LAYERS, recipe->sources, &recipe->count))
        return false;
    const char *methods = xml_text(element, "blendmethods");
    methods = text_skip_space(methods ? methods : "");
    for (size_t i = 0; i < recipe->count; i++) {
        if (!threemf_find_group(file, element, recipe->sources[i], &recipe->sources[i]))
            return false;
        recipe->multiplies[i] = i > 0 && strncmp(methods, "multiply", strlen("multiply")) == 0;
        methods = i > 0 ? text_skip_space(text_word_end(methods)) : methods;
    }
    return threemf_open_group(file, element);
}

static const float WHITE[4] = {1, 1, 1, 1};

static vec3 mix(vec3 below, vec3 above, double share)
{
    return vec3_add(vec3_scale(below, 1 - share), vec3_scale(above, share));
}

/* A material takes no part in the blending. The layers above it gather a colour and an opacity,
 * starting with those of the lowest, and are then laid on it. Any other first layer is opaque. */
vec3 threemf_blend(const layer_stack *stack, const float texel[4])
{
    const uint32_t first = stack->has_material;
    vec3 color = {1, 1, 1};
    double alpha = !stack->has_material;
    for (uint32_t i = first; i < stack->count; i++) {
        const struct stack_layer *layer = &stack->layers[i];
        const float *rgba = layer->texture == NO_INDEX ? layer->color : texel;
        if (i == first) {
            color = vec3_from_floats(rgba);
            alpha = stack->has_material ? rgba[3] : 1;
        } else if (layer->multiplies) {
            color = (vec3){color.x * rgba[0], color.y * rgba[1], color.z * rgba[2]};
            alpha *= rgba[3];
        } else {
            color = mix(color, vec3_from_floats(rgba), rgba[3]);
            alpha = rgba[3] + alpha * (1 - rgba[3]);
        }
    }
    return stack->has_material ? mix(vec3_from_floats(stack->layers[0].color), color, alpha)
                               : color;
}

/* A stack being gathered, with its one texture. */
typedef struct stacker {
    layer_stack stack;
    threemf_property textured; /* White without one. */
    bool is_translucent;       /* The texture is. */
    bool is_exact;
} stacker;

/* Of several textures only the uppermost is kept. */
static void drop_texture(stacker *job)
{
    layer_stack *stack = &job->stack;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stack->count; i++)
        if (stack->layers[i].texture == NO_INDEX)
            stack->layers[kept++] = stack->layers[i];
    job->is_exact &= kept == stack->count;
    stack->count = kept;
}

static void add_layer(const threemf_file *file, stacker *job, const threemf_property *layer,
                      bool multiplies)
{
    layer_stack *stack = &job->stack;
    const bool is_textured = layer->texture != NO_INDEX;
    const chiral_id image =
        is_textured ? file->textures.items[layer->texture].map.image : CHIRAL_NONE;
    if (is_textured && image == CHIRAL_NONE)
        return;
    const bool is_translucent = is_textured
                                    ? file->source->scene->images.items[image].header.has_alpha
                                    : layer->color[3] < 1;
    if (stack->count == 0) {
        stack->has_material = layer->is_base || layer->is_composite;
    } else if (!is_translucent && !multiplies) { /* It hides all but what may wear through it. */
        stack->count = stack->has_material;
        job->textured = threemf_property_or_white(file, NO_INDEX);
        job->is_exact = true;
    }
    if (is_textured) {
        drop_texture(job);
        job->textured = *layer;
        job->is_translucent = is_translucent;
    }
    struct stack_layer *added = &stack->layers[stack->count++];
    *added = (struct stack_layer){.texture = layer->texture, .multiplies = multiplies};
    memcpy(added->color, layer->color, sizeof added->color);
}

/* Whether the blend is the texel's colour times a constant. It is linear in that colour and in the
 * texel's alpha, or over a material quadratic in the alpha, so a few texels tell. */
static bool is_a_tint(const stacker *job, vec3 tint)
{
    for (int halves = job->is_translucent ? 0 : 2; halves <= 2; halves++) {
        const float alpha = (float)halves / 2;
        const vec3 dark = threemf_blend(&job->stack, (float[]){0, 0, 0, alpha});
        const vec3 light = threemf_blend(&job->stack, (float[]){1, 1, 1, alpha});
        if (vec3_length(dark) + vec3_length(vec3_sub(light, tint)) > 1e-6)
            return false;
    }
    return true;
}

static bool warn_once(threemf_file *file, const xml_element *element)
{
    const bool is_first = !file->has_warned_of_layers;
    file->has_warned_of_layers = true;
    return !is_first || xml_warn(element, "these layers are drawn as one texture and one colour");
}

bool threemf_open_multi(void *user, const xml_element *element)
{
    threemf_file *file = user;
    const group_recipe *recipe = &file->recipe;
    uint32_t members[MOST_LAYERS] = {};
    if (!xml_get_wholes(element, "pindices", MOST_LAYERS, members, &(size_t){}))
        return false;
    stacker job = {.textured = threemf_property_or_white(file, NO_INDEX), .is_exact = true};
    for (size_t i = 0; i < recipe->count; i++) {
        uint32_t property;
        if (!threemf_find_property(file, element, recipe->sources[i], members[i], &property))
            return false;
        const threemf_property layer = threemf_property_or_white(file, property);
        add_layer(file, &job, &layer, recipe->multiplies[i]);
    }

    threemf_property *result = &job.textured;
    const vec3 tint = threemf_blend(&job.stack, WHITE);
    vec3_to_floats(tint, result->color);
    if (result->texture != NO_INDEX && !is_a_tint(&job, tint)) {
        chiral_id flattened;
        if (!threemf_flatten_texture(file, &job.stack, result->texture, &flattened))
            return false;
        job.is_exact &= flattened != CHIRAL_NONE;
        if (flattened != CHIRAL_NONE) {
            result->material = flattened;
            memcpy(result->color, WHITE, sizeof WHITE);
        }
    }
    return (job.is_exact || warn_once(file, element)) && threemf_add_member(file, *result);
}

bool threemf_check_gradient(threemf_file *file, const xml_element *element,
                            const uint32_t properties[3])
{
    const threemf_property first = threemf_property_or_white(file, properties[0]);
    for (int i = 1; i < 3; i++) {
        const threemf_property other = threemf_property_or_white(file, properties[i]);
        if (other.material != first.material &&
            (other.texture != NO_INDEX || first.texture != NO_INDEX))
            return warn_once(file, element);
    }
    return true;
}

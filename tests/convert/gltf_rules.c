#include "convert/gltf_rules.h"

#include "base/file.h"
#include "base/memory.h"
#include "math/vector.h"
#include "support/check.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define demand(condition, rule) ((condition) ? (void)0 : fail_msg("invalid glTF: %s", rule))

typedef struct glb {
    json_t *root;
    const uint8_t *binary;
} glb;

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const json_t *follow(const glb *file, const char *list, const json_t *index)
{
    const json_t *found =
        json_array_get(json_object_get(file->root, list), json_integer_value(index));
    demand(json_is_integer(index) && found, "an index names an object");
    return found;
}

typedef struct accessor {
    const json_t *object;
    size_t count, width, size;
    const uint8_t *bytes; /* Null for zeros. */
} accessor;

static accessor open_accessor(const glb *file, const json_t *index)
{
    const json_t *object = follow(file, "accessors", index);
    const char *type = json_string_value(json_object_get(object, "type"));
    accessor result = {object, (size_t)number(object, "count"),
                       *type == 'S'   ? 1
                       : *type == 'M' ? 16
                                      : (size_t)(type[3] - '0'),
                       number(object, "componentType") == 5123 ? 2 : 4, nullptr};
    demand(result.count > 0, "an accessor has elements");
    if (json_object_get(object, "bufferView")) {
        const json_t *view = follow(file, "bufferViews", json_object_get(object, "bufferView"));
        const size_t offset = (size_t)number(view, "byteOffset");
        demand(offset % 4 == 0, "a view is aligned");
        demand(result.count * result.width * result.size <= (size_t)number(view, "byteLength"),
               "an accessor fits its view");
        result.bytes = file->binary + offset;
    }
    return result;
}

static double component(const accessor *from, size_t element, size_t i)
{
    if (!from->bytes)
        return 0;
    const void *at = from->bytes + (element * from->width + i) * from->size;
    return from->size == 2 ? (double)*(const uint16_t *)at : (double)*(const float *)at;
}

static void check_unit(const accessor *from, size_t element, size_t width)
{
    double squares = 0;
    for (size_t i = 0; i < width; i++)
        squares += pow(component(from, element, i), 2);
    demand(fabs(squares - 1) < 1e-5, "normals, tangents and rotations have unit length");
}

static void check_bounds(const accessor *from)
{
    for (size_t i = 0; i < from->width; i++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t element = 0; element < from->count; element++) {
            low = fmin(low, component(from, element, i));
            high = fmax(high, component(from, element, i));
        }
        const json_t *min = json_array_get(json_object_get(from->object, "min"), i);
        const json_t *max = json_array_get(json_object_get(from->object, "max"), i);
        demand(min && max && (float)json_number_value(min) == low &&
                   (float)json_number_value(max) == high,
               "positions and times state their bounds");
    }
}

static void check_attribute(const char *name, const accessor *values)
{
    const bool is_tangent = strcmp(name, "TANGENT") == 0;
    if (strcmp(name, "POSITION") == 0)
        check_bounds(values);
    for (size_t vertex = 0; vertex < values->count; vertex++) {
        if (is_tangent || strcmp(name, "NORMAL") == 0)
            check_unit(values, vertex, 3);
        demand(!is_tangent || fabs(component(values, vertex, 3)) == 1, "a tangent has a sign");
        for (size_t i = 0; i < values->width; i++) {
            const double value = component(values, vertex, i);
            demand(isfinite(value), "floats are finite");
            demand(*name != 'C' || (value >= 0 && value <= 1), "colours run from 0 to 1");
        }
    }
}

static void check_influences(const glb *file, const json_t *attributes, size_t joint_count)
{
    enum { MOST_SETS = 4 };
    accessor joints[MOST_SETS] = {}, weights[MOST_SETS] = {};
    size_t sets = 0;
    for (char key[32]; sets < MOST_SETS; sets++) {
        snprintf(key, sizeof key, "JOINTS_%zu", sets);
        if (!json_object_get(attributes, key))
            break;
        joints[sets] = open_accessor(file, json_object_get(attributes, key));
        snprintf(key, sizeof key, "WEIGHTS_%zu", sets);
        weights[sets] = open_accessor(file, json_object_get(attributes, key));
    }
    demand((sets > 0) == (joint_count > 0), "a primitive has joints if its node has a skin");
    for (size_t vertex = 0; vertex < joints->count; vertex++) {
        double sum = 0;
        for (size_t i = 0; i < 4 * sets; i++) {
            const double joint = component(&joints[i / 4], vertex, i % 4);
            const double weight = component(&weights[i / 4], vertex, i % 4);
            demand(joint < (double)joint_count, "joints are in the skin");
            for (size_t k = 0; k < i && weight > 0; k++)
                demand(component(&joints[k / 4], vertex, k % 4) != joint ||
                           component(&weights[k / 4], vertex, k % 4) == 0,
                       "a vertex weighs a joint once");
            sum += weight;
        }
        demand(fabs(sum - 1) < 1e-6, "weights add up to 1");
    }
}

static void check_factor(const char *key, double value)
{
    static const char unbounded[] = "emissiveStrength specularColorFactor thicknessFactor "
                                    "attenuationDistance alphaCutoff iridescenceThicknessMinimum "
                                    "iridescenceThicknessMaximum";
    if (strcmp(key, "ior") == 0 || strcmp(key, "iridescenceIor") == 0)
        demand(value >= 1 || (value == 0 && key[1] == 'o'), key);
    else if (strcmp(key, "anisotropyRotation") != 0)
        demand(value >= 0 && (value <= 1 || strstr(unbounded, key)), key);
    demand(value > 0 || strcmp(key, "attenuationDistance") != 0, key);
}

/* One of a material's objects. */
static void check_fields(json_t *object, const json_t *attributes)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (json_is_number(value))
            check_factor(key, json_number_value(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            check_factor(key, json_number_value(json_array_get(value, i)));
        if (!json_object_get(value, "index"))
            continue;
        check_factor("strength of a map", number(value, "strength"));
        demand(json_object_get(attributes,
                               number(value, "texCoord") == 1 ? "TEXCOORD_1" : "TEXCOORD_0"),
               "a primitive has the UVs that its material reads");
    }
}

static void check_material(json_t *material, const json_t *attributes)
{
    json_t *extensions = json_object_get(material, "extensions"), *layer;
    const char *name;
    check_fields(material, attributes);
    check_fields(json_object_get(material, "pbrMetallicRoughness"), attributes);
    json_object_foreach (extensions, name, layer) {
        check_fields(layer, attributes);
        if (strstr(name, "anisotropy") || json_object_get(layer, "clearcoatNormalTexture"))
            demand(json_object_get(attributes, "TANGENT") ||
                       json_object_get(material, "normalTexture"),
                   "a layer has its tangent space");
    }
}

static void check_mesh(const glb *file, const json_t *mesh, size_t joint_count)
{
    const json_t *primitives = json_object_get(mesh, "primitives");
    demand(json_array_size(primitives) > 0, "a mesh has primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        json_t *attributes = json_object_get(primitive, "attributes"), *value;
        const char *name;
        json_object_foreach (attributes, name, value) {
            const accessor values = open_accessor(file, value);
            check_attribute(name, &values);
        }
        const json_t *targets = json_object_get(primitive, "targets");
        for (size_t k = 0; k < json_array_size(targets); k++)
            json_object_foreach (json_array_get(targets, k), name, value)
                demand(json_object_get(attributes, name), "a target displaces what is there");
        check_influences(file, attributes, joint_count);
        check_material((json_t *)follow(file, "materials", json_object_get(primitive, "material")),
                       attributes);
    }
}

static void check_transform(const json_t *node)
{
    const json_t *rotation = json_object_get(node, "rotation");
    const json_t *matrix = json_object_get(node, "matrix");
    double squares = rotation ? 0 : 1, m[12];
    for (size_t i = 0; i < json_array_size(rotation); i++)
        squares += pow(json_number_value(json_array_get(rotation, i)), 2);
    demand(fabs(squares - 1) < 1e-5, "a node's rotation has unit length");
    for (size_t i = 0; i < COUNT_OF(m); i++)
        m[i] = json_number_value(json_array_get(matrix, i));
    for (size_t i = 0; matrix && i < 3; i++) {
        const double *p = m + 4 * i, *q = m + 4 * ((i + 1) % 3);
        const vec3 a = {p[0], p[1], p[2]}, b = {q[0], q[1], q[2]};
        demand(fabs(vec3_dot(a, b)) < 2e-5 * vec3_length(a) * vec3_length(b),
               "a matrix can be taken apart into factors");
    }
}

static json_int_t root_of(const json_t *nodes, json_int_t node)
{
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            if (json_integer_value(json_array_get(children, k)) == node) {
                node = (json_int_t)i;
                i = SIZE_MAX; /* And again, for its parent. */
                break;
            }
        }
    }
    return node;
}

static void check_joints(const json_t *nodes, const json_t *joints)
{
    for (size_t i = 1; i < json_array_size(joints); i++) {
        const json_int_t joint = json_integer_value(json_array_get(joints, i));
        demand(root_of(nodes, joint) ==
                   root_of(nodes, json_integer_value(json_array_get(joints, 0))),
               "joints have a common root");
        for (size_t k = 0; k < i; k++)
            demand(json_integer_value(json_array_get(joints, k)) != joint,
                   "joints are listed once");
    }
}

static void check_node(const glb *file, const json_t *node)
{
    const json_t *skin = json_object_get(node, "skin"), *mesh = json_object_get(node, "mesh");
    const json_t *joints = skin ? json_object_get(follow(file, "skins", skin), "joints") : nullptr;
    check_transform(node);
    check_joints(json_object_get(file->root, "nodes"), joints);
    if (mesh)
        check_mesh(file, follow(file, "meshes", mesh), json_array_size(joints));
}

static void check_sampler(const glb *file, const json_t *sampler, bool is_rotation)
{
    const accessor times = open_accessor(file, json_object_get(sampler, "input"));
    const accessor values = open_accessor(file, json_object_get(sampler, "output"));
    const bool is_cubic = *json_string_value(json_object_get(sampler, "interpolation")) == 'C';
    check_bounds(&times);
    demand(component(&times, 0, 0) >= 0, "times start at 0 or later");
    demand(!is_cubic || times.count > 1, "a spline has two keys");
    demand(values.count % (is_cubic ? 3 * times.count : times.count) == 0, "each key has a value");
    for (size_t key = 0; key < times.count; key++) {
        demand(key == 0 || component(&times, key, 0) > component(&times, key - 1, 0), "times rise");
        if (is_rotation)
            check_unit(&values, is_cubic ? 3 * key + 1 : key, 4);
    }
}

static void check_animation(const glb *file, const json_t *animation)
{
    const json_t *channels = json_object_get(animation, "channels");
    demand(json_array_size(channels) > 0, "an animation has channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        const json_t *target = json_object_get(channel, "target");
        demand(!json_object_get(follow(file, "nodes", json_object_get(target, "node")), "matrix") ||
                   *json_string_value(json_object_get(target, "path")) == 'w',
               "a node that moves has no matrix");
        for (size_t k = 0; k < i; k++)
            demand(!json_equal(target, json_object_get(json_array_get(channels, k), "target")),
                   "an animation moves a target once");
        check_sampler(file,
                      json_array_get(json_object_get(animation, "samplers"),
                                     (size_t)number(channel, "sampler")),
                      *json_string_value(json_object_get(target, "path")) == 'r');
    }
}

static void check_camera(const glb *, const json_t *camera)
{
    const char *type = json_string_value(json_object_get(camera, "type"));
    const json_t *lens = json_object_get(camera, type);
    const double near_plane = number(lens, "znear");
    demand(*type == 'p' ? near_plane > 0 : near_plane >= 0, "the near plane is in front");
    demand((*type == 'p' && !json_object_get(lens, "zfar")) || number(lens, "zfar") > near_plane,
           "the far plane is beyond the near one");
}

static void check_light(const glb *, const json_t *light)
{
    const json_t *spot = json_object_get(light, "spot");
    for (size_t i = 0; i < 3; i++)
        check_factor("a light's colour",
                     json_number_value(json_array_get(json_object_get(light, "color"), i)));
    demand(!spot || (number(spot, "innerConeAngle") >= 0 &&
                     number(spot, "innerConeAngle") < number(spot, "outerConeAngle") &&
                     number(spot, "outerConeAngle") <= M_PI / 2),
           "a spot's angles are in order");
}

static void check_each(const glb *file, const json_t *owner, const char *key,
                       void (*check)(const glb *file, const json_t *object))
{
    const json_t *list = json_object_get(owner, key);
    demand(!list || json_array_size(list) > 0, "no list is empty");
    for (size_t i = 0; i < json_array_size(list); i++)
        check(file, json_array_get(list, i));
}

void assert_valid_glb(const char *path)
{
    blob bytes;
    uint32_t header[5];
    assert_true(file_read(path, UINT32_MAX, &bytes, nullptr));
    memcpy(header, bytes.bytes, sizeof header);
    demand(header[2] == bytes.size && header[2] % 4 == 0 && header[3] % 4 == 0,
           "the chunks are aligned, and fill the file");
    const glb file = {
        json_loadb((char *)bytes.bytes + sizeof header, header[3], JSON_REJECT_DUPLICATES, nullptr),
        bytes.bytes + sizeof header + header[3] + 8};
    demand(file.root, "the first chunk is JSON");
    check_each(&file, file.root, "nodes", check_node);
    check_each(&file, file.root, "animations", check_animation);
    check_each(&file, file.root, "cameras", check_camera);
    check_each(&file,
               json_object_get(json_object_get(file.root, "extensions"), "KHR_lights_punctual"),
               "lights", check_light);
    json_decref(file.root);
    free(bytes.bytes);
}

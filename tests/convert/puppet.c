#include "convert/puppet.h"

#include "math/basis.h"

#include <string.h>

enum { SIDE = 4, VERTICES = SIDE * SIDE, CORNERS = 6 * (SIDE - 1) * (SIDE - 1) };
enum { JOINTS = 8, INFLUENCES = 8, TARGETS = 2, KEYS = 3, MOST_CHANNELS = 32 };

typedef struct builder {
    chiral_scene *scene;
    uint64_t seed;
    chiral_transform from_viewer;
    animation_channel *channels;
    uint32_t channel_count;
} builder;

static void *allocate(const builder *b, size_t count, size_t size)
{
    void *items = arena_allocate(&b->scene->memory, count, size);
    assert_non_null(items);
    return items;
}

static float *random_floats(builder *b, size_t count, double low, double high)
{
    float *values = allocate(b, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_between(&b->seed, low, high);
    return values;
}

static vec3 seen(const builder *b, double right, double up, double forward)
{
    return chiral_transform_direction(&b->from_viewer, (vec3){right, up, forward});
}

static chiral_trs random_factors(builder *b, vec3 centre, double reach)
{
    const vec3 offset = random_vec3(&b->seed, reach), axis = random_vec3(&b->seed, 1);
    const vec3 stretch = random_vec3(&b->seed, reach / 2);
    return (chiral_trs){vec3_add(centre, offset), chiral_quat_from_axis(axis, 100 * reach),
                        vec3_add((vec3){1, 1, 1}, stretch)};
}

static chiral_id add_placed(builder *b, chiral_node node, chiral_trs factors)
{
    node.parent_from_local = transform_from_node_trs(&factors);
    const chiral_id id = add_node(b->scene, &node);
    b->scene->nodes.items[id].trs =
        memcpy(allocate(b, 1, sizeof factors), &factors, sizeof factors);
    return id;
}

/* Keys that stray from `rest` by up to `reach`, with rates of that size. */
static void animate(builder *b, chiral_id node, animated_property property, const double *rest,
                    uint32_t width, double reach)
{
    static const float times[KEYS] = {0, 0.25F, 1};
    animation_channel channel = {
        node, property, (b->channel_count / 3 + property) % 3, KEYS, width, times, nullptr};
    const size_t count = channel_value_count(&channel);
    float *values = random_floats(b, count * width, -reach, reach);
    const size_t parts = count / KEYS;
    for (size_t key = 0; key < KEYS; key++) {
        float *value = values + (key * parts + parts / 2) * width;
        double squares = 0;
        for (size_t i = 0; i < width; i++) {
            value[i] += (float)rest[i];
            squares += (double)value[i] * value[i];
        }
        for (size_t i = 0; property == ANIMATED_ROTATION && i < width; i++)
            value[i] = (float)(value[i] / sqrt(squares));
    }
    channel.values = values;
    b->channels[b->channel_count++] = channel;
}

static void animate_factors(builder *b, chiral_id node, double reach)
{
    const chiral_trs *rest = b->scene->nodes.items[node].trs;
    const vec3 t = rest->translation, s = rest->scale;
    const chiral_quat q = rest->rotation;
    animate(b, node, ANIMATED_TRANSLATION, (double[]){t.x, t.y, t.z}, 3, reach);
    animate(b, node, ANIMATED_ROTATION, (double[]){q.x, q.y, q.z, q.w}, 4, reach);
    animate(b, node, ANIMATED_SCALE, (double[]){s.x, s.y, s.z}, 3, reach);
}

static chiral_id add_bumpy_material(builder *b)
{
    uint8_t pixels[4 * 4 * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 >= 2 ? 255 : (uint8_t)random_between(&b->seed, 30, 225);
    chiral_material material = chiral_material_default();
    material.color = (chiral_color){0.8F, 0.4F, 0.2F};
    material.anisotropy = 0.5F;
    material.anisotropy_degrees = 30;
    material.maps[CHIRAL_MAP_NORMAL].image = add_image(b->scene, 4, 4, pixels);
    return add_material(b->scene, material);
}

static const uint32_t *grid_corners(const builder *b)
{
    const bool is_clockwise = chiral_basis_is_left_handed(b->scene->basis);
    const uint32_t steps[2][6] = {{0, 1, SIDE + 1, 0, SIDE + 1, SIDE},
                                  {0, SIDE + 1, 1, 0, SIDE, SIDE + 1}};
    uint32_t *corners = allocate(b, CORNERS, sizeof *corners);
    for (uint32_t i = 0; i < CORNERS; i++)
        corners[i] = i / 6 / (SIDE - 1) * SIDE + i / 6 % (SIDE - 1) + steps[is_clockwise][i % 6];
    return corners;
}

/* It faces the viewer, and shows from that side only. */
static mesh_part make_sheet(builder *b, chiral_id material)
{
    float *positions = random_floats(b, 3 * VERTICES, -0.1, 0.1);
    float *normals = random_floats(b, 3 * VERTICES, -0.2, 0.2);
    float *tangents = random_floats(b, 4 * VERTICES, 1, 1), *uvs = allocate(b, VERTICES, 8);
    for (size_t i = 0; i < VERTICES; i++) {
        const size_t column = i % SIDE, row = i / SIDE;
        const double u = (double)column / (SIDE - 1), v = (double)row / (SIDE - 1);
        float *position = positions + 3 * i, *normal = normals + 3 * i;
        vec3_to_floats(vec3_add(vec3_from_floats(position), seen(b, 2 * u - 1, 2 * v - 1, 0)),
                       position);
        vec3_to_floats(vec3_normalize(vec3_add(vec3_from_floats(normal), seen(b, 0, 0, -1))),
                       normal);
        vec3_to_floats(seen(b, 1, 0, 0), tangents + 4 * i);
        memcpy(uvs + 2 * i, (float[]){(float)u, (float)v}, 8);
    }
    return (mesh_part){.geometry = {CHIRAL_TRIANGLES, VERTICES, positions, normals, tangents,
                                    .uvs = {uvs}, .index_count = CORNERS,
                                    .indices = grid_corners(b), .material = material}};
}

/* Weights in sixteenths add up exactly. */
static void make_deformable(builder *b, mesh_part *part)
{
    uint16_t *joints = allocate(b, VERTICES * INFLUENCES, sizeof *joints);
    for (size_t i = 0; i < VERTICES * INFLUENCES; i++)
        joints[i] =
            (uint16_t)((i % INFLUENCES ? joints[i - 1] + 3U : random_bits(&b->seed)) % JOINTS);
    float *weights = allocate(b, VERTICES * INFLUENCES, sizeof *weights);
    for (size_t i = 0; i < VERTICES * INFLUENCES; i++)
        weights[i] = i % 2 ? 3 / 16.F : 1 / 16.F;
    part->influences = (vertex_influences){INFLUENCES, joints, weights};
    morph_target *targets = allocate(b, TARGETS, sizeof *targets);
    for (size_t i = 0; i < TARGETS; i++) {
        targets[i].positions = random_floats(b, 3 * VERTICES, -0.15, 0.15);
        targets[i].normals = random_floats(b, 3 * VERTICES, -0.4, 0.4);
        targets[i].tangents = random_floats(b, 3 * VERTICES, -0.4, 0.4);
    }
    part->targets = targets;
}

static chiral_id add_skin(builder *b)
{
    chiral_id *joints = allocate(b, JOINTS, sizeof *joints);
    chiral_transform *binds = allocate(b, JOINTS, sizeof *binds);
    chiral_node node = chiral_node_default();
    for (size_t i = 0; i < JOINTS; i++) {
        node.parent = joints[i] = add_placed(b, node, random_factors(b, (vec3){}, 0.15));
        animate_factors(b, joints[i], 0.1);
        const chiral_trs bind = random_factors(b, (vec3){}, 0.2);
        binds[i] = transform_from_node_trs(&bind);
        for (int k = 0; k < 12; k++) /* As a GLB file holds them. */
            binds[i].m[k / 4][k % 4] = (float)binds[i].m[k / 4][k % 4];
    }
    assert_true(ARRAY_PUSH(b->scene->skins, (scene_skin){JOINTS, joints, binds}));
    return 0;
}

/* Two parts that share their vertices. */
static void add_skinned_sheet(builder *b, chiral_id material)
{
    mesh_part parts[2] = {make_sheet(b, material)};
    make_deformable(b, &parts[0]);
    parts[0].geometry.index_count = CORNERS / 2;
    memcpy(&parts[1], &parts[0], sizeof *parts);
    parts[1].geometry.indices += CORNERS / 2;
    const chiral_id skin = add_skin(b);
    chiral_node node = chiral_node_default();
    node.mesh = scene_add_parts(nullptr, b->scene, (scene_mesh){.target_count = TARGETS}, parts, 2,
                                nullptr);
    const chiral_id id = add_node(b->scene, &node);
    b->scene->nodes.items[id].skin = skin;
    b->scene->nodes.items[id].weights = random_floats(b, TARGETS, 0, 1);
    animate(b, id, ANIMATED_WEIGHTS, (double[TARGETS]){0.5, 0.7}, TARGETS, 0.3);
}

static void add_props(builder *b, chiral_id bumpy)
{
    const mesh_part sheet = make_sheet(b, bumpy);
    chiral_node node = chiral_node_default();
    node.mesh = scene_add_parts(nullptr, b->scene, (scene_mesh){.origin = seen(b, 0.25, 0.5, 0)},
                                &sheet, 1, nullptr);
    node.parent = add_placed(b, node, random_factors(b, seen(b, -1.5, 0, 1), 0.3));
    chiral_trs mirrored = random_factors(b, seen(b, 2.5, -0.5, 0.5), 0.3);
    const vec3 right = seen(b, 1, 0, 0);
    mirrored.scale = (vec3){1 - 2 * fabs(right.x), 1 - 2 * fabs(right.y), 1 - 2 * fabs(right.z)};
    animate_factors(b, add_placed(b, node, mirrored), 0.1);

    chiral_material glass = chiral_material_default();
    glass.transmission = 1;
    glass.roughness = 0.1F;
    glass.thickness = 0.5F;
    glass.attenuation_distance = 0.7F;
    glass.attenuation_color = (chiral_color){0.2F, 0.8F, 0.9F};
    chiral_mesh loose = chiral_mesh_default(); /* Without indices, and facing every way. */
    loose.vertex_count = 18;
    loose.positions = random_floats(b, 3 * loose.vertex_count, -0.8, 0.8);
    loose.material = add_material(b->scene, glass);
    node = chiral_node_default();
    node.mesh = add_mesh(b->scene, &loose);
    add_placed(b, node, random_factors(b, seen(b, 0.5, -0.5, -1), 0.3));
}

static void add_camera_and_lights(builder *b)
{
    chiral_lens lens = {CHIRAL_PERSPECTIVE, .fov_degrees = 40, .near_plane = 4, .far_plane = 9,
                        .pixel_aspect = 1};
    chiral_node node = chiral_node_default();
    node.name = "eye";
    node.camera = &lens;
    const chiral_id rider = add_placed(b, node, random_factors(b, seen(b, 0, 0, -6), 0.05));
    animate_factors(b, rider, 0.02);
    for (chiral_light_type type = 0; type <= CHIRAL_LIGHT_SPOT; type++) {
        chiral_light light = chiral_light_default();
        light.type = type;
        light.intensity = type == CHIRAL_LIGHT_DIRECTIONAL ? 1 : 12;
        light.range = type == CHIRAL_LIGHT_DIRECTIONAL ? 0 : 7;
        light.outer_degrees = type == CHIRAL_LIGHT_SPOT ? 25 : 45;
        node = chiral_node_default();
        node.parent = rider;
        node.light = &light;
        add_placed(b, node, random_factors(b, seen(b, (int)type - 1, 1, 2), 0.2));
    }
}

chiral_scene *puppet_create(chiral_basis basis, uint64_t seed)
{
    builder b = {new_scene(basis), seed, chiral_basis_change(basis_viewer(), basis), nullptr, 0};
    b.channels = allocate(&b, MOST_CHANNELS, sizeof *b.channels);
    const chiral_id bumpy = add_bumpy_material(&b);
    add_skinned_sheet(&b, bumpy);
    add_props(&b, bumpy);
    add_camera_and_lights(&b);
    assert_true(ARRAY_PUSH(b.scene->animations,
                           (scene_animation){"dance", 0, 1, b.channels, b.channel_count}));
    return b.scene;
}

#include "render/stage.h"

#include <stdlib.h>
#include <string.h>

const uint32_t SAMPLE_COUNTS[3] = {1, 4, 8};

chiral_basis basis_number(int number)
{
    static const int orders[6][3] = {{1, 2, 3}, {1, 3, 2}, {2, 1, 3},
                                     {2, 3, 1}, {3, 1, 2}, {3, 2, 1}};
    const int *axes = orders[number / 8 % 6];
    return (chiral_basis){(chiral_axis)(number & 1 ? -axes[0] : axes[0]),
                          (chiral_axis)(number & 2 ? -axes[1] : axes[1]),
                          (chiral_axis)(number & 4 ? -axes[2] : axes[2])};
}

double byte_from_linear(double linear)
{
    linear = fmin(fmax(linear, 0), 1);
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

double linear_from_byte(double byte)
{
    return byte <= 0.04045 * 255 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4);
}

vec3 random_vec3(uint64_t *seed, double reach)
{
    const double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return (vec3){x, y, random_between(seed, -reach, reach)};
}

/* Filled with rubbish, so that a pixel that is never written shows. */
static void *new_buffer(size_t size)
{
    void *buffer = malloc(size);
    if (!buffer)
        fail_msg("out of memory");
    return memset(buffer, 0x5a, size);
}

picture picture_create(uint32_t width, uint32_t height)
{
    const size_t size = 4 * (size_t)width * height;
    const chiral_target target = {.color = new_buffer(size),
                                  .depth = new_buffer(size),
                                  .normal = new_buffer(3 * size),
                                  .barycentric = new_buffer(3 * size),
                                  .triangle = new_buffer(size),
                                  .instance = new_buffer(size),
                                  .facing = new_buffer(size),
                                  .camera_normal = new_buffer(3 * size),
                                  .position = new_buffer(3 * size),
                                  .albedo = new_buffer(3 * size),
                                  .uv = new_buffer(2 * size),
                                  .material = new_buffer(size)};
    return (picture){width, height, target};
}

void picture_free(picture *image)
{
    free(image->target.color);
    free(image->target.depth);
    free(image->target.normal);
    free(image->target.barycentric);
    free(image->target.triangle);
    free(image->target.instance);
    free(image->target.facing);
    free(image->target.camera_normal);
    free(image->target.position);
    free(image->target.albedo);
    free(image->target.uv);
    free(image->target.material);
}

bool same_passes(const picture *a, const picture *b)
{
    const size_t size = 4 * (size_t)a->width * a->height;
    return !memcmp(a->target.depth, b->target.depth, size) &&
           !memcmp(a->target.normal, b->target.normal, 3 * size) &&
           !memcmp(a->target.barycentric, b->target.barycentric, 3 * size) &&
           !memcmp(a->target.triangle, b->target.triangle, size) &&
           !memcmp(a->target.instance, b->target.instance, size) &&
           !memcmp(a->target.facing, b->target.facing, size) &&
           !memcmp(a->target.camera_normal, b->target.camera_normal, 3 * size) &&
           !memcmp(a->target.position, b->target.position, 3 * size) &&
           !memcmp(a->target.albedo, b->target.albedo, 3 * size) &&
           !memcmp(a->target.uv, b->target.uv, 2 * size) &&
           !memcmp(a->target.material, b->target.material, size);
}

bool same_colors(const picture *a, const picture *b)
{
    return !memcmp(a->target.color, b->target.color, 4 * (size_t)a->width * a->height);
}

void check_pixel(const picture *image, uint32_t x, uint32_t y, vec3 linear, double tolerance,
                 const char *file, int line)
{
    const uint8_t *pixel = pixel_at(image, x, y);
    const vec3 bytes = {byte_from_linear(linear.x), byte_from_linear(linear.y),
                        byte_from_linear(linear.z)};
    if (fabs(pixel[0] - bytes.x) <= tolerance && fabs(pixel[1] - bytes.y) <= tolerance &&
        fabs(pixel[2] - bytes.z) <= tolerance && pixel[3] == 255)
        return;
    print_error("pixel %u,%u is %d %d %d %d, not %.1f %.1f %.1f 255\n", x, y, pixel[0], pixel[1],
                pixel[2], pixel[3], bytes.x, bytes.y, bytes.z);
    _fail(file, line);
}

chiral_renderer *new_renderer(uint32_t threads, chiral_isa isa)
{
    chiral_renderer_options options = chiral_renderer_options_default();
    options.threads = threads;
    options.isa = isa;
    chiral_error error;
    chiral_renderer *renderer = chiral_renderer_create(&options, &error);
    if (!renderer)
        fail_msg("%s", error.message);
    return renderer;
}

picture take_with(chiral_renderer *renderer, const chiral_scene *scene, const chiral_camera *camera,
                  const chiral_settings *settings)
{
    const picture image = picture_create(settings->width, settings->height);
    chiral_error error;
    if (!chiral_render(renderer, scene, camera, settings, &image.target, &error))
        fail_msg("%s", error.message);
    return image;
}

picture take(const chiral_scene *scene, const chiral_camera *camera,
             const chiral_settings *settings)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    const picture image = take_with(renderer, scene, camera, settings);
    chiral_renderer_destroy(renderer);
    return image;
}

chiral_settings plain_settings(uint32_t width, uint32_t height)
{
    chiral_settings settings = chiral_settings_default();
    settings.width = width;
    settings.height = height;
    settings.samples = 1;
    settings.background = CHIRAL_BACKGROUND_COLOR;
    settings.background_color = settings.ambient = (chiral_color){0, 0, 0};
    settings.lighting = CHIRAL_LIGHTING_UNIFORM;
    settings.shadows = false;
    settings.tonemap = CHIRAL_TONEMAP_NONE;
    return settings;
}

chiral_material unlit(float red, float green, float blue)
{
    chiral_material material = chiral_material_default();
    material.shading = CHIRAL_SHADING_UNLIT;
    material.double_sided = true;
    material.color = (chiral_color){red, green, blue};
    return material;
}

chiral_material translucent(float red, float green, float blue, float alpha)
{
    chiral_material material = unlit(red, green, blue);
    material.alpha_mode = CHIRAL_ALPHA_BLEND;
    material.alpha = alpha;
    return material;
}

chiral_scene *new_scene(chiral_basis basis)
{
    chiral_scene *scene = chiral_scene_create(basis, NULL);
    assert_non_null(scene);
    return scene;
}

static chiral_id added(chiral_id id, const chiral_error *error)
{
    if (id == CHIRAL_NONE)
        fail_msg("%s", error->message);
    return id;
}

chiral_id add_material(chiral_scene *scene, chiral_material material)
{
    chiral_error error;
    return added(chiral_scene_add_material(scene, &material, &error), &error);
}

chiral_id add_image(chiral_scene *scene, uint32_t width, uint32_t height, uint8_t *pixels)
{
    chiral_error error;
    return added(chiral_scene_add_image(scene, &(chiral_image){width, height, pixels}, &error),
                 &error);
}

chiral_id add_mesh(chiral_scene *scene, const chiral_mesh *mesh)
{
    chiral_error error;
    return added(chiral_scene_add_mesh(scene, mesh, &error), &error);
}

chiral_id add_node(chiral_scene *scene, const chiral_node *node)
{
    chiral_error error;
    return added(chiral_scene_add_node(scene, node, &error), &error);
}

chiral_id show_mesh(chiral_scene *scene, chiral_mesh mesh, chiral_material material)
{
    chiral_node node = chiral_node_default();
    mesh.material = add_material(scene, material);
    node.mesh = add_mesh(scene, &mesh);
    return add_node(scene, &node);
}

chiral_id show_triangles(chiral_scene *scene, const float *positions, uint32_t count,
                         chiral_material material)
{
    chiral_mesh mesh = chiral_mesh_default();
    mesh.positions = positions;
    mesh.vertex_count = 3 * count;
    return show_mesh(scene, mesh, material);
}

void add_light(chiral_scene *scene, const chiral_light *light, vec3 position, vec3 target)
{
    const vec3 forward = chiral_axis_vector(chiral_scene_basis(scene).forward),
               wanted = vec3_normalize(vec3_sub(target, position)),
               axis = vec3_cross(forward, wanted);
    const chiral_quat shortest_turn = {axis.x, axis.y, axis.z, 1 + vec3_dot(forward, wanted)};
    chiral_node node = chiral_node_default();
    node.parent_from_local = chiral_transform_from_trs(position, shortest_turn, (vec3){1, 1, 1});
    node.light = light;
    add_node(scene, &node);
}

chiral_scene *new_canvas(void)
{
    return new_scene((chiral_basis){CHIRAL_PLUS_X, CHIRAL_MINUS_Y, CHIRAL_PLUS_Z});
}

chiral_camera canvas_camera(const chiral_settings *settings)
{
    chiral_camera camera = {{settings->width / 2.0, settings->height / 2.0, 0},
                            {0, 0, 1},
                            {0, -1, 0},
                            chiral_lens_default()};
    camera.lens.projection = CHIRAL_PARALLEL;
    camera.lens.height = settings->height;
    return camera;
}

picture take_canvas(const chiral_scene *canvas, const chiral_settings *settings)
{
    const chiral_camera camera = canvas_camera(settings);
    return take(canvas, &camera, settings);
}

chiral_id show_rectangle(chiral_scene *canvas, rectangle area, chiral_material material)
{
    const float positions[] = {area.left,  area.top,   area.depth,  area.right,
                               area.top,   area.depth, area.left,   area.bottom,
                               area.depth, area.right, area.bottom, area.depth};
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 4;
    mesh.positions = positions;
    mesh.uvs[0] = (const float[]){0, 0, 1, 0, 0, 1, 1, 1};
    mesh.index_count = 6;
    mesh.indices = (const uint32_t[]){0, 2, 3, 0, 3, 1};
    return show_mesh(canvas, mesh, material);
}

/* An arm from one rectangle and one circle, built with the matrix stack. It writes arm.png, which
 * is the picture of scenes/arm.json.
 *
 *     cc arm.c $(pkg-config --cflags --libs chiral) && ./a.out
 */
#include <chiral/chiral.h>

#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 200 };

typedef struct pen {
    chiral_stack *stack;
    chiral_id rectangle, circle;
} pen;

static chiral_id add_paint(chiral_scene *scene, uint32_t rgb)
{
    chiral_material paint = chiral_material_default();
    paint.shading = CHIRAL_SHADING_UNLIT;
    paint.color = chiral_color_from_srgb(rgb);
    return chiral_scene_add_material(scene, &paint, nullptr);
}

static pen make_pen(chiral_scene *scene)
{
    chiral_mesh rectangle = chiral_mesh_default();
    rectangle.vertex_count = 4;
    rectangle.positions = (const float[]){0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0};
    rectangle.index_count = 6;
    rectangle.indices = (const uint32_t[]){0, 1, 2, 0, 2, 3};
    rectangle.material = add_paint(scene, 0xf0b43c);

    chiral_shape circle = chiral_shape_default(CHIRAL_SHAPE_CIRCLE);
    circle.radius = 1;
    circle.material = add_paint(scene, 0x23395b);
    return (pen){chiral_stack_begin(scene, CHIRAL_NONE),
                 chiral_scene_add_mesh(scene, &rectangle, nullptr),
                 chiral_scene_add_shape(scene, &circle, nullptr)};
}

/* Just in front, to hide the corners. */
static void draw_circle(pen with, double radius)
{
    chiral_stack_push(with.stack);
    chiral_stack_translate(with.stack, (chiral_vec3){0, 0, 0.01});
    chiral_stack_scale(with.stack, (chiral_vec3){radius, radius, 1});
    chiral_stack_draw(with.stack, with.circle, CHIRAL_NONE);
    chiral_stack_pop(with.stack);
}

/* Leaves the stack at the segment's far end. The scale stays within push and pop, or it would
 * stretch every later segment too. */
static void draw_segment(pen with, double degrees, double thickness, double length)
{
    chiral_stack_rotate(with.stack, (chiral_vec3){0, 0, 1}, degrees);
    chiral_stack_push(with.stack);
    chiral_stack_scale(with.stack, (chiral_vec3){length / 2, thickness, 1});
    chiral_stack_translate(with.stack, (chiral_vec3){0, -0.5, 0});
    chiral_stack_draw(with.stack, with.rectangle, CHIRAL_NONE);
    chiral_stack_pop(with.stack);
    chiral_stack_translate(with.stack, (chiral_vec3){length, 0, 0});
    draw_circle(with, thickness / 2);
}

static bool draw_arm(chiral_scene *scene, chiral_error *error)
{
    const pen with = make_pen(scene);
    draw_circle(with, 1);
    draw_segment(with, -10, 1, 3);
    draw_segment(with, 65, 0.8, 3);
    draw_segment(with, -30, 0.3, 0.7);
    draw_segment(with, -45, 0.2, 0.7);
    const chiral_transform tip = chiral_stack_world_from_local(with.stack);
    printf("the fingertip is at %.4f, %.4f\n", tip.m[0][3], tip.m[1][3]);
    return chiral_stack_end(with.stack, error);
}

static bool save_picture(const chiral_scene *scene, chiral_error *error)
{
    static uint8_t pixels[4 * WIDTH * HEIGHT];
    chiral_camera camera = {{3.2, 1.6, 10}, {0, 0, -1}, {0, 1, 0}, chiral_lens_default()};
    camera.lens.projection = CHIRAL_PARALLEL;
    camera.lens.height = 6;
    chiral_settings settings = chiral_settings_default();
    settings.width = WIDTH;
    settings.height = HEIGHT;
    settings.background_color = chiral_color_from_srgb(0xf3ead8);

    chiral_renderer *renderer = chiral_renderer_create(nullptr, error);
    const bool drawn = renderer && chiral_render(renderer, scene, &camera, &settings,
                                                 &(chiral_target){.color = pixels}, error);
    chiral_renderer_destroy(renderer);
    return drawn &&
           chiral_image_save_png(&(chiral_image){WIDTH, HEIGHT, pixels}, "arm.png", 0, error);
}

int main(void)
{
    chiral_error error;
    chiral_scene *scene = chiral_scene_create(chiral_basis_default(), &error);
    const bool done = scene && draw_arm(scene, &error) && save_picture(scene, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    chiral_scene_destroy(scene);
    return done ? 0 : 1;
}

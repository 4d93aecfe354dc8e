/* The shadow of a square over a floor, against where geometry puts it. */
#include "render/oracle.h"

/* In units of the trial's scale. The square is one unit up and spans -0.5 to 0.5. The camera
 * looks down from just below it. */
static const vec3 LAMP = {0.9, -0.6, 3};

typedef struct trial {
    chiral_light_type type;
    double scale, offset;
    int basis;
    bool is_cut_away; /* By its alpha. */
    bool has_bulb;    /* The light is inside a glowing ball, and the square glows too. */
} trial;

static chiral_scene *build_scene(const trial *plan, vec3 origin)
{
    const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    const double s = plan->scale;
    chiral_scene *scene = new_scene(basis_number(plan->basis));
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 6;
    mesh.positions = square;
    mesh.uvs[0] = (const float[12]){0};
    chiral_material material = chiral_material_default();
    material.roughness = 1;
    for (int is_floor = 1; is_floor >= 0; is_floor--) {
        const double half = is_floor ? 3 * s : s / 2;
        const chiral_transform placed = {{{half, 0, 0, origin.x},
                                          {0, half, 0, origin.y},
                                          {0, 0, half, origin.z + (is_floor ? 0 : s)}}};
        assert_true(
            chiral_scene_set_transform(scene, show_mesh(scene, mesh, material), &placed, NULL));
        material.emissive.r = plan->has_bulb;
        if (plan->is_cut_away) {
            material.alpha_mode = CHIRAL_ALPHA_MASK;
            material.maps[CHIRAL_MAP_ALPHA].image =
                add_image(scene, 1, 1, (uint8_t[]){255, 255, 255, 20});
        }
    }
    if (plan->has_bulb) {
        chiral_shape ball = chiral_shape_default(CHIRAL_SHAPE_SPHERE);
        ball.material = add_material(scene, material);
        chiral_node node = chiral_node_default();
        node.mesh = chiral_scene_add_shape(scene, &ball, NULL);
        const chiral_transform at_lamp = {
            {{1, 0, 0, LAMP.x}, {0, 1, 0, LAMP.y}, {0, 0, 1, LAMP.z}}};
        assert_true(chiral_scene_set_transform(scene, add_node(scene, &node), &at_lamp, NULL));
    }
    const double intensity = plan->type == CHIRAL_LIGHT_DIRECTIONAL ? 2 : 20 * s * s;
    const chiral_light light = {plan->type, {1, 1, 1}, intensity, 0, 50, 60};
    add_light(scene, &light, vec3_add(origin, vec3_scale(LAMP, s)), origin);
    return scene;
}

/* How far from the square's middle the way from a point of the floor to the light crosses it. */
static double crossing(const trial *plan, vec3 point)
{
    const vec3 way = plan->type == CHIRAL_LIGHT_DIRECTIONAL ? LAMP : vec3_sub(LAMP, point);
    return fmax(fabs(point.x + way.x / way.z), fabs(point.y + way.y / way.z));
}

static void run_trial(trial plan)
{
    const vec3 origin = vec3_scale((vec3){1, -2, 3}, plan.offset * plan.scale);
    chiral_scene *scene = build_scene(&plan, origin);
    chiral_camera camera = {vec3_add(origin, (vec3){0, 0, 0.9 * plan.scale}),
                            {0, 0, -1},
                            {0, 1, 0},
                            chiral_lens_default()};
    camera.lens.fov_degrees = 130;
    chiral_settings settings = plain_settings(96, 96);
    picture unshadowed = take(scene, &camera, &settings);
    settings.shadows = true;
    picture image = take(scene, &camera, &settings);

    size_t dark = 0;
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            const ray sight =
                ray_through(basis_number(plan.basis), &camera, &image, x + 0.5, y + 0.5);
            const double reach = crossing(&plan, (vec3){0.9 * sight.step.x, 0.9 * sight.step.y, 0});
            const int lit = pixel_at(&unshadowed, x, y)[0];
            assert_true(lit > 50);
            if (reach > 0.62 || plan.is_cut_away)
                assert_near(pixel_at(&image, x, y)[0], lit, 1);
            else if (reach < 0.38)
                assert_pixel(&image, x, y, 1, 0, 0, 0);
            dark += reach < 0.38;
        }
    }
    assert_true(dark > 200);
    picture_free(&image);
    picture_free(&unshadowed);
    chiral_scene_destroy(scene);
}

static void shadows_fall_in_place_without_acne_at_any_scale(void **state)
{
    (void)state;
    for (int type = CHIRAL_LIGHT_DIRECTIONAL; type <= CHIRAL_LIGHT_SPOT; type++) {
        run_trial((trial){(chiral_light_type)type, 1, 0, 4, false, false});
        run_trial((trial){(chiral_light_type)type, 1e-4, 1e6, 8, false, false});
        run_trial((trial){(chiral_light_type)type, 1e4, 0, 21, false, false});
    }
}

static void what_a_mask_cuts_away_casts_no_shadow(void **state)
{
    (void)state;
    for (int type = CHIRAL_LIGHT_DIRECTIONAL; type <= CHIRAL_LIGHT_SPOT; type++)
        run_trial((trial){(chiral_light_type)type, 1, 0, 4, true, false});
}

static void a_glowing_bulb_does_not_block_its_own_light(void **state)
{
    (void)state;
    for (int type = CHIRAL_LIGHT_POINT; type <= CHIRAL_LIGHT_SPOT; type++)
        run_trial((trial){(chiral_light_type)type, 1, 0, 4, false, true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_fall_in_place_without_acne_at_any_scale),
        cmocka_unit_test(what_a_mask_cuts_away_casts_no_shadow),
        cmocka_unit_test(a_glowing_bulb_does_not_block_its_own_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

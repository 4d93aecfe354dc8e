/* Shadows, against where geometry puts them: mostly that of a square over a floor. */
#include "render/oracle.h"
#include "render/shot.h"

#include <stdio.h>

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
    chiral_scene *scene = new_scene(nth_basis(plan->basis));
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 6;
    mesh.positions = square;
    mesh.uvs[0] = (const float[12]){};
    chiral_material material = chiral_material_default();
    material.roughness = 1;
    for (int is_floor = 1; is_floor >= 0; is_floor--) {
        const double half = is_floor ? 3 * s : s / 2;
        const chiral_transform placed = {{{half, 0, 0, origin.x},
                                          {0, half, 0, origin.y},
                                          {0, 0, half, origin.z + (is_floor ? 0 : s)}}};
        assert_true(
            chiral_scene_set_transform(scene, show_mesh(scene, mesh, material), &placed, nullptr));
        material.emissive.r = plan->has_bulb;
        if (plan->is_cut_away) {
            material.alpha_mode = CHIRAL_ALPHA_MASK;
            material.maps[CHIRAL_MAP_ALPHA].image =
                add_image(scene, 1, 1, (uint8_t[]){255, 255, 255, 20});
        }
    }
    if (plan->has_bulb) {
        const chiral_id bulb =
            show_shape(scene, chiral_shape_default(CHIRAL_SHAPE_SPHERE), material);
        const chiral_transform at_lamp = {
            {{1, 0, 0, LAMP.x}, {0, 1, 0, LAMP.y}, {0, 0, 1, LAMP.z}}};
        assert_true(chiral_scene_set_transform(scene, bulb, &at_lamp, nullptr));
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
            const ray sight = ray_through(nth_basis(plan.basis), &camera, &image, x + 0.5, y + 0.5);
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

static void shadows_fall_in_place_without_acne_at_any_scale(void **)
{
    for (chiral_light_type type = CHIRAL_LIGHT_DIRECTIONAL; type <= CHIRAL_LIGHT_SPOT; type++) {
        run_trial((trial){type, .scale = 1, .basis = 4});
        run_trial((trial){type, .scale = 1e-4, .offset = 1e6, .basis = 8});
        run_trial((trial){type, .scale = 1e4, .basis = 21});
    }
}

static void what_a_mask_cuts_away_casts_no_shadow(void **)
{
    for (chiral_light_type type = CHIRAL_LIGHT_DIRECTIONAL; type <= CHIRAL_LIGHT_SPOT; type++)
        run_trial((trial){type, .scale = 1, .basis = 4, .is_cut_away = true});
}

static void a_glowing_bulb_does_not_block_its_own_light(void **)
{
    for (chiral_light_type type = CHIRAL_LIGHT_POINT; type <= CHIRAL_LIGHT_SPOT; type++)
        run_trial((trial){type, .scale = 1, .basis = 4, .has_bulb = true});
}

/* The filter can reach round the one point where three faces meet, so a few pixels may glint. */
static void the_sun_does_not_enter_a_closed_room(void **)
{
    uint64_t seed = 5;
    for (int round = 0; round < 8; round++) {
        const uint32_t theta = 5 + random_bits(&seed) % 80, phi = random_bits(&seed) % 360;
        char text[512];
        snprintf(
            text, sizeof text,
            "{\"settings\": {\"size\": [200, 140], \"env\": \"none\"}, \"nodes\": ["
            "{\"shape\": \"box\", \"scale\": [6, 3, 14], \"material\": {\"double_sided\": true}},"
            "{\"camera\": {\"fov\": 50}, \"translation\": [0, 0, 3]},"
            "{\"light\": {\"type\": \"directional\", \"intensity\": 3}, \"orbit\": [%u, %u, 5]}]}",
            theta, phi);
        picture image = take_text(text);
        int lit = 0;
        for (uint32_t i = 0; i < image.width * image.height; i++) {
            assert_int_equal(image.target.instance[i], 1);
            lit += linear_from_byte(image.target.color[4 * i]) > 0.03;
        }
        assert_in_range(lit, 0, 6);
        picture_free(&image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_fall_in_place_without_acne_at_any_scale),
        cmocka_unit_test(what_a_mask_cuts_away_casts_no_shadow),
        cmocka_unit_test(a_glowing_bulb_does_not_block_its_own_light),
        cmocka_unit_test(the_sun_does_not_enter_a_closed_room),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

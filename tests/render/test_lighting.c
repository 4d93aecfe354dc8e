/* A lit plane against the formulas of glTF 2.0 (appendix B), KHR_lights_punctual and Khronos PBR
 * Neutral. */
#include "render/oracle.h"

static const vec3 LAMP = {-0.8, 0.6, 1.5}, LAMP_TARGET = {0.2, -0.1, 0};
static const float PLANE[] = {-30, -20, 0, 30, -20, 0, 0, 40, 0};

static double brdf(const chiral_material *material, double base, vec3 normal, vec3 to_light,
                   vec3 to_eye)
{
    const vec3 half = vec3_normalize(vec3_add(to_light, to_eye));
    const double n_l = vec3_dot(normal, to_light), n_v = vec3_dot(normal, to_eye),
                 n_h = vec3_dot(normal, half), a2 = pow(material->roughness, 4);
    const double distribution = a2 / (M_PI * pow(n_h * n_h * (a2 - 1) + 1, 2));
    const double visibility =
        0.5 / (n_l * sqrt(n_v * n_v * (1 - a2) + a2) + n_v * sqrt(n_l * n_l * (1 - a2) + a2));
    const double specular = distribution * visibility, grazing = pow(1 - vec3_dot(to_eye, half), 5);
    const double fresnel = 0.04 + 0.96 * grazing;
    const double dielectric = (1 - fresnel) * base / M_PI + fresnel * specular;
    const double metal = (base + (1 - base) * grazing) * specular;
    return dielectric + material->metallic * (metal - dielectric);
}

/* What reaches `point` on a surface that faces the light. */
static double illuminance(const chiral_light *light, vec3 point, vec3 *to_light)
{
    const vec3 axis = vec3_normalize(vec3_sub(LAMP, LAMP_TARGET)), offset = vec3_sub(LAMP, point);
    *to_light = light->type == CHIRAL_LIGHT_DIRECTIONAL ? axis : vec3_normalize(offset);
    if (light->type == CHIRAL_LIGHT_DIRECTIONAL)
        return light->intensity;
    const double distance = vec3_length(offset);
    const double window = light->range > 0 ? fmax(1 - pow(distance / light->range, 4), 0) : 1;
    const double inner = cos(light->inner_degrees * M_PI / 180),
                 outer = cos(light->outer_degrees * M_PI / 180);
    const double cone =
        light->type == CHIRAL_LIGHT_SPOT
            ? fmin(fmax((vec3_dot(axis, *to_light) - outer) / (inner - outer), 0), 1)
            : 1;
    return light->intensity * window * cone * cone / (distance * distance);
}

static vec3 radiance(const chiral_material *material, const chiral_light *light, vec3 normal,
                     ray sight)
{
    const vec3 point =
        vec3_add(sight.origin, vec3_scale(sight.step, -sight.origin.z / sight.step.z));
    const vec3 to_eye = vec3_normalize(vec3_scale(sight.step, -1));
    vec3 to_light;
    const double facing = illuminance(light, point, &to_light);
    const double received = facing * fmax(vec3_dot(normal, to_light), 0);
    return (vec3){
        received * light->color.r * brdf(material, material->color.r, normal, to_light, to_eye),
        received * light->color.g * brdf(material, material->color.g, normal, to_light, to_eye),
        received * light->color.b * brdf(material, material->color.b, normal, to_light, to_eye)};
}

/* The scene holds the plane z = 0, which should look like `material` with that normal. */
static void check_plane(chiral_scene *scene, const chiral_material *material, vec3 normal,
                        const chiral_light *light, chiral_projection projection, double tolerance)
{
    add_light(scene, light, LAMP, LAMP_TARGET);
    chiral_camera camera = {{1.5, -1.5, 3}, {-1.5, 1.5, -3}, {0, 0, 1}, chiral_lens_default()};
    camera.lens.projection = projection;
    camera.lens.fov_degrees = 45;
    camera.lens.height = 3;
    const chiral_settings settings = plain_settings(40, 30);
    picture image = take(scene, &camera, &settings);
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            const ray sight =
                ray_through(chiral_scene_basis(scene), &camera, &image, x + 0.5, y + 0.5);
            const vec3 color = radiance(material, light, normal, sight);
            assert_pixel(&image, x, y, tolerance, color.x, color.y, color.z);
        }
    }
    picture_free(&image);
    chiral_scene_destroy(scene);
}

static void each_light_gives_gltfs_values(void **)
{
    const chiral_light lights[] = {
        {CHIRAL_LIGHT_DIRECTIONAL, {1, 0.9F, 0.7F}, 2, 0, 0, 45},
        {CHIRAL_LIGHT_POINT, {1, 1, 1}, 4, 0, 0, 45},
        {CHIRAL_LIGHT_POINT, {0.5F, 1, 1}, 6, 2.6, 0, 45},
        {CHIRAL_LIGHT_SPOT, {1, 1, 0.5F}, 6, 0, 15, 35},
    };
    const float metallic_roughness[][2] = {{0, 1}, {0, 0.3F}, {1, 0.6F}, {1, 0.25F}, {0.5F, 0.5F}};
    chiral_material material = chiral_material_default();
    material.color = (chiral_color){0.8F, 0.4F, 0.1F};
    material.double_sided = true;
    for (size_t i = 0; i < 2 * COUNT_OF(lights) * COUNT_OF(metallic_roughness); i++) {
        const float *surface = metallic_roughness[i / 2 / COUNT_OF(lights)];
        material.metallic = surface[0];
        material.roughness = surface[1];
        chiral_scene *scene = new_scene(nth_basis((int)i));
        /* A double-sided back is lit as a front. */
        const float reversed[] = {0, 40, 0, 30, -20, 0, -30, -20, 0};
        show_triangles(scene, i % 3 == 0 ? reversed : PLANE, 1, material);
        check_plane(scene, &material, (vec3){0, 0, 1}, &lights[i / 2 % COUNT_OF(lights)],
                    (chiral_projection)(i % 2), 1);
    }
}

/* Maps of one texel must act as the factors and the normal that they stand for. A mirror in x
 * flips the tangent, and must leave the bitangent as it is. */
static void maps_multiply_factors_and_bend_the_normal(void **)
{
    chiral_material expected = chiral_material_default();
    expected.color =
        (chiral_color){(float)linear_from_byte(200), (float)linear_from_byte(100) / 2, 0};
    expected.roughness = 0.8F * 230 / 255;
    expected.metallic = 0.5F * 102 / 255;
    const chiral_light sun = {CHIRAL_LIGHT_DIRECTIONAL, {1, 1, 1}, 2.5, 0, 0, 45};
    for (int trial = 0; trial < 4; trial++) {
        const double mirror = trial % 2 ? -1 : 1;
        chiral_scene *scene = new_scene(nth_basis(trial / 2));
        chiral_material material = chiral_material_default();
        material.color.g = material.metallic = material.normal_scale = 0.5F;
        material.roughness = 0.8F;
        material.maps[CHIRAL_MAP_COLOR].image =
            add_image(scene, 1, 1, (uint8_t[]){200, 100, 0, 255});
        material.maps[CHIRAL_MAP_ROUGHNESS].image = material.maps[CHIRAL_MAP_METALLIC].image =
            add_image(scene, 1, 1, (uint8_t[]){0, 230, 102, 255});
        material.maps[CHIRAL_MAP_NORMAL].image =
            add_image(scene, 1, 1, (uint8_t[]){190, 80, 228, 255});
        chiral_mesh mesh = chiral_mesh_default();
        mesh.vertex_count = 3;
        mesh.positions = PLANE;
        mesh.normals = (const float[]){0, 0, 1, 0, 0, 1, 0, 0, 1};
        mesh.tangents = (const float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1};
        mesh.uvs[0] = (const float[]){0, 1, 1, 1, 0.5F, 0};
        const chiral_transform flip = {{{mirror, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        assert_true(
            chiral_scene_set_transform(scene, show_mesh(scene, mesh, material), &flip, nullptr));
        const vec3 normal = {mirror * (190 / 127.5 - 1) / 2, (80 / 127.5 - 1) / 2, 228 / 127.5 - 1};
        check_plane(scene, &expected, vec3_normalize(normal), &sun, CHIRAL_PERSPECTIVE, 1.5);
    }
}

static vec3 pbr_neutral(vec3 color)
{
    const double least = fmin(color.x, fmin(color.y, color.z)), knee = 0.76;
    const double offset = least < 0.08 ? least - least * least / 0.16 : 0.04;
    color = vec3_sub(color, (vec3){offset, offset, offset});
    const double peak = fmax(color.x, fmax(color.y, color.z));
    if (peak < knee)
        return color;
    const double new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const double kept = 1 / (0.15 * (peak - new_peak) + 1), white = new_peak * (1 - kept);
    return vec3_add(vec3_scale(color, kept * new_peak / peak), (vec3){white, white, white});
}

static void emission_is_exposed_and_then_tone_mapped(void **)
{
    enum { COUNT = 64 };
    vec3 emitted[COUNT];
    uint64_t seed = 1;
    chiral_scene *canvas = new_canvas();
    for (int i = 0; i < COUNT; i++) {
        emitted[i] = vec3_scale(random_in_cube(&seed, 0, 2), exp2(i / 5.0 - 8));
        chiral_material material = chiral_material_default();
        material.emissive =
            (chiral_color){(float)emitted[i].x, (float)emitted[i].y, (float)emitted[i].z};
        show_rectangle(canvas, (rectangle){(float)i, 0, (float)i + 1, 1, 1}, material);
    }
    chiral_settings settings = plain_settings(COUNT, 1);
    settings.exposure_stops = -0.5;
    for (int curved = 0; curved < 2; curved++) {
        settings.tonemap = curved ? CHIRAL_TONEMAP_NEUTRAL : CHIRAL_TONEMAP_NONE;
        picture image = take_canvas(canvas, &settings);
        for (uint32_t x = 0; x < COUNT; x++) {
            const vec3 exposed = vec3_scale(emitted[x], M_SQRT1_2);
            const vec3 color = curved ? pbr_neutral(exposed) : exposed;
            assert_pixel(&image, x, 0, 0.7, color.x, color.y, color.z);
        }
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

/* Under even light, a surface that absorbs nothing has the colour of its surroundings. */
static void white_surfaces_vanish_in_uniform_light(void **)
{
    chiral_scene *canvas = new_canvas();
    chiral_material material = chiral_material_default();
    show_rectangle(canvas, (rectangle){0, 0, 1, 1, 1}, material);
    material.metallic = 1;
    material.roughness = 0;
    show_rectangle(canvas, (rectangle){1, 0, 2, 1, 1}, material);
    material.maps[CHIRAL_MAP_OCCLUSION].image = add_image(canvas, 1, 1, (uint8_t[]){51, 0, 0, 255});
    material.occlusion_strength = 0.5F;
    show_rectangle(canvas, (rectangle){2, 0, 3, 1, 1}, material);
    chiral_settings settings = plain_settings(3, 1);
    settings.ambient = (chiral_color){0.5F, 0.25F, 0.1F};
    picture image = take_canvas(canvas, &settings);
    assert_pixel(&image, 0, 0, 2, 0.5, 0.25, 0.1);
    assert_pixel(&image, 1, 0, 2, 0.5, 0.25, 0.1);
    assert_pixel(&image, 2, 0, 2, 0.6 * 0.5, 0.6 * 0.25, 0.6 * 0.1);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_light_gives_gltfs_values),
        cmocka_unit_test(maps_multiply_factors_and_bend_the_normal),
        cmocka_unit_test(emission_is_exposed_and_then_tone_mapped),
        cmocka_unit_test(white_surfaces_vanish_in_uniform_light),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

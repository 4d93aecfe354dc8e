/* The default of every descriptor. */
#include "scene/scene.h"

static const chiral_color WHITE = {1, 1, 1};

chiral_material chiral_material_default(void)
{
    chiral_material material = {
        .color = WHITE,
        .alpha = 1,
        .alpha_cutoff = 0.5F,
        .roughness = 0.5F,
        .glossiness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .ior = 1.5F,
        .specular = 1,
        .specular_color = WHITE,
        .clearcoat_normal_scale = 1,
        .attenuation_color = WHITE,
        .iridescence_ior = 1.3F,
        .iridescence_min_nm = 100,
        .iridescence_max_nm = 400,
    };
    for (int kind = 0; kind < CHIRAL_MAP_COUNT; kind++)
        material.maps[kind] =
            (chiral_map){.image = CHIRAL_NONE, .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}

chiral_material material_fallback(bool has_vertex_colors)
{
    const chiral_color clay = {0.46F, 0.47F, 0.49F};
    chiral_material material = chiral_material_default();
    material.double_sided = true;
    material.color = has_vertex_colors ? WHITE : clay;
    material.roughness = has_vertex_colors ? 0.7F : 0.4F;
    return material;
}

chiral_light chiral_light_default(void)
{
    return (chiral_light){.color = WHITE, .intensity = 1, .outer_degrees = 45};
}

chiral_lens chiral_lens_default(void)
{
    return (chiral_lens){
        .fov_degrees = 30, .height = 2, .near_plane = NAN, .far_plane = NAN, .pixel_aspect = 1};
}

chiral_mesh chiral_mesh_default(void)
{
    return (chiral_mesh){.topology = CHIRAL_TRIANGLES, .material = CHIRAL_NONE};
}

chiral_node chiral_node_default(void)
{
    return (chiral_node){.parent = CHIRAL_NONE,
                         .parent_from_local = chiral_transform_identity(),
                         .mesh = CHIRAL_NONE,
                         .material = CHIRAL_NONE};
}

chiral_moment chiral_moment_default(void)
{
    return (chiral_moment){.animation = CHIRAL_NONE};
}

chiral_settings chiral_settings_default(void)
{
    return (chiral_settings){
        .width = 1024,
        .height = 1024,
        .samples = 4,
        .moment = chiral_moment_default(),
        .background_color = chiral_color_from_srgb(0x353940),
        .shadows = true,
    };
}

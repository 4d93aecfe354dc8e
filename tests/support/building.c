#include "support/building.h"

#include "math/vector.h"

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
    chiral_scene *scene = chiral_scene_create(basis, nullptr);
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

chiral_id add_shape(chiral_scene *scene, const chiral_shape *shape)
{
    chiral_error error;
    return added(chiral_scene_add_shape(scene, shape, &error), &error);
}

chiral_id add_node(chiral_scene *scene, const chiral_node *node)
{
    chiral_error error;
    return added(chiral_scene_add_node(scene, node, &error), &error);
}

chiral_id show_shape(chiral_scene *scene, chiral_shape shape, chiral_material material)
{
    chiral_node node = chiral_node_default();
    shape.material = add_material(scene, material);
    node.mesh = add_shape(scene, &shape);
    return add_node(scene, &node);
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

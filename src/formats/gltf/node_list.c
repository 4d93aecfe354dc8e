/* Listing the file's nodes. There may be millions, so what most of them have is taken out of the
 * JSON as it is parsed. */
#include "formats/gltf/gltf.h"

typedef struct node_lister {
    gltf_file *file;
    ARRAY(gltf_node) nodes;
} node_lister;

/* Some exporters write the identity on every node, animated ones too, so it counts as no matrix. */
static bool read_matrix(json_cursor at, bool *has_matrix, chiral_transform *transform)
{
    static const double identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    double m[16];
    if (!at.value)
        return true;
    if (!json_get_doubles(at, JSON_ANY, 16, m))
        return false;
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-4)
        return json_fail(at, "its last row is not 0 0 0 1; glTF lists a matrix column by column");
    for (size_t i = 0; i < COUNT_OF(m); i++)
        *has_matrix |= m[i] != identity[i];
    *transform = transform_from_columns((vec3){m[0], m[1], m[2]}, (vec3){m[4], m[5], m[6]},
                                        (vec3){m[8], m[9], m[10]}, (vec3){m[12], m[13], m[14]});
    return true;
}

static bool read_trs(json_cursor node, chiral_trs *trs)
{
    double q[4] = {0, 0, 0, 1};
    *trs = GLTF_AT_REST;
    const bool valid = json_get_vec3(json_member(node, "translation"), &trs->translation) &&
                       json_get_doubles(json_member(node, "rotation"), JSON_ANY, 4, q) &&
                       json_get_vec3(json_member(node, "scale"), &trs->scale);
    trs->rotation = (chiral_quat){q[0], q[1], q[2], q[3]};
    return valid;
}

static bool read_transform(gltf_file *file, json_cursor object, gltf_node *node)
{
    bool has_matrix = false;
    chiral_transform matrix;
    if (!read_matrix(json_member(object, "matrix"), &has_matrix, &matrix))
        return false;
    if (has_matrix) {
        node->matrix = file->matrices.count;
        return ARRAY_PUSH(file->matrices, matrix) || reader_fail_memory(file->source);
    }
    chiral_trs *factors = gltf_allocate(file, object, 1, sizeof *factors);
    node->trs = factors;
    return factors && read_trs(object, factors);
}

bool gltf_take_node(gltf_file *file, json_cursor object, gltf_node *node)
{
    static const char *const taken[] = {"mesh",  "matrix", "translation", "rotation",
                                        "scale", "name",   "extras"};
    json_cursor mesh;
    if (!json_get_object(object) || !json_get_name(json_member(object, "name"), &node->name) ||
        !gltf_follow(file, json_member(object, "mesh"), GLTF_MESH, &node->stated_mesh, &mesh) ||
        !read_transform(file, object, node))
        return false;
    gltf_note_extras(file, object);
    for (size_t i = 0; i < COUNT_OF(taken) && json_object_size(object.value) > 0; i++)
        json_object_del(object.value, taken[i]);
    node->is_taken = true;
    return true;
}

/* A fault counts only if the node is used, so it is left to be found again then. */
static bool list_node(void *context, json_cursor object)
{
    node_lister *lister = context;
    gltf_node node = {.parent = CHIRAL_NONE, .id = CHIRAL_NONE};
    return (gltf_take_node(lister->file, object, &node) ||
            lister->file->source->error->status != CHIRAL_ERROR_MEMORY) &&
           ARRAY_PUSH(lister->nodes, node);
}

bool gltf_list_nodes(gltf_file *file)
{
    node_lister lister = {.file = file};
    const json_cursor objects = file->lists[GLTF_NODE].array;
    bool done = json_sift(objects, list_node, &lister);
    /* Like the items of the other lists, even an unused node must be an object. */
    for (size_t i = 0; done && i < lister.nodes.count; i++)
        done = lister.nodes.items[i].is_taken || json_get_object(json_item(objects, i));
    file->nodes = lister.nodes.items;
    file->lists[GLTF_NODE].count = lister.nodes.count;
    return done;
}

/* The tangent space of Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), which normal
 * maps are baked in. Corners share a tangent when they have the same position, normal and UV, and
 * are joined by edges between triangles whose UVs wind the same way. That tangent is the mean of
 * the triangles' own, laid flat against the normal and weighted by the corners' angles.
 *
 * All work is by corner, so a small part of a large shared vertex array costs little. */
#include "scene/tangents.h"

#include "base/error.h"
#include "base/scramble.h"
#include "base/union_find.h"

#include <stdlib.h>
#include <string.h>

static constexpr uint32_t NO_CORNER = UINT32_MAX;

enum { NEARBY_SLOTS = 6, BLOCK = 1 << 12 };

typedef struct triangle_frame {
    float normal[3];
    float tangent[3]; /* The direction in which u grows. */
    float sign;       /* -1 where the picture is mirrored; 0 where it or the triangle is flat. */
} triangle_frame;

typedef struct tangent_builder {
    const mesh_part *part;
    const float *uvs;
    uint32_t corner_count;
    triangle_frame *frames;
    uint32_t *twin;   /* The corner that stands for all with this position, normal and UV. */
    uint32_t *group;  /* A union-find forest of the corners that share a tangent. */
    float (*sums)[3]; /* Each corner's share, and then the total at each group's root. */
    uint32_t *table;  /* Corners, hashed by the key of the step in hand. */
    int table_bits;
} tangent_builder;

typedef struct corner_key {
    uint64_t words[4];
} corner_key;

typedef corner_key key_function(const tangent_builder *builder, uint32_t corner);

static void clear_table(const tangent_builder *builder)
{
    memset(builder->table, 0xff, sizeof *builder->table << builder->table_bits);
}

static inline bool suits(const tangent_builder *builder, const uint32_t *slot, corner_key key,
                         key_function *key_of)
{
    return *slot == NO_CORNER || memcmp(key_of(builder, *slot).words, &key, sizeof key) == 0;
}

/* The slot that holds a corner with this key, or the empty one where it belongs. A key that starts
 * with a corner tries the slots beside that corner's first, which its neighbours keep in cache. */
static inline uint32_t *find_slot(const tangent_builder *builder, corner_key key,
                                  key_function *key_of)
{
    const size_t mask = ((size_t)1 << builder->table_bits) - 1;
    for (size_t i = 0; key.words[0] < builder->corner_count && i < NEARBY_SLOTS; i++)
        if (suits(builder, &builder->table[(key.words[0] + i) & mask], key, key_of))
            return &builder->table[(key.words[0] + i) & mask];

    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(key.words); i++)
        hash = (hash ^ hash >> 32 ^ key.words[i]) * GOLDEN_MULTIPLIER;
    /* An odd stride reaches every slot, and does not crawl through the nearby slots' runs. */
    for (size_t at = hash >> (64 - builder->table_bits);; at = (at + (hash >> 16 | 1)) & mask)
        if (suits(builder, &builder->table[at], key, key_of))
            return &builder->table[at];
}

/* The first corner given since the table was cleared that has the same key as this one. */
static inline uint32_t first_alike(const tangent_builder *builder, uint32_t corner,
                                   key_function *key_of)
{
    uint32_t *slot = find_slot(builder, key_of(builder, corner), key_of);
    if (*slot == NO_CORNER)
        *slot = corner;
    return *slot;
}

static uint32_t next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static const float *corner_uv(const tangent_builder *builder, uint32_t corner)
{
    return builder->uvs + 2 * (size_t)part_vertex(builder->part, corner);
}

static const float *corner_normal(const tangent_builder *builder, uint32_t corner)
{
    const float *normals = builder->part->geometry.normals;
    return normals ? normals + 3 * (size_t)part_vertex(builder->part, corner)
                   : builder->frames[corner / 3].normal;
}

static vec3 edge_between(const tangent_builder *builder, uint32_t from, uint32_t to)
{
    return vec3_sub(vec3_from_floats(part_position(builder->part, to)),
                    vec3_from_floats(part_position(builder->part, from)));
}

static triangle_frame frame_triangle(const tangent_builder *builder, uint32_t first)
{
    const vec3 ab = edge_between(builder, first, first + 1);
    const vec3 ac = edge_between(builder, first, first + 2);
    const float *a = corner_uv(builder, first), *b = corner_uv(builder, first + 1),
                *c = corner_uv(builder, first + 2);
    /* A normal map's green points up the picture, and v runs down it. */
    const double ab_right = (double)b[0] - a[0], ab_up = (double)a[1] - b[1];
    const double ac_right = (double)c[0] - a[0], ac_up = (double)a[1] - c[1];
    const double area = ab_right * ac_up - ab_up * ac_right;
    const vec3 normal = vec3_normalize(vec3_cross(ab, ac));
    const vec3 tangent = vec3_sub(vec3_scale(ab, ac_up), vec3_scale(ac, ab_up));

    triangle_frame frame = {.sign = vec3_dot(normal, normal) > 0 ? (float)((area > 0) - (area < 0))
                                                                 : 0};
    vec3_to_floats(normal, frame.normal);
    vec3_to_floats(vec3_scale(vec3_normalize(tangent), frame.sign), frame.tangent);
    return frame;
}

static void frame_triangles(void *context, size_t begin, size_t end)
{
    const tangent_builder *builder = context;
    for (size_t triangle = begin; triangle < end; triangle++)
        builder->frames[triangle] = frame_triangle(builder, 3 * (uint32_t)triangle);
}

static corner_key values_key(const tangent_builder *builder, uint32_t corner)
{
    const float *position = part_position(builder->part, corner);
    const float *normal = corner_normal(builder, corner), *uv = corner_uv(builder, corner);
    /* Adding zero turns -0 into 0. */
    const float values[8] = {position[0] + 0.0F, position[1] + 0.0F, position[2] + 0.0F,
                             normal[0] + 0.0F,   normal[1] + 0.0F,   normal[2] + 0.0F,
                             uv[0] + 0.0F,       uv[1] + 0.0F};
    corner_key key;
    memcpy(key.words, values, sizeof key);
    return key;
}

/* Triangles with frames go first, so that the others find a twin among them if there is one. Where
 * the vertices have normals, each is hashed only once: the groups' room remembers its twin. */
static void find_twins(const tangent_builder *builder)
{
    const uint32_t count = builder->corner_count;
    uint32_t *known = memset(builder->group, 0xff, count * sizeof *known);
    const uint32_t known_count = builder->part->geometry.normals ? count : 0;
    clear_table(builder);
    for (int framed = 1; framed >= 0; framed--) {
        for (uint32_t corner = 0; corner < count; corner++) {
            if ((builder->frames[corner / 3].sign != 0) != framed)
                continue;
            const uint32_t vertex = part_vertex(builder->part, corner);
            uint32_t unknown = NO_CORNER, *twin = vertex < known_count ? &known[vertex] : &unknown;
            if (*twin == NO_CORNER)
                *twin = first_alike(builder, corner, values_key);
            builder->twin[corner] = *twin;
        }
    }
}

static void join(const tangent_builder *builder, uint32_t a, uint32_t b)
{
    builder->group[union_find_root(builder->group, a)] = union_find_root(builder->group, b);
}

/* Of the edge that leaves the corner. */
static corner_key edge_key(const tangent_builder *builder, uint32_t corner)
{
    return (corner_key){{builder->twin[corner], builder->twin[next_corner(corner)],
                         builder->frames[corner / 3].sign > 0}};
}

static void group_corners(const tangent_builder *builder)
{
    for (uint32_t corner = 0; corner < builder->corner_count; corner++)
        builder->group[corner] = corner;
    clear_table(builder);
    for (uint32_t corner = 0; corner < builder->corner_count; corner++) {
        if (builder->frames[corner / 3].sign == 0) {
            join(builder, corner, builder->twin[corner]);
            continue;
        }
        const corner_key edge = edge_key(builder, corner);
        const corner_key reversed = {{edge.words[1], edge.words[0], edge.words[2]}};
        const uint32_t opposite = *find_slot(builder, reversed, edge_key);
        if (opposite == NO_CORNER) {
            *find_slot(builder, edge, edge_key) = corner;
        } else {
            join(builder, corner, next_corner(opposite));
            join(builder, next_corner(corner), opposite);
        }
    }
    for (uint32_t corner = 0; corner < builder->corner_count; corner++)
        builder->group[corner] = union_find_root(builder->group, corner);
}

static vec3 unit_normal(const tangent_builder *builder, uint32_t corner)
{
    return vec3_normalize(vec3_from_floats(corner_normal(builder, corner)));
}

static vec3 lay_flat(vec3 v, vec3 normal)
{
    return vec3_normalize(vec3_sub(v, vec3_scale(normal, vec3_dot(normal, v))));
}

static void weigh_corners(const tangent_builder *builder, size_t begin, size_t end)
{
    for (uint32_t corner = (uint32_t)begin; corner < end; corner++) {
        const vec3 normal = unit_normal(builder, corner);
        const uint32_t next = next_corner(corner), previous = next_corner(next);
        const double angle =
            acos_degrees(vec3_dot(lay_flat(edge_between(builder, corner, next), normal),
                                  lay_flat(edge_between(builder, corner, previous), normal)));
        const vec3 own = lay_flat(vec3_from_floats(builder->frames[corner / 3].tangent), normal);
        vec3_to_floats(vec3_scale(own, angle), builder->sums[corner]);
    }
}

/* Grouping is serial, so one thread does that while the others weigh. */
static void group_or_weigh(void *context, size_t task, uint32_t)
{
    const tangent_builder *builder = context;
    if (task == 0) {
        find_twins(builder);
        group_corners(builder);
        return;
    }
    const size_t end = task * BLOCK;
    weigh_corners(builder, end - BLOCK, end < builder->corner_count ? end : builder->corner_count);
}

static void sum_groups(const tangent_builder *builder)
{
    for (uint32_t corner = 0; corner < builder->corner_count; corner++)
        for (int i = 0; i < 3 && builder->group[corner] != corner; i++)
            builder->sums[builder->group[corner]][i] += builder->sums[corner][i];
}

static void write_tangent(const tangent_builder *builder, uint32_t corner, float tangent[4])
{
    const uint32_t root = builder->group[corner];
    vec3 direction = vec3_normalize(vec3_from_floats(builder->sums[root]));
    if (!(vec3_dot(direction, direction) > 0)) {
        /* The UVs give no direction here, so any that lies in the surface will do. */
        const vec3 normal = unit_normal(builder, corner);
        direction = lay_flat(fabs(normal.x) < 0.9 ? (vec3){1, 0, 0} : (vec3){0, 1, 0}, normal);
    }
    vec3_to_floats(direction, tangent);
    tangent[3] = builder->frames[root / 3].sign < 0 ? -1 : 1;
}

static corner_key vertex_key(const tangent_builder *builder, uint32_t corner)
{
    return (corner_key){{builder->group[corner], part_vertex(builder->part, corner)}};
}

/* The new vertices: one for each old vertex in each of its groups. */
typedef struct vertex_copier {
    const mesh_part *old;
    const uint32_t *corners; /* One that uses each new vertex. */
    uint32_t count;
    arena *memory;
    bool failed;
} vertex_copier;

static const void *copy_vertices(vertex_copier *copier, const void *old, size_t size)
{
    if (!old)
        return nullptr;
    char *copy = arena_allocate(copier->memory, copier->count, size);
    copier->failed |= !copy;
    for (size_t i = 0; copy && i < copier->count; i++)
        memcpy(copy + i * size,
               (const char *)old + part_vertex(copier->old, copier->corners[i]) * size, size);
    return copy;
}

static bool copy_attributes(vertex_copier *copier, uint32_t target_count, mesh_part *part)
{
    chiral_mesh *mesh = &part->geometry;
    mesh->vertex_count = copier->count;
    mesh->positions = copy_vertices(copier, mesh->positions, sizeof(float[3]));
    mesh->normals = copy_vertices(copier, mesh->normals, sizeof(float[3]));
    mesh->colors = copy_vertices(copier, mesh->colors, sizeof(float[4]));
    for (size_t set = 0; set < COUNT_OF(mesh->uvs); set++)
        mesh->uvs[set] = copy_vertices(copier, mesh->uvs[set], sizeof(float[2]));

    vertex_influences *skin = &part->influences;
    skin->joints = copy_vertices(copier, skin->joints, skin->per_vertex * sizeof *skin->joints);
    skin->weights = copy_vertices(copier, skin->weights, skin->per_vertex * sizeof *skin->weights);
    if (!part->targets)
        return !copier->failed;

    morph_target *targets = arena_allocate(copier->memory, target_count, sizeof *targets);
    for (uint32_t i = 0; targets && i < target_count; i++) {
        targets[i].positions = copy_vertices(copier, part->targets[i].positions, sizeof(float[3]));
        targets[i].normals = copy_vertices(copier, part->targets[i].normals, sizeof(float[3]));
        targets[i].tangents = nullptr;
    }
    part->targets = targets;
    return targets && !copier->failed;
}

static bool split_vertices(const tangent_builder *builder, uint32_t target_count, arena *memory,
                           mesh_part *split)
{
    uint32_t *indices = arena_allocate(memory, builder->corner_count, sizeof *indices);
    if (!indices)
        return false;
    uint32_t *corners = builder->twin, count = 0; /* The twins are no longer needed. */
    clear_table(builder);
    for (uint32_t corner = 0; corner < builder->corner_count; corner++) {
        const uint32_t first = first_alike(builder, corner, vertex_key);
        indices[corner] = first == corner ? count : indices[first];
        if (first == corner)
            corners[count++] = corner;
    }

    float *tangents = arena_allocate(memory, count, sizeof(float[4]));
    if (!tangents)
        return false;
    for (size_t vertex = 0; vertex < count; vertex++)
        write_tangent(builder, corners[vertex], tangents + 4 * vertex);
    split->geometry.tangents = tangents;
    split->geometry.indices = indices;
    split->geometry.index_count = builder->corner_count;
    vertex_copier copier = {builder->part, corners, count, memory, false};
    return copy_attributes(&copier, target_count, split);
}

int material_tangent_uv_set(const chiral_material *material)
{
    static const chiral_map_kind kinds[] = {CHIRAL_MAP_NORMAL, CHIRAL_MAP_CLEARCOAT_NORMAL,
                                            CHIRAL_MAP_ANISOTROPY};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (material->maps[kinds[i]].image != CHIRAL_NONE)
            return (int)material->maps[kinds[i]].uv_set;
    return material->anisotropy > 0 ? 0 : -1;
}

bool part_complete_tangents(mesh_part *part, uint32_t target_count, const chiral_material *material,
                            arena *memory, thread_pool *pool, chiral_error *error)
{
    const int uv_set = material_tangent_uv_set(material);
    const float *uvs = uv_set < 0 ? nullptr : part->geometry.uvs[uv_set];
    if (!uvs || part->geometry.tangents || part->geometry.topology != CHIRAL_TRIANGLES)
        return true;

    const uint32_t triangles = part_element_count(part), corners = 3 * triangles;
    int table_bits = 1;
    while ((size_t)1 << table_bits < (size_t)corners + corners / 2)
        table_bits++;
    tangent_builder builder = {.part = part,
                               .uvs = uvs,
                               .corner_count = corners,
                               .frames = memory_allocate(triangles, sizeof *builder.frames),
                               .twin = memory_allocate(corners, sizeof *builder.twin),
                               .group = memory_allocate(corners, sizeof *builder.group),
                               .sums = memory_allocate(corners, sizeof *builder.sums),
                               .table =
                                   memory_allocate((size_t)1 << table_bits, sizeof *builder.table),
                               .table_bits = table_bits};

    mesh_part split = *part;
    bool done = builder.frames && builder.twin && builder.group && builder.sums && builder.table;
    if (done) {
        pool_run_ranges(pool, triangles, BLOCK, frame_triangles, &builder);
        pool_run(corners > BLOCK ? pool : nullptr, 1 + ((size_t)corners + BLOCK - 1) / BLOCK,
                 group_or_weigh, &builder);
        sum_groups(&builder);
        done = split_vertices(&builder, target_count, memory, &split);
    }
    free(builder.frames);
    free(builder.twin);
    free(builder.group);
    free(builder.sums);
    free(builder.table);
    if (!done)
        return fail_memory(error);
    *part = split;
    return true;
}

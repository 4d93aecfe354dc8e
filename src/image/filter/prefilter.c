/* Sampling the lobe would turn a small sun into a pattern of dots. Instead every texel sums all the
 * light, as Barnes and Hut sum gravity ("A hierarchical O(N log N) force-calculation algorithm",
 * 1986): a patch over which the lobe changes little counts as one source at its centre of light.
 * A sun is then at its true place in a patch of any size, and seams need no care, because only
 * directions are compared. */
#include "image/filter/prefilter.h"

#include "base/memory.h"
#include "math/vector.h"

/* A quadtree over the octahedral map, stored depth after depth: patch i has the children 4i + 1 to
 * 4i + 4. */
struct light_patch {
    float4 light;  /* Radiance times solid angle; then the solid angle itself. */
    float4 center; /* The mean direction of that light; then the weight of that mean. */
};

enum {
    DEPTH = 8,
    LEAF_COUNT = PREFILTER_LEAVES * PREFILTER_LEAVES,
    FIRST_LEAF = (LEAF_COUNT - 1) / 3,
    TILE_TEXELS = PREFILTER_TILE * PREFILTER_TILE,
    TILE_GROUPS = TILE_TEXELS / LANES,
    SPLIT_AT_ONCE = 16 /* Not by LANES, which would change the order of the sums. */
};
static_assert(1 << DEPTH == PREFILTER_LEAVES, "each depth halves a patch's side");

/* A patch is split if it is wider than this share of the distance over which the lobe changes... */
static constexpr float WIDEST_SHARE = 0.4f;
/* ...or than this many radians, for the sake of the lobe's edge at the horizon. */
static constexpr float WIDEST_PATCH = 0.3f;

/* A patch in each lane. While it is being summed, its centre is not yet divided by its weight. */
typedef struct patch_lanes {
    vfloat3 light, center;
    vfloat solid_angle, weight;
} patch_lanes;

LANE_INLINE patch_lanes gather_patches(const light_patch *patches, vint index)
{
    const vquad light = gather_quads(&patches->light, index, sizeof *patches);
    const vquad center = gather_quads(&patches->center, index, sizeof *patches);
    return (patch_lanes){first_three(light), first_three(center), (vfloat)light.word[3],
                         (vfloat)center.word[3]};
}

LANE_INLINE void patch_add(patch_lanes *sum, patch_lanes part)
{
    sum->light = add3(sum->light, part.light);
    sum->solid_angle += part.solid_angle;
    sum->center = add_scaled3(sum->center, part.center, part.weight);
    sum->weight += part.weight;
}

LANE_INLINE light_patch patch_finish(const patch_lanes *sum, int lane)
{
    const vfloat3 light = sum->light, center = sum->center;
    light_patch patch = {{light.x[lane], light.y[lane], light.z[lane], sum->solid_angle[lane]},
                         (float4){center.x[lane], center.y[lane], center.z[lane]} /
                             sum->weight[lane]};
    patch.center[3] = sum->weight[lane];
    return patch;
}

typedef struct gather_job {
    octahedral_map sharp;
    light_patch *patches;
} gather_job;

LANE_INLINE patch_lanes patch_of_texel(octahedral_map sharp, vint column, int row)
{
    const float flat_area = 4 / (float)(sharp.side * sharp.side);
    const vfloat3 point = octahedral_center(sharp.side, column, int_splat(row));
    const vfloat nearness = inverse_root(dot3(point, point));
    const vfloat solid_angle = flat_area * nearness * nearness * nearness;
    const vfloat3 color = gather_texels(octahedral_texel(sharp, 0, row), column);
    /* The constant gives darkness a centre too. */
    const vfloat brightness = color.x + color.y + color.z + 0x1p-60f;
    return (patch_lanes){scale3(color, solid_angle), scale3(point, nearness), solid_angle,
                         brightness * solid_angle};
}

LANE_INLINE vint spread_bits(vint value)
{
    vint spread = {};
    for (int bit = 0; bit < DEPTH; bit++)
        spread |= (value & 1 << bit) << bit;
    return spread;
}

static void gather_row(void *context, size_t index, uint32_t)
{
    const gather_job *job = context;
    const int row = (int)index, side = job->sharp.side / PREFILTER_LEAVES;
    for (int first = 0; first < PREFILTER_LEAVES; first += LANES) {
        const vint column = first + lane_numbers();
        patch_lanes sum = {};
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                patch_add(&sum, patch_of_texel(job->sharp, column * side + x, row * side + y));
        const vint leaf = FIRST_LEAF + spread_bits(column) + 2 * spread_bits(int_splat(row));
        for (int lane = 0; lane < LANES; lane++)
            job->patches[leaf[lane]] = patch_finish(&sum, lane);
    }
}

/* The patches of one depth, from those of the next. */
static void sum_children(light_patch *patches, int first, int end)
{
    for (; first < end; first += LANES) {
        const vint parent = int_minimum(first + lane_numbers(), int_splat(end - 1));
        patch_lanes sum = {};
        for (int child = 1; child <= 4; child++)
            patch_add(&sum, gather_patches(patches, 4 * parent + child));
        for (int lane = 0; lane < LANES; lane++)
            patches[parent[lane]] = patch_finish(&sum, lane);
    }
}

light_patch *prefilter_gather(octahedral_map sharp, thread_pool *pool)
{
    light_patch *patches = memory_allocate(FIRST_LEAF + LEAF_COUNT, sizeof *patches);
    if (!patches)
        return nullptr;
    pool_run_shares(pool, PREFILTER_LEAVES, gather_row, &(gather_job){sharp, patches});
    for (int end = FIRST_LEAF; end > 0; end /= 4)
        sum_children(patches, end / 4, end);
    return patches;
}

typedef struct blur_job {
    const light_patch *patches;
    float alpha;
    octahedral_map map;
} blur_job;

/* Texels that share one walk of the tree. Each lane of a group is a texel. */
typedef struct blur_tile {
    vfloat3 center; /* The same in each lane. */
    float radius;
    struct texel_group {
        vfloat3 direction, light;
        vfloat weight;
    } groups[TILE_GROUPS];
} blur_tile;

LANE_INLINE vfloat distance_between(vfloat3 a, vfloat3 b)
{
    return square_root(dot3(sub3(a, b), sub3(a, b)));
}

/* Rounded once less than normalize3, which the narrowest lobe would notice. */
LANE_INLINE vfloat3 unit(vfloat3 v)
{
    return divide3(v, square_root(dot3(v, v)));
}

static void tile_start(blur_tile *tile, int side, int first_column, int first_row)
{
    const vfloat half = splat(0.5f * PREFILTER_TILE);
    tile->center =
        unit(octahedral_point(side, (float)first_column + half, (float)first_row + half));
    vfloat radius = {};
    for (int i = 0; i < TILE_GROUPS; i++) {
        const vint texel = i * LANES + lane_numbers();
        const vfloat3 direction = unit(octahedral_center(
            side, first_column + texel % PREFILTER_TILE, first_row + texel / PREFILTER_TILE));
        tile->groups[i] = (struct texel_group){.direction = direction};
        radius = maximum(radius, distance_between(direction, tile->center));
    }
    tile->radius = 0;
    for (int lane = 0; lane < LANES; lane++)
        tile->radius = radius[lane] > tile->radius ? radius[lane] : tile->radius;
}

/* With the view along the normal, (n·h)² = (1 + n·l) / 2, so that D(h) is proportional to
 * 1 / (1 + α² - (1 - α²)·n·l)². */
LANE_INLINE void tile_add(blur_tile *tile, vfloat3 towards, float4 light, float alpha)
{
    const float squared = alpha * alpha;
#pragma GCC unroll 4
    for (struct texel_group *group = tile->groups; group < tile->groups + TILE_GROUPS; group++) {
        const vfloat cosine = dot3(group->direction, towards);
        const vfloat weight = at_least(cosine, 0) / square((1 + squared) - (1 - squared) * cosine);
        group->light = add_scaled3(
            group->light, (vfloat3){splat(light[0]), splat(light[1]), splat(light[2])}, weight);
        group->weight += weight * light[3];
    }
}

/* The lobe changes over about 2α near its peak, and further out over the distance from the peak. */
LANE_INLINE vmask is_too_wide(const patch_lanes *patch, const blur_tile *tile, float alpha)
{
    const vfloat gap = at_least(distance_between(patch->center, tile->center) - tile->radius, 0);
    const vfloat widest = WIDEST_SHARE * WIDEST_SHARE * (square(gap) + 4 * alpha * alpha);
    return less(at_most(widest, WIDEST_PATCH * WIDEST_PATCH), patch->solid_angle);
}

/* Each step takes patches off a stack, and looks at their children. */
typedef struct tree_walk {
    /* The deepest are on top, so no depth has more here than one step can leave. */
    int32_t pending[4 * SPLIT_AT_ONCE * DEPTH + LANES];
    uint32_t pending_count;
    int32_t children[4 * SPLIT_AT_ONCE];
    float x[4 * SPLIT_AT_ONCE], y[4 * SPLIT_AT_ONCE], z[4 * SPLIT_AT_ONCE]; /* Their directions. */
} tree_walk;

/* Returns a bit for each of the children that is to be added to the tile. */
LANE_INLINE uint64_t split_patches(tree_walk *walk, const blur_job *job, const blur_tile *tile)
{
    const uint32_t parents =
        walk->pending_count < SPLIT_AT_ONCE ? walk->pending_count : SPLIT_AT_ONCE;
    walk->pending_count -= parents;
    for (uint32_t i = 0; i < 4 * parents; i += LANES) {
        const vint parent =
            permute(walk->pending + walk->pending_count + i / 4, lane_numbers() / 4);
        int_store(walk->children + i, 4 * parent + 1 + lane_numbers() % 4);
    }
    uint64_t added = 0;
    for (uint32_t i = 0; i < 4 * parents; i += LANES) {
        const vmask is_present = first_lanes(4 * parents - i);
        const vint index = int_select(is_present, int_load(walk->children + i), int_splat(1));
        const patch_lanes patch = gather_patches(job->patches, index);
        const vmask splits =
            int_less(index, int_splat(FIRST_LEAF)) & is_too_wide(&patch, tile, job->alpha);
        const vmask shines = less(splat(-tile->radius), dot3(patch.center, tile->center));
        walk->pending_count +=
            compress(walk->pending + walk->pending_count, is_present & splits, index);
        added |= (uint64_t)mask_bits(is_present & mask_not(splits) & shines) << i;
        const vfloat3 towards = unit(patch.center);
        store(walk->x + i, towards.x);
        store(walk->y + i, towards.y);
        store(walk->z + i, towards.z);
    }
    return added;
}

static void blur_one_tile(void *context, size_t index, uint32_t)
{
    const blur_job job = *(const blur_job *)context;
    const int across = job.map.side / PREFILTER_TILE;
    const int first_column = (int)index % across * PREFILTER_TILE;
    const int first_row = (int)index / across * PREFILTER_TILE;
    blur_tile tile;
    tile_start(&tile, job.map.side, first_column, first_row);
    for (tree_walk walk = {.pending_count = 1}; walk.pending_count > 0;) {
        for (uint64_t added = split_patches(&walk, &job, &tile); added; added &= added - 1) {
            const int i = __builtin_ctzll(added);
            tile_add(&tile, (vfloat3){splat(walk.x[i]), splat(walk.y[i]), splat(walk.z[i])},
                     job.patches[walk.children[i]].light, job.alpha);
        }
    }

    environment_texel texels[TILE_TEXELS];
    for (int i = 0; i < TILE_GROUPS; i++)
        store_texels(texels + i * LANES, divide3(tile.groups[i].light, tile.groups[i].weight));
    for (int row = 0; row < PREFILTER_TILE; row++)
        memcpy(octahedral_texel(job.map, first_column, first_row + row),
               texels + row * PREFILTER_TILE, PREFILTER_TILE * sizeof *texels);
}

void prefilter_blur(const light_patch *patches, float alpha, octahedral_map map, thread_pool *pool)
{
    const size_t across = map.side / PREFILTER_TILE;
    pool_run(pool, across * across, blur_one_tile, &(blur_job){patches, alpha, map});
}

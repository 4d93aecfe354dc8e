/* A map's texels should be about as large as the pixels that look them up. A directional light
 * gets one map of the whole scene and, where the camera sees only a part of that, finer ones of
 * what it sees nearest. A point or spot light gets one frustum if that will do, and else a cube. */
#include "render/shadows.h"

#include "render/passes.h"

#include <stdlib.h>

enum { SURVEY_SIDE = 96, LARGEST_SIDE = 4096, SMALLEST_SIDE = 64, TEXEL_BUDGET = 96 << 20 };

/* Texels at each side of a map that the filter and the offset may reach into. */
enum { MAP_MARGIN = 8 };

static constexpr double WIDEST_FRUSTUM_DEGREES = 55.0;

static uint32_t choose_side(const shadow_planner *planner, double texels_per_pixel)
{
    const double affordable =
        sqrt((double)TEXEL_BUDGET / MAX_SHADOW_MAPS / (double)planner->frame->scene->lights.count);
    const double pixels = (double)planner->camera->width * planner->camera->height;
    const double wanted = texels_per_pixel * math_max(sqrt(pixels), 256);
    return (uint32_t)math_clamp(math_min(wanted, affordable), SMALLEST_SIDE, LARGEST_SIDE) / 16 *
           16;
}

static double with_margin(double size, uint32_t side)
{
    return size * side / (side - 2 * MAP_MARGIN);
}

static bool draw_map(const shadow_planner *planner, const chiral_transform *axes,
                     const chiral_lens *lens, uint32_t side, light *lit)
{
    const view from = view_create(planner->frame, axes, lens, side, side);
    const chiral_transform light_from_view =
        chiral_transform_multiply(&from.view_from_world, &planner->camera->world_from_view);
    shadow_map *map = &lit->shadow_maps[lit->shadow_map_count++];
    *map = (shadow_map){.view_units = (float)(from.unit / planner->camera->unit),
                        .lens = from.lens,
                        .side = side,
                        .keys = pass_find_keys(planner->frame, &from)};
    transform_to_floats(&light_from_view, map->light_from_view);
    return map->keys;
}

static int nearest_first(const void *left, const void *right)
{
    const vec3 *a = left, *b = right;
    const double order = a->z != b->z ? a->z - b->z : a->y != b->y ? a->y - b->y : a->x - b->x;
    return (order > 0) - (order < 0);
}

static bool survey_picture(shadow_planner *planner)
{
    view small = *planner->camera;
    small.width = small.height = SURVEY_SIDE;
    const uint32_t sides[] = {planner->camera->width, planner->camera->height};
    for (int axis = 0; axis < 2; axis++) {
        const float shrink = (float)SURVEY_SIDE / (float)sides[axis];
        small.lens.scale[axis] *= shrink;
        small.lens.center[axis] *= shrink;
    }
    pass job;
    planner->seen = frame_allocate(planner->frame, SURVEY_SIDE * SURVEY_SIDE, sizeof(vec3));
    if (!planner->seen ||
        !pass_find_surfaces(planner->frame, &small, PURPOSE_SURFACES, false, &job))
        return false;
    for (int row = 0; row < SURVEY_SIDE; row++) {
        for (int column = 0; column < SURVEY_SIDE; column++) {
            const double depth = job.target.depth[row * SURVEY_SIDE + column];
            const double h = small.lens.perspective ? depth : 1, middle = (SURVEY_SIDE - 1) / 2.0;
            if (depth > 0)
                planner->seen[planner->seen_count++] =
                    (vec3){(column - middle - small.lens.center[0]) / small.lens.scale[0] * h,
                           (row - middle - small.lens.center[1]) / small.lens.scale[1] * h, depth};
        }
    }
    qsort(planner->seen, planner->seen_count, sizeof(vec3), nearest_first);
    return true;
}

/* Whether the scene's box is at most about twice as large as the picture. */
static bool sees_most_of_scene(const shadow_planner *planner)
{
    const view *camera = planner->camera;
    const chiral_bounds box = transform_bounds(&camera->view_from_world, &planner->frame->bounds);
    return view_box_is_within(camera, &box, 2.5 * math_max(camera->width, camera->height));
}

/* A square across the light's direction. */
typedef struct patch {
    double x, y, size;
} patch;

static patch patch_around(const chiral_bounds *box, double growth)
{
    const vec3 center = bounds_center(box), half = bounds_half_size(box);
    return (patch){center.x, center.y, 2 * growth * math_max(half.x, half.y)};
}

/* Each patch holds the nearest so many of the visible points. Returns how many there are. */
static size_t find_patches(const shadow_planner *planner, const chiral_transform *light_from_world,
                           patch *patches)
{
    static const double shares[] = {0.25, 0.55, 0.8, 0.93, 1};
    static_assert(COUNT_OF(shares) < MAX_SHADOW_MAPS, "the whole scene needs a map too");
    const chiral_transform light_from_view =
        chiral_transform_multiply(light_from_world, &planner->camera->world_from_view);
    chiral_bounds box = bounds_empty();
    size_t point = 0, count = 0;
    for (size_t i = 0; planner->seen && i < COUNT_OF(shares); i++) {
        for (; (double)point < shares[i] * (double)planner->seen_count; point++)
            bounds_include(&box, chiral_transform_point(&light_from_view, planner->seen[point]));
        if (point >= 64)
            patches[count++] = patch_around(&box, 1.1);
    }
    return count;
}

static bool draw_patch(const shadow_planner *planner, const chiral_transform *axes, patch square,
                       uint32_t side, light *lit)
{
    const vec3 center = chiral_transform_point(axes, (vec3){square.x, square.y, 0});
    const chiral_transform moved = transform_from_columns(
        transform_column(axes, 0), transform_column(axes, 1), transform_column(axes, 2), center);
    const chiral_lens lens = {.projection = CHIRAL_PARALLEL,
                              .height = with_margin(square.size, side),
                              .near_plane = -INFINITY,
                              .far_plane = NAN,
                              .pixel_aspect = 1};
    return !(square.size > 0) || draw_map(planner, &moved, &lens, side, lit);
}

static bool draw_directional(shadow_planner *planner, const placed_light *source, light *lit)
{
    const frame *f = planner->frame;
    const chiral_transform axes = view_axes_along(f, bounds_center(&f->bounds), source->direction);
    const chiral_transform light_from_world = view_invert_axes(&axes);
    if (!planner->seen && !sees_most_of_scene(planner) && !survey_picture(planner))
        return false;

    /* From the whole scene inwards, keep each patch that is much smaller than the last one kept. */
    patch patches[MAX_SHADOW_MAPS];
    size_t count = find_patches(planner, &light_from_world, patches), first = count;
    const chiral_bounds scene_box = transform_bounds(&light_from_world, &f->bounds);
    patches[count++] = patch_around(&scene_box, 1);
    for (size_t i = first; i-- > 0;)
        if (patches[i].size < 0.55 * patches[first].size)
            patches[--first] = patches[i];

    for (size_t i = first; i < count; i++)
        if (!draw_patch(planner, &axes, patches[i], choose_side(planner, i == first ? 1.75 : 1.25),
                        lit))
            return false;
    return true;
}

static bool draw_frustum(const shadow_planner *planner, vec3 origin, vec3 forward,
                         double half_degrees, uint32_t side, light *lit)
{
    const chiral_transform axes = view_axes_along(planner->frame, origin, forward);
    chiral_lens lens = chiral_lens_default();
    lens.fov_degrees = 2 * atan2_degrees(with_margin(tan_degrees(half_degrees), side), 1);
    return draw_map(planner, &axes, &lens, side, lit);
}

static bool draw_positional(const shadow_planner *planner, const placed_light *source, light *lit)
{
    const frame *f = planner->frame;
    const vec3 to_scene = vec3_sub(bounds_center(&f->bounds), source->position);
    const double sine = vec3_length(bounds_half_size(&f->bounds)) / vec3_length(to_scene);
    const double scene_degrees = sine < 1 ? 90 - acos_degrees(sine) : 180;
    const double cone_degrees =
        source->values->type == CHIRAL_LIGHT_SPOT ? source->values->outer_degrees : 180;
    const double half_degrees = math_max(math_min(scene_degrees, cone_degrees), 1e-6);
    if (half_degrees <= WIDEST_FRUSTUM_DEGREES)
        return draw_frustum(planner, source->position,
                            scene_degrees < cone_degrees ? to_scene : source->direction,
                            half_degrees, choose_side(planner, 1.5), lit);

    const chiral_basis basis = f->scene->basis;
    const chiral_axis faces[] = {-basis.up,   basis.forward, -basis.forward,
                                 basis.right, -basis.right,  basis.up};
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        if (!draw_frustum(planner, source->position, chiral_axis_vector(faces[i]), 45,
                          choose_side(planner, 1.25), lit))
            return false;
    return true;
}

bool shadows_draw(shadow_planner *planner, const placed_light *source, light *lit)
{
    return source->values->type == CHIRAL_LIGHT_DIRECTIONAL ? draw_directional(planner, source, lit)
                                                            : draw_positional(planner, source, lit);
}

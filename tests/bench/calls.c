/* The C API's calls on small and large scenes, as a program that embeds the library makes them. */
#include "base/clock.h"
#include "bench/generate.h"
#include "bench/process.h"
#include "bench/require.h"
#include "bench/tables.h"
#include "scene/scene.h"

#include <chiral/chiral.h>

enum { SIDE = 1024, VIEWS = 100, ROUNDS = 3 };

static const struct subject_size {
    const char *name;
    uint32_t across, down, nodes; /* The knot's cells, and how many nodes show it. */
} SIZES[] = {
    {"1,000 triangles", 50, 10, 1}, {"A million", 2500, 200, 1}, {"100,000 nodes", 3, 3, 100000}};

/* Each call finds it as the calls before left it. */
typedef struct subject {
    const struct subject_size *size;
    chiral_isa isa;
    chiral_mesh source;
    chiral_scene *scene, *loaded;
    chiral_renderer *renderer;
    chiral_camera camera;
    chiral_target target;
    chiral_error error;
} subject;

static bool add_mesh(subject *s)
{
    s->scene = chiral_scene_create(chiral_basis_default(), &s->error);
    return s->scene && chiral_scene_add_mesh(s->scene, &s->source, &s->error) != CHIRAL_NONE;
}

static bool add_nodes(subject *s)
{
    for (uint32_t i = 0; i < s->size->nodes; i++) {
        const uint32_t x = i % 50, y = i / 50 % 50, z = i / 2500;
        generate_node(s->scene, 0, vec3_scale((vec3){x, y, z}, 8), 0);
    }
    return true;
}

static bool move_nodes(subject *s)
{
    bool done = true;
    for (chiral_id id = 0; done && id < (chiral_id)s->size->nodes; id++) {
        chiral_transform moved = chiral_scene_inspect_node(s->scene, id).parent_from_local;
        moved.m[0][3] += 1;
        done = chiral_scene_set_transform(s->scene, id, &moved, &s->error);
    }
    return done;
}

static bool pose(subject *s)
{
    chiral_pose *posed = chiral_pose_create(s->scene, chiral_moment_default(), &s->error);
    const bool done = posed != nullptr;
    chiral_pose_destroy(posed);
    return done;
}

static bool find_bounds(subject *s)
{
    return chiral_scene_bounds(s->scene, nullptr, 0, &(chiral_bounds){}, &s->error);
}

static bool frame(subject *s)
{
    const chiral_framing framing = chiral_framing_default();
    return chiral_camera_frame(s->scene, &framing, &s->camera, &s->error);
}

static bool frame_views(subject *s)
{
    const chiral_framing framing = chiral_framing_default();
    chiral_views views = chiral_views_default();
    views.count = VIEWS;
    return chiral_camera_frame_views(s->scene, &framing, &views, (chiral_camera[VIEWS]){},
                                     &s->error);
}

static bool draw(subject *s, const chiral_target *target)
{
    chiral_settings settings = chiral_settings_default();
    settings.width = settings.height = SIDE;
    return chiral_render(s->renderer, s->scene, &s->camera, &settings, target, &s->error);
}

static bool render(subject *s)
{
    return draw(s, &(chiral_target){.color = s->target.color});
}

static bool render_first(subject *s)
{
    s->renderer = workload_renderer(s->isa, 0);
    return render(s);
}

static bool render_passes(subject *s)
{
    return draw(s, &s->target);
}

static bool save(subject *s)
{
    return chiral_scene_save(s->scene, "calls.glb", nullptr, &s->error);
}

static bool load(subject *s)
{
    s->loaded = chiral_scene_load("calls.glb", nullptr, &s->error);
    return s->loaded != nullptr;
}

static bool convert(subject *s)
{
    chiral_conversion conversion = chiral_conversion_default();
    return chiral_basis_parse("unity", &conversion.to, &s->error) &&
           chiral_scene_convert(s->loaded, &conversion, &s->error);
}

static bool match(subject *s)
{
    return chiral_scene_match(s->scene, s->loaded, nullptr, &(chiral_match){}, &s->error);
}

static bool destroy(subject *s)
{
    chiral_renderer_destroy(s->renderer);
    chiral_scene_destroy(s->scene);
    chiral_scene_destroy(s->loaded);
    return true;
}

static const struct {
    const char *name;
    bool (*run)(subject *s);
} CALLS[] = {
    {"Add the mesh", add_mesh},
    {"Add the nodes", add_nodes},
    {"Move each node", move_nodes},
    {"Pose", pose},
    {"Bounds", find_bounds},
    {"Frame a camera", frame},
    {"Frame 100 views", frame_views},
    {"A new renderer's first picture", render_first},
    {"The next picture", render},
    {"With depth, normals and IDs", render_passes},
    {"Save as GLB", save},
    {"Load that", load},
    {"Convert to the other hand", convert},
    {"Match the two", match},
    {"Destroy all", destroy},
};

static void time_calls(subject *s, double least_ms[COUNT_OF(CALLS)])
{
    chiral_scene *donor = require_memory(chiral_scene_create(chiral_basis_default(), nullptr));
    generate_surface(donor, surface_knot, s->size->across, s->size->down,
                     generate_material(donor, generate_grey()));
    s->source = donor->parts.items->geometry;
    s->source.material = CHIRAL_NONE;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
            int64_t mark = clock_nanoseconds();
            require(CALLS[i].run(s), s->error.message);
            const double ms = (double)clock_lap(&mark) * 1e-6;
            least_ms[i] = round == 0 ? ms : math_min(ms, least_ms[i]);
        }
    }
    chiral_scene_destroy(donor);
}

void print_calls(const session *asked)
{
    const size_t pixels = (size_t)SIDE * SIDE;
    float *words = require_memory(memory_allocate(pixels, 6 * sizeof *words));
    subject s = {.isa = asked->isa,
                 .target = {.color = (uint8_t *)words,
                            .depth = words + pixels,
                            .triangle = (int32_t *)words + 2 * pixels,
                            .normal = words + 3 * pixels}};
    double ms[COUNT_OF(SIZES)][COUNT_OF(CALLS)];
    folder_enter();
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        s.size = &SIZES[i];
        time_calls(&s, ms[i]);
    }
    folder_leave();
    free(words);

    printf("Calls of the C API with default settings, least milliseconds of %d.\n\n"
           "| Call                           | %15s | %15s | %15s |\n"
           "|--------------------------------|----------------:|----------------:|----------------:"
           "|\n",
           ROUNDS, SIZES[0].name, SIZES[1].name, SIZES[2].name);
    for (size_t i = 0; i < COUNT_OF(CALLS); i++)
        printf("| %-30s | %15.2f | %15.2f | %15.2f |\n", CALLS[i].name, ms[0][i], ms[1][i],
               ms[2][i]);
}

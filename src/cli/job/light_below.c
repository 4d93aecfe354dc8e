/* --light-below. The studio is lit from above, and leaves a model's underside almost black. This
 * light is fixed to the scene, as the studio is, so all views still show one and the same world. */
#include "job.h"

static const double lux = 1.6;

static bool looks_from_below(const request *asked)
{
    const chiral_views_layout layout = asked->views.set.layout;
    return asked->given[OPTION_VIEWS] && !asked->views.takes_cameras &&
           layout != CHIRAL_VIEWS_TURNTABLE && layout != CHIRAL_VIEWS_HEMISPHERE;
}

/* Light that someone chose is left alone. So is that of exported cameras, each of which must give
 * its picture again with no more options. */
static bool is_wanted(const job *work)
{
    const request *asked = work->asked;
    if (asked->given[OPTION_LIGHT_BELOW])
        return asked->light_below;
    return looks_from_below(asked) && !asked->given[OPTION_ENV] &&
           work->shot.settings.lighting == CHIRAL_LIGHTING_STUDIO &&
           chiral_scene_count(work->shot.scene, CHIRAL_KIND_LIGHT) == 0 &&
           !asked->given[OPTION_CAMERA_OUT] && !asked->given[OPTION_TRANSFORMS];
}

/* It turns forward to point up, and somewhat towards the viewer. */
static chiral_transform aim(chiral_basis basis)
{
    static const chiral_basis seen = {CHIRAL_PLUS_X, CHIRAL_PLUS_Y, CHIRAL_PLUS_Z};
    static const chiral_transform turn = {{{1, 0, 0, 0}, {0, -0.6, 0.8, 0}, {0, -0.8, -0.6, 0}}};
    const chiral_transform seen_from_world = chiral_basis_change(basis, seen);
    const chiral_transform world_from_seen = chiral_basis_change(seen, basis);
    const chiral_transform turned = chiral_transform_multiply(&turn, &seen_from_world);
    return chiral_transform_multiply(&world_from_seen, &turned);
}

bool job_light_below(job *work, report *out)
{
    if (!is_wanted(work))
        return true;
    view *shot = &work->shot;
    /* On its own it casts no shadows, any more than the studio does. */
    shot->settings.shadows &= chiral_scene_count(shot->scene, CHIRAL_KIND_LIGHT) > 0;
    chiral_light light = chiral_light_default();
    light.type = CHIRAL_LIGHT_DIRECTIONAL;
    light.intensity = lux;
    chiral_node node = chiral_node_default();
    node.parent_from_local = aim(chiral_scene_basis(shot->scene));
    node.light = &light;
    return chiral_scene_add_node(shot->scene, &node, &out->error) != CHIRAL_NONE;
}

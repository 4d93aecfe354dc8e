#include "render/materials.h"

static material describe_material(const frame *f, size_t slot)
{
    const size_t number = slot / VARIANTS;
    const bool colored = slot & VARIANT_COLORED;
    const chiral_material *values = number < f->scene->materials.count
                                        ? &f->scene->materials.items[number].values
                                        : &f->fallbacks[colored];
    const bool unlit = (slot & VARIANT_UNLIT) || values->shading == CHIRAL_SHADING_UNLIT;
    return (material){.values = values,
                      .number = (uint32_t)number,
                      .unlit = unlit,
                      .vertex_colors = colored,
                      .is_glass = values->transmission > 0 && !unlit};
}

const scene_material *material_source(const frame *f, const material *used)
{
    return used->values && used->number < f->scene->materials.count
               ? &f->scene->materials.items[used->number]
               : nullptr;
}

bool materials_list(frame *f, const atomic_bool *is_used)
{
    const size_t slots = material_slot_count(f->scene);
    chiral_renderer *renderer = f->renderer;
    if (!ARRAY_RESERVE(renderer->materials, slots))
        return false;
    f->fallbacks[0] = material_fallback(false);
    f->fallbacks[1] = material_fallback(true);
    for (size_t slot = 0; slot < slots; slot++)
        renderer->materials.items[slot] = is_used[slot] ? describe_material(f, slot) : (material){};
    renderer->materials.count = slots;
    return true;
}

static opacity choose_opacity(const material *used, purpose use)
{
    const chiral_material *values = used->values;
    const bool alpha_varies =
        used->vertex_colors || (used->textures->kinds >> CHIRAL_MAP_ALPHA & 1);
    if (used->is_glass && use == PURPOSE_BEHIND_GLASS)
        return OPACITY_CUT_OUT;
    if (values->alpha_mode == CHIRAL_ALPHA_OPAQUE || use == PURPOSE_ANYTHING ||
        (!alpha_varies && values->alpha >= 1 && used->cutoff <= 1))
        return OPACITY_SOLID;
    const bool has_color =
        use == PURPOSE_PICTURE || use == PURPOSE_NO_GLASS || use == PURPOSE_BEHIND_GLASS;
    return values->alpha_mode == CHIRAL_ALPHA_BLEND && has_color ? OPACITY_TRANSLUCENT
                                                                 : OPACITY_CUT_OUT;
}

static void configure(material *used, purpose use)
{
    const chiral_material *values = used->values;
    used->two_sided = values->double_sided || use == PURPOSE_FACING || use == PURPOSE_SHADOW ||
                      use == PURPOSE_ANYTHING;
    used->hidden = used->is_glass ? use == PURPOSE_NO_GLASS || use == PURPOSE_SHADOW
                                  : use == PURPOSE_ONLY_GLASS;
    used->cutoff = values->alpha_mode == CHIRAL_ALPHA_OPAQUE ? 0
                   : values->alpha_mode == CHIRAL_ALPHA_MASK ? values->alpha_cutoff
                   : use == PURPOSE_SHADOW                   ? 0.5F
                                                             : 0.5F / 255;
    used->opacity = choose_opacity(used, use);
}

void materials_configure(const frame *f, purpose use)
{
    for (size_t i = 0; i < f->renderer->materials.count; i++)
        if (f->renderer->materials.items[i].values)
            configure(&f->renderer->materials.items[i], use);
}

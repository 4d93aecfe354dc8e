/* Bases as people write them: by a preset's name or as three signed axes. */
#include "base/error.h"
#include "base/memory.h"

#include <chiral/math.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct preset {
    const char *name, *axes;
} PRESETS[] = {
    {"opengl", "+x,+y,-z"},  {"gltf", "+x,+y,-z"},   {"usd", "+x,+y,-z"},
    {"directx", "+x,+y,+z"}, {"unity", "+x,+y,+z"},  {"unity-gltf", "-x,+y,-z"},
    {"blender", "+x,+z,+y"}, {"unreal", "+y,+z,+x"}, {"opencv", "+x,-y,+z"},
    {"ros", "-y,+z,+x"},
};

static bool parse_axes(const char *text, chiral_basis *basis)
{
    static const char letters[] = "xyzXYZ";
    chiral_axis axes[3];
    for (int i = 0; i < 3; i++) {
        text += strspn(text, " ");
        const int sign = *text == '-' ? -1 : 1;
        text += *text == '-' || *text == '+';
        const char *letter = *text ? strchr(letters, *text) : nullptr;
        if (!letter)
            return false;
        axes[i] = (chiral_axis)(sign * (CHIRAL_PLUS_X + (letter - letters) % 3));
        text += 1 + strspn(text + 1, " ");
        if (*text++ != (i < 2 ? ',' : '\0'))
            return false;
    }
    const chiral_basis parsed = {axes[0], axes[1], axes[2]};
    if (!chiral_basis_is_valid(parsed))
        return false;
    *basis = parsed;
    return true;
}

bool chiral_basis_parse(const char *text, chiral_basis *basis, chiral_error *error)
{
    char names[128];
    int length = 0;
    for (const struct preset *preset = PRESETS; preset < PRESETS + COUNT_OF(PRESETS); preset++) {
        if (strcasecmp(text, preset->name) == 0)
            return parse_axes(preset->axes, basis);
        length += snprintf(names + length, sizeof names - length, "%s, ", preset->name);
    }
    return parse_axes(text, basis) ||
           fail(error, CHIRAL_ERROR_ARGUMENT,
                "\"%s\" is not a basis; use %sor three different axes for right, up and forward, "
                "such as +y,+z,+x",
                text, names);
}

void chiral_basis_format(chiral_basis basis, char text[CHIRAL_BASIS_TEXT_SIZE])
{
    const chiral_axis axes[] = {basis.right, basis.up, basis.forward};
    for (int i = 0; i < 3; i++) {
        *text++ = axes[i] < 0 ? '-' : '+';
        *text++ = (char)('x' + abs(axes[i]) - CHIRAL_PLUS_X);
        *text++ = i < 2 ? ',' : '\0';
    }
}

const char *chiral_basis_preset(uint32_t index)
{
    return index < COUNT_OF(PRESETS) ? PRESETS[index].name : nullptr;
}

const char *chiral_basis_name(chiral_basis basis)
{
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    chiral_basis_format(basis, axes);
    for (size_t i = 0; i < COUNT_OF(PRESETS); i++)
        if (strcmp(axes, PRESETS[i].axes) == 0)
            return PRESETS[i].name;
    return nullptr;
}

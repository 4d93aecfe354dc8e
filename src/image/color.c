#include "image/color.h"

#include "base/error.h"
#include "math/elementary.h"

#include <float.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

double linear_from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : math_pow((encoded + 0.055) / 1.055, 2.4);
}

double srgb_from_linear(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * math_pow(linear, 1 / 2.4) - 0.055;
}

static float linear_from_byte(uint32_t byte)
{
    return (float)linear_from_srgb((byte & 0xff) / 255.0);
}

void srgb_fill_table(float linear[256])
{
    for (uint32_t byte = 0; byte < 256; byte++)
        linear[byte] = linear_from_byte(byte);
}

chiral_color chiral_color_from_srgb(uint32_t rgb)
{
    return (chiral_color){linear_from_byte(rgb >> 16), linear_from_byte(rgb >> 8),
                          linear_from_byte(rgb)};
}

static bool parse_hex(const char *digits, chiral_color *color)
{
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] != '\0' || (length != 3 && length != 6))
        return false;
    uint32_t rgb = (uint32_t)strtoul(digits, nullptr, 16);
    if (length == 3)
        rgb = ((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | (rgb & 0xf)) * 0x11;
    *color = chiral_color_from_srgb(rgb);
    return true;
}

static bool parse_numbers(const char *text, locale_t locale, chiral_color *color)
{
    float channels[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        channels[i] = strtof_l(text, &end, locale);
        if (end == text || *end != (i < 2 ? ',' : '\0') ||
            !(channels[i] >= 0 && channels[i] <= FLT_MAX))
            return false;
        text = end + 1;
    }
    *color = (chiral_color){channels[0], channels[1], channels[2]};
    return true;
}

bool chiral_color_parse(const char *text, chiral_color *color, chiral_error *error)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    if (!plain)
        return fail_memory(error);
    const bool parsed =
        text[0] == '#' ? parse_hex(text + 1, color) : parse_numbers(text, plain, color);
    freelocale(plain);
    return parsed || fail(error, CHIRAL_ERROR_ARGUMENT,
                          "\"%s\" is not a colour; write #rrggbb, or three linear numbers such as "
                          "0.8,0.2,0.1",
                          text);
}

#include "overlay/axes.h"

#include "math/transform.h"
#include "overlay/font.h"

#include <chiral/text.h>

/* Lengths are in heights of a line of text. */
static constexpr double ARM = 1.9;
static constexpr double KNOB = 0.55;
static constexpr double DIAL = ARM + KNOB + 0.3;

static const uint32_t colors[3] = {0xff6b6bff, 0x7ddc5aff, 0x6cb0ffff};

/* The overlay keeps its share of the picture, for as long as it can be read. */
static uint32_t text_size(const chiral_image *image)
{
    const uint32_t shorter = image->width < image->height ? image->width : image->height;
    return shorter < 400 ? 12 : 9 * (shorter < 1125 ? 2 : (shorter + 225) / 450);
}

/* An arm that points away from the viewer ends in a ring, and any other in a disc. */
static void paint_arm(const chiral_image *image, spot centre, uint32_t size, int axis, vec3 seen)
{
    const uint32_t dark = chiral_text_style_default().panel | 0xff, color = colors[axis];
    const spot tip = {centre.x + seen.x * ARM * size, centre.y - seen.y * ARM * size};
    const bool points_away = seen.z > 1e-6;
    paint_strokes(image, &(segment){centre, tip}, 1, size / 14.0, color);
    paint_strokes(image, &(segment){tip, tip}, 1, KNOB * size, color);
    if (points_away)
        paint_strokes(image, &(segment){tip, tip}, 1, KNOB * size - size / 14.0, dark);
    const spot corner = {floor(tip.x - size / 4.0 + 0.5), floor(tip.y - size * 0.42 + 0.5)};
    font_paint(image, (unsigned char)('X' + axis), corner, size, points_away ? color : dark);
}

void axes_paint(const chiral_image *image, const chiral_transform *world_from_view)
{
    chiral_text_style style = chiral_text_style_default();
    const uint32_t size = style.size = text_size(image), margin = size / 2;
    /* Right, up and forward are a left hand's thumb, index and middle finger. */
    const char *hand =
        chiral_transform_determinant(world_from_view) > 0 ? "left-handed" : "right-handed";
    uint32_t width, height;
    chiral_text_measure(hand, &style, &width, &height);
    const int32_t top = (int32_t)image->height - (int32_t)(margin + height);
    chiral_image_draw_text(image, (int32_t)margin, top, hand, &style);

    const spot centre = {margin + floor(width / 2.0), floor(top - (DIAL + 0.2) * size)};
    paint_strokes(image, &(segment){centre, centre}, 1, DIAL * size, style.panel);

    /* Row i is where axis i points in the view. The farthest is painted first. */
    const double (*rows)[4] = world_from_view->m;
    int order[3];
    for (int axis = 0; axis < 3; axis++) {
        int farther = 0;
        for (int other = 0; other < 3; other++)
            farther +=
                other < axis ? rows[other][2] >= rows[axis][2] : rows[other][2] > rows[axis][2];
        order[farther] = axis;
    }
    for (int i = 0; i < 3; i++)
        paint_arm(image, centre, size, order[i], transform_row(world_from_view, order[i]));
}

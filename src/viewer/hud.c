#include "hud.h"

#include "controls.h"
#include "paths.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { TEXT_SIZE = 2048, SMALLEST_FONT = 12 };

static constexpr uint32_t ERROR_PANEL = 0x9c1c1cf0U;
static constexpr uint32_t MARKER_PANEL = 0xe8590cffU;

typedef struct column {
    const chiral_image *screen;
    chiral_text_style style;
    uint32_t margin, top;
} column;

/* Breaks lines at their last space that fits, or else where they reach the edge. */
static void wrap(const char *text, size_t columns, char *wrapped, size_t size)
{
    size_t length = 0;
    while (*text && length + 2 < size) {
        size_t taken = strcspn(text, "\n");
        if (taken > columns) {
            const char *space = memrchr(text + 1, ' ', columns);
            taken = space ? (size_t)(space - text) : columns;
        }
        length += (size_t)snprintf(wrapped + length, size - length, "%s%.*s", length ? "\n" : "",
                                   (int)taken, text);
        text += taken + (text[taken] == '\n' || text[taken] == ' ');
    }
    wrapped[length < size ? length : size - 1] = '\0';
}

/* The font shrinks as far as it must for the panel to fit below the others. */
static void add_panel(column *panels, const char *text, uint32_t color)
{
    if (!*text)
        return;
    chiral_text_style style = panels->style;
    style.panel = color;
    char wrapped[2 * TEXT_SIZE];
    uint32_t width, height;
    for (;; style.size -= 2) {
        const double columns =
            floor((panels->screen->width - 2.0 * panels->margin) / (style.size / 2.0)) - 2;
        wrap(text, (size_t)fmax(columns, 8), wrapped, sizeof wrapped);
        chiral_text_measure(wrapped, &style, &width, &height);
        if (panels->top + height <= panels->screen->height || style.size <= SMALLEST_FONT)
            break;
    }
    chiral_image_draw_text(panels->screen, (int32_t)panels->margin, (int32_t)panels->top, wrapped,
                           &style);
    panels->top += height + panels->margin / 2;
}

/* With commas between the thousands. */
static void print_count(FILE *text, uint64_t count, const char *noun)
{
    uint64_t unit = 1;
    while (count / unit >= 1000)
        unit *= 1000;
    fprintf(text, "  %" PRIu64, count / unit);
    while ((unit /= 1000) > 0)
        fprintf(text, ",%03" PRIu64, count / unit % 1000);
    fprintf(text, " %s%s", noun, count == 1 ? "" : "s");
}

static void print_status(FILE *text, const session *s)
{
    const view *shot = &s->file->shot;
    const chiral_geometry_counts drawn = chiral_scene_inspect(shot->scene).drawn;
    fprintf(text, "%4.1f ms", s->drawn_seconds * 1e3);
    if (drawn.triangles > 0 || drawn.lines + drawn.points == 0)
        print_count(text, drawn.triangles, "triangle");
    if (drawn.lines > 0)
        print_count(text, drawn.lines, "line");
    if (drawn.points > 0)
        print_count(text, drawn.points, "point");

    const chiral_basis basis = chiral_scene_basis(shot->scene);
    const char *name = chiral_basis_name(basis);
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    chiral_basis_format(basis, axes);
    fprintf(text, "  H help\n%s%s%s  %s-handed", name ? name : "", name ? " " : "", axes,
            chiral_basis_is_left_handed(basis) ? "left" : "right");
    if (s->shown != PASS_COLOR)
        fprintf(text, "  %s pass", pass_name(s->shown));
    if (shot->moments[0].animation != CHIRAL_NONE)
        fprintf(text, "  %.2f s", shot->moments[0].seconds);
    if (s->is_flying)
        fputs("  flying", text);
}

static void add_status(column *panels, const session *s)
{
    char status[TEXT_SIZE] = "";
    FILE *text = fmemopen(status, sizeof status, "w");
    if (!text)
        return;
    print_status(text, s);
    fclose(text);
    add_panel(panels, status, panels->style.panel);
}

static void mark_pixel(const column *panels, const pick *found)
{
    const chiral_text_style dot = {.size = panels->style.size / 3, .panel = MARKER_PANEL};
    uint32_t width, height;
    chiral_text_measure(" ", &dot, &width, &height);
    chiral_image_draw_text(panels->screen, (int32_t)found->x - (int32_t)width / 2,
                           (int32_t)found->y - (int32_t)height / 2, " ", &dot);
}

void hud_paint(const session *s, const chiral_image *screen)
{
    column panels = {.screen = screen, .style = chiral_text_style_default()};
    panels.style.size = 2 * (uint32_t)lround(panels.style.size / 2.0 * s->scale);
    panels.top = panels.margin = panels.style.size / 2;
    const uint32_t plain = panels.style.panel;
    char text[TEXT_SIZE];

    picture_show(&s->drawn, screen, panels.style.size);
    if (s->file && s->shows_status)
        add_status(&panels, s);
    if (s->files.job && isinf(s->files.announce_at)) {
        snprintf(text, sizeof text, "Loading %s", basename(s->files.job->path));
        add_panel(&panels, text, plain);
    }
    add_panel(&panels, s->files.error.message, ERROR_PANEL);
    add_panel(&panels, s->view_error.message, ERROR_PANEL);
    if (s->file && s->picked.node != CHIRAL_NONE) {
        mark_pixel(&panels, &s->picked);
        pick_describe(&s->picked, s->file->shot.scene, text, sizeof text);
        add_panel(&panels, text, plain);
    }
    if (s->shows_status)
        add_panel(&panels, s->notice, plain);
    if (s->shows_help) {
        controls_describe(text, sizeof text);
        add_panel(&panels, text, plain);
    }
}

void hud_title(const session *s, char *text, size_t size)
{
    const playlist *list = &s->files.list;
    const char *path = list->entries[list->current].path;
    const char *name = is_standard_input(path) ? "standard input" : basename(path);
    if (list->count > 1)
        snprintf(text, size, "%s (%zu/%zu) - chiral", name, list->current + 1, list->count);
    else
        snprintf(text, size, "%s - chiral", name);
}

#include "values.h"

#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns how many finite numbers there are between the separators, or 0 for any other text. */
static int split_numbers(const char *text, const char *separators, double *numbers, int most)
{
    for (int count = 0; count < most;) {
        /* A size such as 0x10 is not hexadecimal. */
        char piece[64], *end;
        const size_t length = strcspn(text, separators);
        if (length >= sizeof piece)
            return 0;
        snprintf(piece, sizeof piece, "%.*s", (int)length, text);
        numbers[count] = strtod(piece, &end);
        if (end == piece || end[strspn(end, " ")] || !isfinite(numbers[count++]))
            return 0;
        if (!text[length])
            return count;
        text += length + 1;
    }
    return 0;
}

static bool is_count(const option *row, double number)
{
    return number >= row->low && number <= row->high && number == floor(number);
}

/* The position of `text` among the choices, which have '|' between them, or -1. */
static int choose(const char *choices, const char *text, report *out)
{
    enum { MOST_CHOICES = 16 };
    char copy[FORMS_SIZE], *rest = copy;
    snprintf(copy, sizeof copy, "%s", choices);
    const char *words[MOST_CHOICES];
    int count = 0;
    do {
        words[count] = strsep(&rest, "|");
        if (strcmp(words[count], text) == 0)
            return count;
    } while (++count < MOST_CHOICES && rest);
    (void)fail_usage(out, "\"%s\" is not one of %s", text, choices);
    report_suggest(out, text, words, count);
    return -1;
}

void join_words(word_list *words, const char *separator, char text[FORMS_SIZE])
{
    *text = '\0';
    for (uint32_t i = 0; words(i); i++)
        snprintf(strchr(text, '\0'), FORMS_SIZE - strlen(text), "%s%s", i ? separator : "",
                 words(i));
}

const char *option_forms(const option *row, char room[FORMS_SIZE])
{
    if (!row->words)
        return row->value;
    join_words(row->words, "|", room);
    return room;
}

static int choose_form(const option *row, const char *text, report *out)
{
    char room[FORMS_SIZE];
    return choose(option_forms(row, room), text, out);
}

bool as_text(const option *, const char *text, void *field, report *)
{
    *(const char **)field = text;
    return true;
}

bool as_switch(const option *, const char *text, void *field, report *out)
{
    const int choice = choose("on|off", text, out);
    *(bool *)field = choice == 0;
    return choice >= 0;
}

bool as_number(const option *row, const char *text, void *field, report *out)
{
    double *number = field;
    if (split_numbers(text, "", number, 1) != 1)
        return fail_usage(out, "\"%s\" is not a number%s", text,
                          strchr(text, ',') ? "; decimals take a point" : "");
    return (*number >= row->low && *number <= row->high) ||
           fail_usage(out, "%s is not from %g to %g", text, row->low, row->high);
}

bool as_large_count(const option *row, const char *text, void *field, report *out)
{
    double number;
    if (split_numbers(text, "", &number, 1) != 1 || !is_count(row, number))
        return fail_usage(out, "\"%s\" is not a whole number from %.0f to %.0f", text, row->low,
                          row->high);
    *(uint64_t *)field = (uint64_t)number;
    return true;
}

bool as_count(const option *row, const char *text, void *field, report *out)
{
    uint64_t count;
    if (!as_large_count(row, text, &count, out))
        return false;
    *(uint32_t *)field = (uint32_t)count;
    return true;
}

bool as_allowance(const option *row, const char *text, void *field, report *out)
{
    chiral_tolerance *tolerance = field;
    const bool is_share = text_ends_with(text, "%");
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)strlen(text) - is_share, text);
    double number;
    if (split_numbers(digits, "", &number, 1) != 1 ||
        !(is_share ? number >= 0 && number <= 100 : is_count(row, number)))
        return fail_usage(
            out, "\"%s\" is not a whole number, or a share from 0%% to 100%% such as 0.5%%", text);
    tolerance->pixels = is_share ? 0 : (uint64_t)number;
    tolerance->share = is_share ? number / 100 : 0;
    return true;
}

bool as_samples(const option *row, const char *text, void *field, report *out)
{
    *(uint32_t *)field = (uint32_t)strtoul(text, nullptr, 10);
    return choose_form(row, text, out) >= 0;
}

bool as_point(const option *, const char *text, void *field, report *out)
{
    double xyz[3];
    if (split_numbers(text, ",", xyz, 3) != 3)
        return fail_usage(out, "\"%s\" is not three numbers with commas, such as 0,1.5,-2", text);
    *(chiral_vec3 *)field = (chiral_vec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

bool as_direction(const option *row, const char *text, void *field, report *out)
{
    const chiral_vec3 *direction = field;
    return as_point(row, text, field, out) &&
           (direction->x != 0 || direction->y != 0 || direction->z != 0 ||
            fail_usage(out, "%s points nowhere", text));
}

bool as_orbit(const option *row, const char *text, void *field, report *out)
{
    double numbers[3] = {};
    const int count = split_numbers(text, ",", numbers, 3);
    if (count < 2)
        return fail_usage(out, "\"%s\" is not %s, such as 90,-90", text, row->value);
    *(chiral_spherical *)field = (chiral_spherical){numbers[0], numbers[1], numbers[2]};
    return count == 2 || numbers[2] > 0 ||
           fail_usage(out, "R must be above 0; leave it out to fit the model");
}

const char *view_set_name(uint32_t index)
{
    static const char *const names[] = {"turntable", "sphere", "hemisphere",
                                        "random",    "sides",  "cameras"};
    return index < COUNT_OF(names) ? names[index] : nullptr;
}

bool as_views(const option *row, const char *text, void *field, report *out)
{
    if (*text && !text[strspn(text, "0123456789")])
        return fail_usage(out, "say where the cameras go, as in turntable:%s or sphere:%s", text,
                          text);
    const size_t length = strcspn(text, ":");
    char layout[64];
    snprintf(layout, sizeof layout, "%.*s", (int)length, text);
    const int choice = choose_form(row, layout, out);
    if (choice < 0)
        return false;
    view_choice *views = field;
    *views = (view_choice){choice > CHIRAL_VIEWS_SIDES, chiral_views_default()};
    if (!views->takes_cameras)
        views->set.layout = choice;
    if (choice < CHIRAL_VIEWS_SIDES)
        return !text[length] || as_count(row, text + length + 1, &views->set.count, out);
    views->set.count = CHIRAL_SIDE_COUNT;
    return !text[length] || fail_usage(out, "%s takes no count", layout);
}

bool as_shard(const option *row, const char *text, void *field, report *out)
{
    double numbers[2];
    if (split_numbers(text, "/", numbers, 2) != 2 || !is_count(row, numbers[0]) ||
        !is_count(row, numbers[1]) || numbers[0] > numbers[1])
        return fail_usage(out,
                          "\"%s\" is not K/N with K from 1 to N, such as 1/8; N is at most %.0f",
                          text, row->high);
    *(shard_choice *)field = (shard_choice){(uint32_t)numbers[0], (uint32_t)numbers[1]};
    return true;
}

bool as_basis(const option *, const char *text, void *field, report *out)
{
    return chiral_basis_parse(text, field, &out->error);
}

const char *isa_name(uint32_t isa)
{
    static const char *const names[] = {"auto", "sse2", "avx2", "avx512", "neon"};
    return isa < COUNT_OF(names) ? names[isa] : nullptr;
}

bool as_isa(const option *row, const char *text, void *field, report *out)
{
    const int choice = choose_form(row, text, out);
    if (choice < 0)
        return false;
    *(chiral_isa *)field = choice;
    if (choice == CHIRAL_ISA_AUTO || chiral_isa_is_available(choice))
        return true;
    (void)fail_usage(out, "this CPU does not have %s; use auto", text);
    for (chiral_isa isa = CHIRAL_ISA_SSE2; isa <= CHIRAL_ISA_NEON; isa++)
        if (chiral_isa_is_available(isa))
            report_append(out, ", %s", isa_name(isa));
    return false;
}

bool as_mode(const option *row, const char *text, void *field, report *out)
{
    const int choice = choose_form(row, text, out);
    *(chiral_conversion_mode *)field = choice;
    return choice >= 0;
}

bool as_format(const option *row, const char *text, void *field, report *out)
{
    const int choice = choose_form(row, text, out);
    *(chiral_file_format *)field = CHIRAL_FILE_SCENE + choice;
    return choice >= 0;
}

bool as_tonemap(const option *row, const char *text, void *field, report *out)
{
    const int choice = choose_form(row, text, out);
    *(chiral_tonemap *)field = choice;
    return choice >= 0;
}

bool as_size(const option *row, const char *text, void *field, report *out)
{
    double sides[2];
    const int count = split_numbers(text, "xX", sides, 2);
    if (count == 1)
        return fail_usage(out, "give a width and a height, as in %sx%s", text, text);
    if (count != 2)
        return fail_usage(out, "\"%s\" is not a width and height such as 1920x1080", text);
    if (!is_count(row, sides[0]) || !is_count(row, sides[1]))
        return fail_usage(out, "each side of %s must be a whole number from %.0f to %.0f", text,
                          row->low, row->high);
    chiral_settings *settings = field;
    settings->width = (uint32_t)sides[0];
    settings->height = (uint32_t)sides[1];
    return true;
}

/* For a value that is one of two words or a colour. */
static bool as_color(const char *text, const char *const words[2], chiral_color *color, report *out)
{
    if (chiral_color_parse(text, color, &out->error))
        return true;
    if (!report_suggest(out, text, words, 2))
        report_append(out, "; or choose %s or %s", words[0], words[1]);
    return false;
}

bool as_background(const option *, const char *text, void *field, report *out)
{
    static const char *const words[] = {"transparent", "env"};
    chiral_settings *settings = field;
    settings->background = strcmp(text, words[0]) == 0   ? CHIRAL_BACKGROUND_TRANSPARENT
                           : strcmp(text, words[1]) == 0 ? CHIRAL_BACKGROUND_ENVIRONMENT
                                                         : CHIRAL_BACKGROUND_COLOR;
    if (settings->background != CHIRAL_BACKGROUND_COLOR)
        return true;
    chiral_color *color = &settings->background_color;
    if (!as_color(text, words, color, out))
        return false;
    return (color->r <= 1 && color->g <= 1 && color->b <= 1) ||
           fail_usage(out,
                      "%s is past white: the numbers are linear and run from 0 to 1; write bytes "
                      "from 0 to 255 as '#rrggbb'",
                      text);
}

bool as_lighting(const option *, const char *text, void *field, report *out)
{
    static const char *const words[] = {"studio", "none"};
    chiral_settings *settings = field;
    settings->environment = nullptr;
    settings->ambient = (chiral_color){};
    settings->lighting = strcmp(text, words[0]) == 0    ? CHIRAL_LIGHTING_STUDIO
                         : text_ends_with(text, ".hdr") ? CHIRAL_LIGHTING_IMAGE
                                                        : CHIRAL_LIGHTING_UNIFORM;
    if (settings->lighting != CHIRAL_LIGHTING_UNIFORM || strcmp(text, words[1]) == 0)
        return true;
    if (strchr(text, '.') && !strchr(text, ','))
        return fail_usage(out, "\"%s\" is neither a colour nor a Radiance .hdr file", text);
    return as_color(text, words, &settings->ambient, out);
}

const char *extra_pass_name(uint32_t kind)
{
    return kind < PASS_COLOR ? pass_name(kind) : nullptr;
}

bool as_pass(const option *row, const char *text, void *field, report *out)
{
    const char **paths = field, *equals = strchr(text, '=');
    if (!equals || !equals[1])
        return fail_usage(out, "\"%s\" is not %s, such as depth=depth.npy", text, row->value);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    const int choice = choose_form(row, name, out);
    if (choice < 0)
        return false;
    if (paths[choice])
        return fail_usage(out, "%s is asked for twice", name);
    paths[choice] = equals + 1;
    return true;
}

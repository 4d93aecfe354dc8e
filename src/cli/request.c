/* From the words of a command line to a request. */
#include "options.h"

#include "paths.h"

#include <stdlib.h>
#include <string.h>

static bool is_spelt(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

/* The option in `groups` that the word names before any '=', or null. */
static const option *find_option(const char *word, unsigned groups)
{
    const size_t length = strcspn(word, "=");
    for (const option *row = options; row < options + OPTION_COUNT; row++)
        if ((row->group & groups) &&
            (is_spelt(row->name, word, length) || is_spelt(row->short_name, word, length)))
            return row;
    return nullptr;
}

/* What other programs call an option, and what does that job here. */
static const struct {
    const char *guess;
    option_id meant;
    const char *value; /* Null for the one that help shows. */
} guesses[] = {
    {"--width", OPTION_SIZE, nullptr},        {"--height", OPTION_SIZE, nullptr},
    {"--resolution", OPTION_SIZE, nullptr},   {"--transparent", OPTION_BACKGROUND, "transparent"},
    {"--depth", OPTION_PASS, "depth=FILE"},   {"--normals", OPTION_PASS, "normal=FILE"},
    {"--mask", OPTION_PASS, "instance=FILE"}, {"--turntable", OPTION_VIEWS, "turntable:N"},
    {"--jobs", OPTION_THREADS, nullptr},      {"-j", OPTION_THREADS, nullptr},
    {"--accept", OPTION_UPDATE, nullptr},     {"--from", OPTION_BASIS, nullptr},
};

static bool fail_unknown(const command *chosen, const char *word, report *out)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    if (find_option(word, ~0U))
        return fail_usage(out, "%s takes no %s; see chiral %s --help", chosen->name, name,
                          chosen->name);
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        const option *meant = &options[guesses[i].meant];
        const char *value = guesses[i].value ? guesses[i].value : meant->value;
        if (strcmp(name, guesses[i].guess) == 0 && (meant->group & chosen->groups))
            return fail_usage(out, "unknown option %s; did you mean %s%s%s?", name, meant->name,
                              value ? " " : "", value ? value : "");
    }
    /* Without their dashes, which would make all short names look alike. */
    const char *names[OPTION_COUNT] = {};
    size_t count = 0;
    for (const option *row = options; row < options + OPTION_COUNT; row++)
        if (row->group & chosen->groups)
            names[count++] = row->name + strlen("--");
    const char *near = chiral_word_suggest(name + strspn(name, "-"), names, count);
    return near ? fail_usage(out, "unknown option %s; did you mean --%s?", name, near)
                : fail_usage(out, "unknown option %s; see chiral %s --help", name, chosen->name);
}

bool request_set(request *asked, const option *row, const char *text, report *out)
{
    asked->given[row - options] = text;
    if (!row->read || row->read(row, text, (char *)asked + row->field, out))
        return true;
    report_set_error(out, out->error.status, "%s: %s", row->name, out->error.message);
    return false;
}

/* Takes the option at `*word`, and moves on to its value if that is the next word. */
static bool take_option(request *asked, const command *chosen, char *const **word, report *out)
{
    const option *row = find_option(**word, chosen->groups);
    if (!row)
        return fail_unknown(chosen, **word, out);
    const char *equals = strchr(**word, '=');
    if (!row->value)
        return request_set(asked, row, equals ? equals + 1 : "on", out);

    /* A value may start with a minus, but an option in its place means that it was forgotten. */
    const char *text = equals ? equals + 1 : *++*word;
    if (!text || !*text || (!equals && find_option(text, chosen->groups)))
        return fail_usage(out, "%s needs a value: %s%s", row->name, row->value,
                          strstr(row->value, "COLOUR")
                              ? "; quote '#rrggbb', or the shell takes it for a comment"
                              : "");
    return request_set(asked, row, text, out);
}

static bool check_inputs(const request *asked, const command *chosen, report *out)
{
    const char *const *inputs = asked->inputs;
    if (!asked->input && !asked->given[OPTION_INPUTS_FROM])
        return fail_usage(out, "%s needs an input; usage: %s", chosen->name, chosen->synopsis);
    if (chosen->inputs == ONE_INPUT && asked->input_count > 1)
        return fail_usage(out, "%s takes one input, but got \"%s\" and \"%s\"; usage: %s",
                          chosen->name, inputs[0], inputs[1], chosen->synopsis);
    if (chosen->inputs != TWO_INPUTS)
        return true;
    if (asked->input_count != 2)
        return fail_usage(out, "%s takes two inputs, but got %zu; usage: %s", chosen->name,
                          asked->input_count, chosen->synopsis);
    return !(is_standard_input(inputs[0]) && is_standard_input(inputs[1])) ||
           fail_usage(out, "only one of the inputs can be standard input");
}

/* A camera file says all that there is to say of a camera. */
static bool check_camera_file(const request *asked, report *out)
{
    for (option_id id = 0; asked->given[OPTION_CAMERA_FILE] && id < OPTION_COUNT; id++)
        if (asked->given[id] && id != OPTION_CAMERA_FILE &&
            (options[id].group == GROUP_CAMERA || id == OPTION_VIEWS))
            return fail_usage(out,
                              "--camera-file and %s both describe the camera; give one of them",
                              options[id].name);
    return true;
}

static bool check_camera(const request *asked, report *out)
{
    static const option_id rivals[][2] = {
        {OPTION_CAMERA, OPTION_EYE}, {OPTION_CAMERA, OPTION_ORBIT}, {OPTION_CAMERA, OPTION_TARGET},
        {OPTION_CAMERA, OPTION_UP},  {OPTION_EYE, OPTION_ORBIT},    {OPTION_VIEWS, OPTION_CAMERA},
        {OPTION_VIEWS, OPTION_EYE}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (asked->given[rivals[i][0]] && asked->given[rivals[i][1]])
            return fail_usage(out, "%s and %s both place the camera; give one of them",
                              options[rivals[i][0]].name, options[rivals[i][1]].name);
    return check_camera_file(asked, out);
}

/* An option that a set of views would not heed is a mistake. */
static bool check_views(const request *asked, report *out)
{
    const char *const *given = asked->given;
    const bool has_set = given[OPTION_VIEWS] && !asked->views.takes_cameras;
    const chiral_views_layout layout = asked->views.set.layout;
    if (given[OPTION_SEED] && !(has_set && layout == CHIRAL_VIEWS_RANDOM))
        return fail_usage(out, "--seed is for --views random:N");
    if (given[OPTION_RADIUS] && (!has_set || asked->orbit.radius > 0))
        return fail_usage(out,
                          "--radius is for --views around the model, where --orbit gives no R");
    if (!given[OPTION_VIEWS])
        return true;
    if (given[OPTION_UP])
        return fail_usage(out, "--views keeps the basis's up at the top; give --basis, not --up");
    if (given[OPTION_ORBIT] && !(has_set && layout == CHIRAL_VIEWS_TURNTABLE))
        return fail_usage(out, "--orbit sets where a turntable starts, and --views %s is not one",
                          given[OPTION_VIEWS]);
    return has_set || !given[OPTION_TARGET] ||
           fail_usage(out, "--views cameras and --target both place the camera; give one of them");
}

request request_default(void)
{
    return (request){.settings = chiral_settings_default(),
                     .limits = chiral_limits_default(),
                     .shard = {1, 1},
                     .conversion = chiral_conversion_default()};
}

void request_release(request *asked)
{
    free(asked->inputs);
}

bool request_parse(request *asked, const command *chosen, char *const *words, report *out)
{
    *asked = request_default();
    asked->words = words;
    while (words[asked->word_count])
        asked->word_count++;
    if (!(asked->inputs = calloc(asked->word_count + 1, sizeof *asked->inputs)))
        return fail_memory(out);
    bool options_ended = false;
    for (char *const *word = words; *word && !asked->help; word++) {
        if (!options_ended && strcmp(*word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && (*word)[0] == '-' && (*word)[1]) {
            if (!take_option(asked, chosen, &word, out))
                return false;
        } else {
            asked->inputs[asked->input_count++] = *word;
        }
    }
    asked->input = asked->inputs[0];
    return asked->help || (check_inputs(asked, chosen, out) && check_camera(asked, out) &&
                           check_views(asked, out));
}

bool request_settings(const request *asked, const chiral_scene *scene, chiral_settings *settings,
                      report *out)
{
    request again = {.settings = chiral_scene_settings(scene)};
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (options[id].group == GROUP_PICTURE && asked->given[id] &&
            !request_set(&again, &options[id], asked->given[id], out))
            return false;
    *settings = again.settings;
    const uint32_t limit = asked->limits.picture_side;
    return (settings->width <= limit && settings->height <= limit) ||
           fail_usage(out,
                      "a picture of %ux%u passes the limit of %u pixels a side; lower --size, "
                      "or raise --max-picture-side",
                      settings->width, settings->height, limit);
}

/* The options of every command, and the request that they fill in. One table drives parsing,
 * --help, the man page and completion. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "passes.h"
#include "report.h"

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_PASS,
    OPTION_FRAMES,
    OPTION_FPS,
    OPTION_TIMED_FRAMES,
    OPTION_MEASURE,
    OPTION_LIST,

    OPTION_VIEWS,
    OPTION_SEED,
    OPTION_RADIUS,
    OPTION_LIGHT_BELOW,
    OPTION_DURATION,
    OPTION_SHEET,
    OPTION_COLUMNS,

    OPTION_INPUTS_FROM,
    OPTION_INPUT_ROOT,
    OPTION_MANIFEST,
    OPTION_RESUME,
    OPTION_TIME_LIMIT,
    OPTION_SHARD,

    OPTION_CAMERA_OUT,
    OPTION_TRANSFORMS,
    OPTION_LABELS,
    OPTION_DEPTH_SCALE,

    OPTION_GOLDEN,
    OPTION_UPDATE,
    OPTION_PRUNE,
    OPTION_JUNIT,
    OPTION_HTML,
    OPTION_DIFF,
    OPTION_TOLERANCE,
    OPTION_MAX_PIXELS,

    OPTION_MODEL_OUTPUT,
    OPTION_TO,
    OPTION_MODE,
    OPTION_SCALE,
    OPTION_SHIFT,
    OPTION_FLIP_FACES,
    OPTION_FORMAT,
    OPTION_FORCE,

    OPTION_SIZE,
    OPTION_SAMPLES,
    OPTION_BACKGROUND,
    OPTION_ENV,
    OPTION_SHADOWS,
    OPTION_AO,
    OPTION_GROUND_SHADOW,
    OPTION_GRID,
    OPTION_WIREFRAME,
    OPTION_AXES,
    OPTION_TONEMAP,
    OPTION_EXPOSURE,
    OPTION_POINT_SIZE,
    OPTION_LINE_WIDTH,

    OPTION_CAMERA,
    OPTION_CAMERA_FILE,
    OPTION_EYE,
    OPTION_ORBIT,
    OPTION_TARGET,
    OPTION_UP,
    OPTION_FOV,
    OPTION_ORTHO,

    OPTION_TIME,
    OPTION_ANIMATION,

    OPTION_BASIS_A,
    OPTION_BASIS_B,
    OPTION_MATCH_TOLERANCE,

    OPTION_BASIS,
    OPTION_SCENE,
    OPTION_VARIANT,
    OPTION_ASSET_ROOT,
    OPTION_STRICT,

    OPTION_MAX_PICTURE_SIDE,
    OPTION_MAX_TEXTURE_SIDE,
    OPTION_MAX_NESTING,
    OPTION_MAX_BYTES,
    OPTION_MAX_EXPANSION,
    OPTION_MAX_TRIANGLES,
    OPTION_MAX_NODES,

    OPTION_THREADS,
    OPTION_ISA,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

/* A command takes whole groups. */
typedef enum option_group {
    GROUP_OUTPUT = 1 << 0,
    GROUP_TIMING = 1 << 1,
    GROUP_LISTING = 1 << 2,
    GROUP_PICTURE = 1 << 3, /* These change the settings that the scene states. */
    GROUP_CAMERA = 1 << 4,
    GROUP_POSE = 1 << 5,
    GROUP_INPUT = 1 << 6,
    GROUP_LIMITS = 1 << 7,
    GROUP_GENERAL = 1 << 8,
    GROUP_SETS = 1 << 9,
    GROUP_BATCH = 1 << 10, /* None of these changes an output. */
    GROUP_WINDOW = 1 << 11,
    GROUP_CONVERT = 1 << 12,
    GROUP_DATASET = 1 << 13,
    GROUP_MATCH = 1 << 14,
    GROUP_DIFF = 1 << 15,
    GROUP_TOLERANCE = 1 << 16,
    GROUP_GOLDEN = 1 << 17,

    GROUPS_LOAD = GROUP_INPUT | GROUP_LIMITS | GROUP_GENERAL,
    GROUPS_VIEW = GROUP_PICTURE | GROUP_CAMERA | GROUP_POSE | GROUPS_LOAD
} option_group;

enum { MAX_FRAMES = 1000000 };

typedef struct view_choice {
    bool takes_cameras; /* The file's own, instead of the set. */
    chiral_views set;
} view_choice;

typedef struct shard_choice {
    uint32_t number, count; /* The number counts from 1. */
} shard_choice;

typedef struct request {
    const char *given[OPTION_COUNT]; /* Each option's value as typed last, or null. */
    char *const *words;              /* All that follow the command's name, up to a null. */
    size_t word_count;
    const char *input;
    const char **inputs; /* `input` is the first. */
    size_t input_count;

    const char *pass_paths[PASS_COUNT];
    uint32_t frames, measured_frames, list, columns;
    double fps;

    view_choice views;
    uint64_t seed;
    double radius, duration;

    shard_choice shard;
    double time_limit;

    chiral_settings settings; /* From the defaults: see request_settings. */

    chiral_vec3 eye, target, up;
    chiral_spherical orbit; /* The radius is 0 if it is to be fitted. */
    double fov_degrees, seconds;

    double depth_scale;

    chiral_tolerance tolerance;

    chiral_conversion conversion;
    chiral_file_format format;

    chiral_basis match_bases[2];
    double match_tolerance;

    chiral_basis basis;
    chiral_limits limits;
    uint32_t threads;
    chiral_isa isa;

    bool light_below, resume, ortho, update, prune, force, strict, json, help;
} request;

typedef struct option option;

/* Stores a value in `field`, or fails with the cause alone. */
typedef bool value_reader(const option *row, const char *text, void *field, report *out);

/* The words that a value may be, from 0; null past the last. */
typedef const char *word_list(uint32_t index);

struct option {
    option_group group;
    const char *name, *short_name;
    const char *value; /* What help shows, with '|' between choices; null for a switch. */
    const char *help;
    word_list *words;   /* Where `value` does not show them. Help lists them after its text. */
    value_reader *read; /* Null where the text in `given` is all there is. */
    size_t field;       /* Its offset in the request. */
    double low, high;   /* The range of a number. */
};

extern const option options[OPTION_COUNT];

typedef struct command {
    const char *name, *synopsis, *summary, *description, *examples;
    unsigned groups;
    enum { ONE_INPUT, TWO_INPUTS, MANY_INPUTS } inputs;
    bool (*run)(const request *asked, report *out);
    void (*print)(const report *out); /* The results for people; may be null. */
} command;

/* With no input and no option. */
request request_default(void);

/* Reads the words after the command's name. Release the request even if this fails. */
bool request_parse(request *asked, const command *chosen, char *const *words, report *out);
void request_release(request *asked);

/* As if the option had been typed with this value, which must outlive the request. */
bool request_set(request *asked, const option *row, const char *text, report *out);

/* What the scene states, with the options over it. */
bool request_settings(const request *asked, const chiral_scene *scene, chiral_settings *settings,
                      report *out);

extern const command render_command, view_command, info_command, bench_command;
extern const command convert_command, match_command;
extern const command compare_command, test_command;

#endif

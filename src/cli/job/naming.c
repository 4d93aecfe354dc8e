#include "naming.h"

#include "input.h"
#include "job.h"
#include "outputs.h"
#include "paths.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* The kinds that are not passes. In a folder, `ending` follows the input's name. */
static const struct {
    option_id option;
    const char *name, *ending;
} kinds[OUTPUT_KINDS] = {
    [OUTPUT_MOVIE] = {OPTION_OUTPUT, "movie", ".gif"},
    [OUTPUT_SHEET] = {OPTION_SHEET, "sheet", ".sheet.png"},
    [OUTPUT_CAMERAS] = {OPTION_CAMERA_OUT, "cameras", ".cameras.json"},
    [OUTPUT_LABELS] = {OPTION_LABELS, "labels", ".labels.json"},
    [OUTPUT_TRANSFORMS] = {OPTION_TRANSFORMS, "transforms", "/transforms.json"},
};

const char *output_kind_name(output_kind kind)
{
    return output_is_pass(kind) ? pass_name((pass)kind) : kinds[kind].name;
}

/* Completing a folder. */

/* Without its slash, a name that has no ending is a folder if it is one, or if only one will do. */
static bool means_folder(const char *typed, bool needs_many_files)
{
    if (text_ends_with(typed, "/"))
        return true;
    if (text_ends_with(typed, ".png") || text_ends_with(typed, ".npy") || output_is_stream(typed))
        return false;
    return is_folder(typed) || (needs_many_files && !strchr(basename(typed), '.'));
}

/* Adds whichever of the name, the view and the frame the folder does not tell yet. */
static char *complete_folder(const char *folder, output_kind kind, const request *asked)
{
    const bool is_pass = output_is_pass(kind);
    const bool lacks_name = !pattern_has(folder, FIELD_NAME);
    const bool lacks_view = is_pass && has_view_set(asked) && !pattern_has(folder, FIELD_VIEW);
    const bool lacks_frame =
        is_pass && input_is_sequence(asked) && !pattern_has(folder, FIELD_FRAME);
    char stem[64], ending[64], *pattern;
    snprintf(stem, sizeof stem, "%s%s%s%s%s", lacks_name ? "{name}" : "",
             lacks_name && (lacks_view || lacks_frame) ? "/" : "",
             !lacks_view           ? ""
             : view_word(asked, 0) ? "{view}"
                                   : "{view:03}",
             lacks_view && lacks_frame ? "-" : "", lacks_frame ? "{frame:04}" : "");
    if (is_pass)
        snprintf(ending, sizeof ending, ".%s%s", pass_name((pass)kind), pass_ending((pass)kind));
    const char *tail = !is_pass                            ? kinds[kind].ending
                       : (pass)kind == PASS_COLOR && *stem ? ".png"
                                                           : ending;
    return asprintf(&pattern, "%s%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", stem,
                    tail + !*stem) < 0
               ? nullptr
               : pattern;
}

/* Checking a pattern. */

static bool check_view_field(const char *pattern, output_kind kind, report *out)
{
    return pattern_has(pattern, FIELD_VIEW) ||
           fail_usage(
               out,
               "%s: each view needs a name of its own; put {view:03} in it, or give a folder%s",
               pattern, (pass)kind == PASS_COLOR ? ", a .gif or .webp, or --sheet" : "");
}

bool patterns_check_views(const output_patterns *patterns, report *out)
{
    for (output_kind kind = 0; output_is_pass(kind); kind++)
        if (patterns->of[kind] && !check_view_field(patterns->of[kind], kind, out))
            return false;
    return true;
}

static bool check_fields(const char *pattern, output_kind kind, const request *asked,
                         bool is_for_many, report *out)
{
    if (is_for_many && !pattern_has(pattern, FIELD_NAME))
        return fail_usage(out,
                          "%s: each input needs outputs of its own; give a folder such as out/, or "
                          "put {name} in the name",
                          pattern);
    if (!output_is_pass(kind))
        return !(pattern_has(pattern, FIELD_VIEW) || pattern_has(pattern, FIELD_FRAME)) ||
               fail_usage(
                   out, "%s: one file holds every view and frame, so leave out {view} and {frame}",
                   pattern);
    if (asked->given[OPTION_VIEWS] && !check_view_field(pattern, kind, out))
        return false;
    return !input_is_sequence(asked) || pattern_has(pattern, FIELD_FRAME) ||
           fail_usage(out,
                      "%s: each frame of a sequence needs a name of its own, such as "
                      "frame{frame:04}.png",
                      pattern);
}

static bool check_ending(const char *pattern, output_kind kind, report *out)
{
    if (text_ends_with(pattern, output_is_document(kind) ? ".json" : ".png") ||
        output_is_stream(pattern))
        return true;
    if (output_is_document(kind))
        return fail_usage(out, "%s: end the name in .json, or a folder's in /", pattern);
    if ((pass)kind == PASS_DEPTH16)
        return fail_usage(out, "%s: depth16 is a PNG file; end the name in .png", pattern);
    if (kind == OUTPUT_SHEET)
        return fail_usage(out, "%s: a sheet is a PNG file; end the name in .png", pattern);
    if ((pass)kind == PASS_COLOR)
        return fail_usage(out, "%s: end the name in .png, .gif or .webp, or a folder's in /",
                          pattern);
    return !output_is_pass(kind) || text_ends_with(pattern, ".npy") ||
           fail_usage(out, "%s: a pass's name ends in .npy for exact values, or .png to look at",
                      pattern);
}

/* -o names either the pictures or the movie. */
static const char *typed_for(output_kind kind, const request *asked)
{
    const char *picture = asked->pass_paths[PASS_COLOR];
    const bool is_movie =
        picture && (text_ends_with(picture, ".gif") || text_ends_with(picture, ".webp"));
    if (kind == OUTPUT_MOVIE || (pass)kind == PASS_COLOR)
        return is_movie == (kind == OUTPUT_MOVIE) ? picture : nullptr;
    return output_is_pass(kind) ? asked->pass_paths[kind] : asked->given[kinds[kind].option];
}

static bool read_overview(output_patterns *patterns, const char *typed, const request *asked,
                          report *out)
{
    patterns->overview = typed;
    if (!patterns->of[PASS_COLOR])
        return fail_usage(out,
                          "%s: a sheet of all inputs is made from their pictures; add -o "
                          "FOLDER/, or put {name} in the name for a sheet of each",
                          typed);
    if (asked->given[OPTION_SHARD])
        return fail_usage(out,
                          "%s: no shard has all inputs; make the sheet afterwards, with "
                          "--resume and without --shard",
                          typed);
    return pattern_check_spelling(typed, out) && output_check_stream(asked, typed, out) &&
           check_ending(typed, OUTPUT_SHEET, out);
}

bool patterns_read(output_patterns *patterns, const request *asked, bool is_for_many, report *out)
{
    const bool has_many_pictures = has_view_set(asked) || input_is_sequence(asked);
    bool has_any = false;
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        const char *typed = typed_for(kind, asked);
        if (!typed)
            continue;
        const bool is_for_folder =
            means_folder(typed, is_for_many || (has_many_pictures && output_is_pass(kind)));
        if (kind == OUTPUT_SHEET && is_for_many && !is_for_folder && !pattern_has_any(typed)) {
            if (!read_overview(patterns, typed, asked, out))
                return false;
            continue;
        }
        char *pattern = is_for_folder ? complete_folder(typed, kind, asked) : strdup(typed);
        if (!(patterns->of[kind] = pattern))
            return fail_memory(out);
        if (!pattern_check_spelling(typed, out) || !check_ending(pattern, kind, out) ||
            !check_fields(pattern, kind, asked, is_for_many, out) ||
            !pattern_check_neighbours(pattern, is_for_many, out) ||
            !output_check_stream(asked, pattern, out))
            return false;
        has_any = true;
        patterns->has_folder |= is_for_folder;
        patterns->makes_folders |= pattern_has_any(pattern);
    }
    if (asked->given[OPTION_DURATION] && !patterns->of[OUTPUT_MOVIE])
        return fail_usage(out,
                          "--duration is for an animated picture; end -o's name in .gif or .webp");
    if (asked->given[OPTION_DEPTH_SCALE] && !patterns->of[PASS_DEPTH16])
        return fail_usage(out, "--depth-scale is for 16-bit depth; add --pass depth16=FILE.png");
    if (asked->given[OPTION_COLUMNS] && !asked->given[OPTION_SHEET])
        return fail_usage(out, "--columns is for a contact sheet; add --sheet FILE.png");
    return has_any ||
           fail_usage(
               out, "render needs an output: -o FILE.png, -o FOLDER/, or -o - for standard output");
}

void patterns_release(output_patterns *patterns)
{
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        free(patterns->of[kind]);
}

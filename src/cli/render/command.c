/* chiral render: from the request to one job in this process, or to a batch. */
#include "batch.h"
#include "job/dataset.h"
#include "json.h"
#include "outputs.h"
#include "paths.h"

#include <string.h>

/* Saves the wait for a large input, where the names are known without it. */
static bool check_plain_names(const request *asked, const output_patterns *patterns, report *out)
{
    const char *paths[OUTPUT_KINDS];
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        paths[kind] =
            patterns->of[kind] && !strchr(patterns->of[kind], '{') ? patterns->of[kind] : NULL;
    return patterns->makes_folders ||
           outputs_check_files(paths, OUTPUT_KINDS, &asked->input, 1, out);
}

static void show_progress(void *bar, size_t done, size_t total)
{
    progress_show(bar, (double)done, 0, total);
}

static bool report_job(const job *work, const file_list *files, report *out)
{
    json_t *outputs = json_array();
    for (size_t i = 0; work->asked->json && i < files->count; i++)
        outputs = json_append(outputs, json_from_file(work, &files->items[i]));
    view first;
    return report_add(out, json_pack("{s:o}", "outputs", outputs)) &&
           job_view(work, 0, &first, out) && view_report(&first, work->asked, out);
}

static bool render_one(const request *asked, const output_patterns *patterns, report *out)
{
    const char *file = strcmp(asked->input, "-") == 0 ? "stdin" : basename(asked->input);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s",
             (int)(has_namesake(asked->input) ? strlen(file) : length_without_ending(file)), file);
    job work = {.asked = asked, .patterns = patterns, .name = name};
    file_list files = {0};
    bool ok = check_plain_names(asked, patterns, out) && job_open(&work, NULL, out) &&
              files_list(&work, (job_share){0, 1}, &files, out) &&
              files_prepare(&work, &files, out);
    progress_bar bar = progress_start("pictures");
    ok = ok && files_write(&work, &files, (progress_listener){show_progress, &bar}, out) &&
         report_job(&work, &files, out);
    files_release(&files);
    job_close(&work);
    return ok;
}

static bool run(const request *asked, report *out)
{
    output_patterns patterns = {0};
    const bool ok =
        patterns_read(&patterns, asked, has_many_inputs(asked), out) &&
        cameras_check_file(asked, has_many_inputs(asked), out) &&
        (batch_is_needed(asked, &patterns) ? batch_run : render_one)(asked, &patterns, out);
    patterns_release(&patterns);
    return ok;
}

const command render_command = {
    .name = "render",
    .synopsis = "chiral render INPUT... -o OUT.png|FOLDER/ [OPTION...]",
    .summary = "Draw models, scenes or whole folders to PNG files.",
    .description =
        "Draws a scene file or a glTF, GLB, OBJ, STL, PLY or 3MF model; - is standard input. "
        "With no options a model gets a lit, tightly framed three-quarter view. Each "
        "output is replaced whole or not at all. Folders of inputs are mirrored in the output "
        "folder, and a bad file does not stop the rest.",
    .examples = "  chiral render part.stl -o part.png --background transparent\n"
                "  chiral render room.glb -o room.png --camera 0 --pass depth=depth.npy\n"
                "  chiral render robot.obj -o front.png --basis unity --orbit 90,-90 --ortho\n"
                "  chiral render fox.glb -o 'walk{frame:03}.png' --animation Walk --fps 24\n"
                "  chiral render vase.glb -o spin.gif --views turntable:60 --size 400x400\n"
                "  chiral render models/ -o thumbnails/ --size 256x256 --resume\n",
    .groups = GROUP_OUTPUT | GROUP_SETS | GROUP_DATASET | GROUP_BATCH | GROUPS_VIEW,
    .takes_many_inputs = true,
    .run = run,
};

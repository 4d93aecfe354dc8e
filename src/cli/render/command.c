/* chiral render: from the request to one job in this process, or to a batch. */
#include "batch.h"
#include "job/dataset.h"
#include "single.h"

static bool run(const request *asked, report *out)
{
    output_patterns patterns = {};
    const bool ok =
        patterns_read(&patterns, asked, has_many_inputs(asked), out) &&
        cameras_check_file(asked, has_many_inputs(asked), out) &&
        (batch_is_needed(asked, &patterns) ? batch_run : single_run)(asked, &patterns, out);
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
    .inputs = MANY_INPUTS,
    .run = run,
};

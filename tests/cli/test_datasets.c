/* What turns pictures into a dataset: 16-bit depth, labels, and the same files from any run. */
#include "cli/program.h"

#include "base/memory.h"

#include <spng.h>
#include <stdlib.h>

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT };

#define SMALL " --size 64x48 --threads 1"

static uint16_t middle_sample(const char *path)
{
    size_t size;
    char *file = read_whole(path, &size);
    uint16_t samples[PIXELS];
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file, size);
    assert_int_equal(spng_decode_image(decoder, samples, sizeof samples, SPNG_FMT_PNG, 0), SPNG_OK);
    spng_ctx_free(decoder);
    free(file);
    return samples[PIXELS / 2 + WIDTH / 2];
}

static void depth16_has_a_scale_that_fits_or_is_refused(void **)
{
    static const struct {
        const char *options;
        double scale;
        uint16_t sample;
    } cases[] = {{"", 1000, 4000},
                 {"--eye 0,0,300 --fov 1", 100, 30000},
                 {"--eye 0,0,0.02", 1e6, 20000},
                 {"--eye 0,0,5e6 --ortho", 0.01, 50000},
                 {"--depth-scale 5000 --pass depth=exact.npy", 5000, 20000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const outcome done = expect_success(
            formatted("render square.json --pass depth16=d.png --json %s" SMALL, cases[i].options));
        assert_near(number_at(done.json, cases[i].scale == 5000 ? "outputs.1.depth_scale"
                                                                : "outputs.0.depth_scale"),
                    cases[i].scale, 0);
        assert_int_equal(middle_sample("d.png"), cases[i].sample);
    }
    assert_near(npy_value("exact.npy", PIXELS / 2 + WIDTH / 2), 4, 1e-6);
    expect_failure("render square.json --pass depth16=deep.png --depth-scale 20000" SMALL, 2,
                   "lower the scale");
    assert_false(exists("deep.png"));
}

static void labels_name_the_numbers_in_the_passes(void **)
{
    write_text("pair.json",
               "{\"materials\": {\"moss\": {\"color\": \"#408020\"}}, \"nodes\": ["
               "{\"name\": \"left \\\"one\\\"\", \"shape\": \"box\", \"translation\": [-1, 0, 0]},"
               "{\"name\": \"right\", \"translation\": [1, 0, 0], \"children\": [{\"children\": ["
               "{\"shape\": \"box\", \"material\": \"moss\"}]}]}]}");
    expect_success(
        "render pair.json --orbit 90,-90 --ortho --pass instance=i.npy --pass material=m.npy "
        "--pass albedo=albedo.png --labels labels.json" SMALL);
    json_t *labels = read_json("labels.json");
    const json_t *instances = json_at(labels, "instances"),
                 *materials = json_at(labels, "materials");
    const size_t left = PIXELS / 2 + 12, right = PIXELS / 2 + 52;
    assert_string_equal(
        text_at(json_array_get(instances, (size_t)npy_value("i.npy", left) - 1), "name"),
        "left \"one\"");
    assert_string_equal(
        text_at(json_array_get(instances, (size_t)npy_value("i.npy", right) - 1), "within"),
        "right");
    assert_true(
        json_is_null(json_at(json_array_get(materials, (size_t)npy_value("m.npy", left)), "name")));
    assert_true(json_is_true(
        json_at(json_array_get(materials, json_array_size(materials) - 1), "default")));
    assert_string_equal(
        text_at(json_array_get(materials, (size_t)npy_value("m.npy", right)), "name"), "moss");
    assert_int_equal(pixel_of("albedo.png", 52, HEIGHT / 2), 0x408020ff);
    json_decref(labels);
}

static void folders_shards_and_resume_give_the_same_dataset(void **)
{
    static const char *const files[] = {"wedge/000.png",          "wedge/001.depth16.png",
                                        "square/001.depth16.png", "square/000.uv.npy",
                                        "wedge.cameras.json",     "square.labels.json",
                                        "square/transforms.json"};
    static const char *const runs[][2] = {
        {"whole", ""}, {"parts", "--shard 2/2"}, {"parts", "--shard 1/2"}};
    expect_success("render wedge.obj --views turntable:2 --camera-out rig.json" SMALL);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *to = runs[i][0];
        expect_status(
            formatted(
                "render wedge.obj square.json --camera-file rig.json -o %s/ --pass depth16=%s/ "
                "--pass uv=%s/ --camera-out %s/ --labels %s/ --transforms %s/ --resume %s",
                to, to, to, to, to, to, runs[i][1]),
            0);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(
            files_are_equal(formatted("whole/%s", files[i]), formatted("parts/%s", files[i])));

    /* Other cameras make the outputs out of date. */
    const char *const resume =
        "render wedge.obj --camera-file rig.json --camera-out again.json -o again/ --resume";
    expect_status(resume, 0);
    expect_success("render wedge.obj --views turntable:3 --camera-out rig.json" SMALL);
    expect_status(resume, 0);
    assert_true(files_are_equal("again.json", "rig.json"));
    assert_false(files_are_equal("again/wedge/001.png", "whole/wedge/001.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth16_has_a_scale_that_fits_or_is_refused),
        cmocka_unit_test(labels_name_the_numbers_in_the_passes),
        cmocka_unit_test(folders_shards_and_resume_give_the_same_dataset),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}

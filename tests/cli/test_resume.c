/* A job done in pieces, by --resume or --shard, gives the files of one whole run. */
#include "cli/program.h"

static void assert_written(const char *arguments, int count)
{
    assert_int_equal((int)number_at(render_small(arguments, 0), "written"), count);
}

static void assert_same_outputs(const char *first, const char *second)
{
    shell(formatted("diff -r -x 'manifest*.jsonl' %s %s", first, second));
}

#define RESUME "in -o out/ --pass depth=out/ --resume"

static void only_what_is_missing_or_out_of_date_is_written(void **)
{
    shell("mkdir in; cp wedge.obj slide.gltf slide.bin in/");
    write_board("in");
    assert_written(RESUME, 6);
    assert_written(RESUME " --threads 3 --time-limit 100", 0);
    shell("rm out/wedge.png; echo spoilt >out/slide.depth.npy");
    assert_written(RESUME, 2);

    /* An edit that keeps the size and the time. */
    shell("cp -p in/wedge.obj old; sed 's/v 0 0 3/v 0 0 4/' old >in/wedge.obj; touch -r old "
          "in/wedge.obj");
    assert_written(RESUME, 2);

    /* A missing texture arrives, and then changes. */
    render_small("square.json -o in/wood.png", 0);
    assert_written(RESUME, 2);
    render_small("wedge.obj -o in/wood.png", 0);
    assert_written(RESUME, 2);

    assert_written(RESUME " --exposure 1", 6);
    assert_written(RESUME, 6);
    shell(": >out/.wedge.png.chiral-0.tmp");
    assert_written(RESUME, 0);
    assert_written("in -o fresh/ --pass depth=fresh/", 6);
    assert_same_outputs("out", "fresh");
    assert_string_equal(shell("wc -l <out/manifest.jsonl"), "3\n");
}

/* A pipe in the place of view 3 holds the run there. The supervisor may be behind its worker in
 * noting the job, and the worker behind its supervisor in dying and leaving the lock. */
static void stop_at_view_3(const char *folder, const char *signal)
{
    shell(formatted(
        "out=%s; mkdir -p $out/wedge; mkfifo $out/wedge/003.png;"
        "$chiral render wedge.obj --views sphere:6 -o $out/ --size 16x16 --threads 1 2>messages &"
        "while kill -0 $! && ! (test -f $out/wedge/002.png && grep -q pending $out/manifest.jsonl);"
        "do sleep 0.01; done;"
        "kill -%s $!; wait $! 2>/dev/null; test $? -gt 128 &&"
        "flock $out/manifest.jsonl rm $out/wedge/003.png",
        folder, signal));
}

static void a_stopped_run_goes_on_from_its_last_picture(void **)
{
    assert_written("wedge.obj --views sphere:6 -o whole/", 6);

    stop_at_view_3("ended", "TERM");
    assert_contains(shell("cat messages"), "1 left for --resume; 3 files written");
    assert_written("wedge.obj --views sphere:6 -o ended/ --resume", 3);
    assert_same_outputs("ended", "whole");

    /* A kill may also tear the manifest's last line, and leave a file half written. */
    stop_at_view_3("killed", "KILL");
    shell(
        "printf '{\"input\":\"wed' >>killed/manifest.jsonl; : >killed/wedge/.003.png.chiral-0.tmp");
    assert_written("wedge.obj --views sphere:6 -o killed/ --resume", 3);
    assert_same_outputs("killed", "whole");
    json_t *records = read_manifest("killed/manifest.jsonl");
    assert_int_equal(json_array_size(records), 1);
    assert_int_equal(json_array_size(json_at(records, "0.outputs")), 6);
    json_decref(records);
}

/* Views 4 and 5 are still those of the run before, which had other options. */
static void old_pictures_are_not_taken_for_those_of_a_stopped_run(void **)
{
    assert_written("wedge.obj --views sphere:6 -o stale/ --exposure 2", 6);
    shell("rm stale/wedge/00[0-3].png");
    stop_at_view_3("stale", "KILL");
    assert_written("wedge.obj --views sphere:6 -o stale/ --resume", 3);
}

#define PLAIN "wedge.obj --views turntable:4 -o 'plain/{view}.png'"

static void a_lone_input_keeps_a_manifest_only_until_it_is_done(void **)
{
    shell("mkdir plain; mkfifo plain/2.png; $chiral render " PLAIN " --size 16x16 --threads 1 &"
          "while kill -0 $! && ! test -f plain/1.png; do sleep 0.01; done;"
          "kill -KILL $!; wait $! 2>/dev/null; rm plain/2.png");
    assert_written(PLAIN " --resume", 2);

    /* A manifest that is there already is kept up to date. */
    render_small(PLAIN " --exposure 1", 0);
    assert_written(PLAIN " --exposure 1 --resume", 0);

    shell("rm -r plain");
    render_small(PLAIN, 0);
    assert_string_equal(files_below("plain"), "0.png 1.png 2.png 3.png ");

    shell("echo mine >plain/manifest.jsonl");
    render_small(PLAIN, 0);
    assert_string_equal(shell("cat plain/manifest.jsonl"), "mine\n");
}

static void assert_shards_add_up(const char *job, int shards, int files)
{
    shell("rm -rf out one");
    assert_written(job, files);
    shell("mv out one");
    int written = 0;
    for (int shard = 1; shard <= shards; shard++) {
        const int share = (int)number_at(
            render_small(formatted("%s --shard %d/%d", job, shard, shards), 0), "written");
        assert_in_range(share, 1, files - shards + 1);
        written += share;
    }
    assert_int_equal(written, files);
    assert_same_outputs("out", "one");
    shell(formatted("test $(ls out/manifest-*-of-%d.jsonl | wc -l) = %d", shards, shards));
    assert_written(formatted("%s --resume", job), 0);
}

static void shards_add_up_to_the_whole(void **)
{
    assert_shards_add_up("wedge.obj square.json slide.gltf -o out/", 2, 3);
    assert_shards_add_up("wedge.obj square.json slide.gltf -o out/ --views random:3", 2, 9);
    assert_shards_add_up("wedge.obj square.json -o out/ --views sides --sheet out/", 3, 14);
    assert_shards_add_up("slide.gltf --frames 5 -o out/all.gif --pass depth=out/", 3, 6);
    assert_written("wedge.obj -o spare/ --shard 2/2", 0);
    expect_failure("render wedge.obj -o out/ --shard 0/2", 2, "K from 1 to N");
}

static void gnu_parallel_runs_the_shards(void **)
{
    if (!*shell("parallel --version 2>/dev/null | grep GNU || true"))
        skip();
    shell("mkdir many; for i in 1 2 3 4 5; do cp wedge.obj many/$i.obj; done; export "
          "PARALLEL_HOME=$PWD;"
          "parallel -q \"$chiral\" render many -o spread/ --size 16x16 --threads 1 --shard {}/3 "
          "::: 1 2 3 2>&1");
    assert_written("many -o together/", 5);
    assert_same_outputs("spread", "together");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_missing_or_out_of_date_is_written),
        cmocka_unit_test(a_stopped_run_goes_on_from_its_last_picture),
        cmocka_unit_test(old_pictures_are_not_taken_for_those_of_a_stopped_run),
        cmocka_unit_test(a_lone_input_keeps_a_manifest_only_until_it_is_done),
        cmocka_unit_test(shards_add_up_to_the_whole),
        cmocka_unit_test(gnu_parallel_runs_the_shards),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}

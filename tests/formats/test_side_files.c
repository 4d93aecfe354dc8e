/* Finding side files as people name them, and only below the asset root. */
#include "models.h"
#include "support/scratch.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static outcome try_library(const char *reference, const char *root)
{
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "mtllib %s\nusemtl m\nv 0 0 0\nv 1 0 0\n", reference);
    write_text("model/a.obj", text);
    chiral_load_options options = chiral_load_options_default();
    options.asset_root = root;
    options.warnings.strict = true;
    return try_file("model/a.obj", &options);
}

static void side_files_stay_below_the_root(void **)
{
    char absolute[PATH_MAX];
    assert_int_equal(mkdir("model", 0700) | mkdir("model2", 0700), 0);
    write_text("model2/out.mtl", "newmtl m");
    assert_non_null(realpath("model2/out.mtl", absolute));
    assert_int_equal(symlink(absolute, "model/link.mtl") | symlink("../model2", "model/door"), 0);

    const char *const escapes[] = {"../model2/out.mtl", "..\\model2\\out.mtl", absolute, "link.mtl",
                                   "LINK.mtl",          "door/out.mtl"};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        expect_error(try_library(escapes[i], nullptr), "--asset-root");
        chiral_scene_destroy(expect_clean(try_library(escapes[i], ".")));
    }
    /* The message does not tell what exists outside. */
    expect_error(try_library("../model2/absent.mtl", nullptr), "leaves the model's folder");
    expect_error(try_text("{\"nodes\": [{\"model\": \"model/a.obj\"}]}"), "--asset-root");
}

static void side_files_are_regular(void **)
{
    assert_int_equal(mkdir("model", 0700), 0);
    assert_int_equal(mkfifo("model/pipe.mtl", 0600) | symlink("loop.mtl", "model/loop.mtl"), 0);
    expect_error(try_library("pipe.mtl", nullptr), "pipe.mtl is not a regular file");
    expect_error(try_library(".", nullptr), "is not a regular file");
    expect_error(try_library("loop.mtl", nullptr), "loop.mtl is not found");
}

static void side_files_may_be_escaped_or_unpacked(void **)
{
    assert_int_equal(mkdir("model", 0700) | mkdir("model/Textures", 0700), 0);
    write_text("model/Textures/my paint.mtl", "newmtl m");
    write_text("out.mtl", "newmtl m");
    const char *const found[] = {"Textures/my%20paint.mtl", "my paint.mtl",
                                 "file:///C:/old/my%20paint.mtl"};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        chiral_scene_destroy(expect_clean(try_library(found[i], nullptr)));
    expect_error(try_library("../my paint.mtl", nullptr), "--asset-root");
    expect_error(try_library("%2e%2e/out.mtl", nullptr), "is not found");
}

static void side_files_may_differ_in_any_letters_case(void **)
{
    assert_int_equal(mkdir("model", 0700), 0);
    write_text("model/Été Дуб.mtl", "newmtl m");
    write_text("model/caf\xe9.mtl", "newmtl m");
    chiral_scene_destroy(expect_clean(try_library("éTÉ дУБ.MTL", nullptr)));
    chiral_scene_destroy(expect_clean(try_library("CAF\xe9.mtl", nullptr)));
    expect_error(try_library("Ete Дуб.mtl", nullptr), "is not found");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(side_files_stay_below_the_root),
        scratch_test(side_files_are_regular),
        scratch_test(side_files_may_be_escaped_or_unpacked),
        scratch_test(side_files_may_differ_in_any_letters_case),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

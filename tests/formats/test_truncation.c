/* Files cut at every offset, and files with a byte changed. */
#include "formats/reader.h"
#include "models.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    bool declares_its_size;
} samples[] = {
    {"stl/binary_solid_header.stl", true}, {"ply/extra_properties_binary.ply", true},
    {"ply/faces_first_binary.ply", true},  {"ply/double_big_endian.ply", true},
    {"gltf_texture/embedded.glb", true},   {"../../fuzz/seeds/bambu.3mf", true},
    {"gltf/data_uri.gltf", false},         {"stl/ascii_tabs.stl", false},
    {"ply/concave_ngons.ply", false},      {"ply_colour/reference.ply", false},
    {"obj/continuation_crlf.obj", false},  {"obj_normals/negative_indices.obj", false},
};

static blob read_sample(size_t sample)
{
    char path[PATH_MAX];
    blob file;
    snprintf(path, sizeof path, CASES_FOLDER "/ordinary/%s", samples[sample].name);
    assert_true(file_read(path, UINT32_MAX, &file, nullptr));
    return file;
}

/* Whatever is accepted keeps the scene's invariants, and whatever is not says which file. */
static bool loads_soundly(const char *name, const blob *file, size_t size)
{
    chiral_load_options options = chiral_load_options_default();
    chiral_error error;
    options.threads = 1;
    chiral_scene *scene = chiral_scene_load_memory(file->bytes, size, name, &options, &error);
    if (!scene) {
        assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
        assert_contains(error.message, name);
        return false;
    }
    for (size_t i = 0; i < scene->parts.count; i++) {
        const chiral_mesh *geometry = &scene->parts.items[i].geometry;
        for (size_t corner = 0; geometry->indices && corner < geometry->index_count; corner++) {
            assert_true(geometry->indices[corner] < geometry->vertex_count);
            assert_true(vec3_is_finite(corner_position(scene, i, corner)));
            assert_true(!geometry->normals || vec3_is_finite(corner_normal(scene, i, corner)));
        }
    }
    chiral_scene_destroy(scene);
    return true;
}

static void files_cut_short_are_refused_or_sound(void **)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const blob file = read_sample(i);
        assert_true(loads_soundly(samples[i].name, &file, file.size));
        for (size_t size = 0; size < file.size; size++)
            if (loads_soundly(samples[i].name, &file, size) && samples[i].declares_its_size)
                fail_msg("%s was accepted with %zu bytes", samples[i].name, size);
        free(file.bytes);
    }
}

static void damaged_files_are_refused_or_sound(void **)
{
    uint64_t seed = 7;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const blob file = read_sample(i);
        for (int round = 0; round < 500; round++) {
            uint8_t *byte = &file.bytes[random_bits(&seed) % file.size], was = *byte;
            *byte = round % 2 ? (uint8_t)random_bits(&seed)
                              : file.bytes[random_bits(&seed) % file.size];
            loads_soundly(samples[i].name, &file, file.size);
            *byte = was;
        }
        free(file.bytes);
    }
}

/* Over a mebibyte, so that it is read a piece at a time. Facet i has a corner at x = i. */
enum { FACETS = 22000, LARGE_STL_BYTES = 84 + 50 * FACETS };

static blob write_large_stl(void)
{
    const blob file = {calloc(LARGE_STL_BYTES, 1), LARGE_STL_BYTES};
    if (!file.bytes)
        fail_msg("out of memory");
    memcpy(file.bytes + 80, &(uint32_t){FACETS}, 4);
    for (size_t i = 0; i < FACETS; i++)
        memcpy(file.bytes + 96 + 50 * i, (float[9]){(float)i, [4] = 1, [8] = 1}, 36);
    assert_true(file_replace("large.stl", &(byte_span){file.bytes, file.size}, 1, nullptr));
    return file;
}

static void a_large_stl_file_cut_short_is_refused(void **)
{
    free(write_large_stl().bytes);
    chiral_scene *scene = expect_clean(try_file("large.stl", nullptr));
    assert_int_equal(scene->drawn_elements, FACETS);
    assert_vector(corner_position(scene, 0, (size_t)3 * (FACETS - 1)), FACETS - 1, 0, 0);
    chiral_scene_destroy(scene);

    static const off_t sizes[] = {
        LARGE_STL_BYTES - 1, LARGE_STL_BYTES - 50, (1 << 20) + 1, 1 << 20, (1 << 20) - 1, 1024};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(truncate("large.stl", sizes[i]), 0);
        expect_error(try_file("large.stl", nullptr), "ends inside the triangles");
    }
}

static void a_large_stl_file_cut_while_it_is_read_is_refused(void **)
{
    const chiral_load_options options = chiral_load_options_default();
    chiral_error error;
    /* As loading leaves it, once it has seen the header and the file's size. */
    reader source = {.scene = chiral_scene_create(chiral_basis_default(), nullptr),
                     .options = &options,
                     .error = &error,
                     .name = "large.stl",
                     .parent = CHIRAL_NONE,
                     .file = {write_large_stl().bytes, 1024},
                     .unread_bytes = LARGE_STL_BYTES - 1024};
    source.descriptor = open("large.stl", O_RDONLY);
    assert_int_equal(truncate("large.stl", LARGE_STL_BYTES - 1), 0);
    assert_false(stl_read(&source));
    assert_contains(error.message, "cut short");
    close(source.descriptor);
    chiral_scene_destroy(source.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_cut_short_are_refused_or_sound),
        cmocka_unit_test(damaged_files_are_refused_or_sound),
        scratch_test(a_large_stl_file_cut_short_is_refused),
        scratch_test(a_large_stl_file_cut_while_it_is_read_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

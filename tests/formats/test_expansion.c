/* Small files that claim a great deal. */
#include "models.h"
#include "support/scratch.h"

#include <chiral/utility.h>

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#define GLTF(count, rest)                                                                          \
    "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}], \"meshes\": "                 \
    "[{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], \"accessors\": "                   \
    "[{\"componentType\": 5126, \"type\": \"VEC3\", \"count\": " #count rest "}]}"

static void an_accessor_without_data_cannot_claim_gigabytes(void **)
{
    expect_error(try_text(GLTF(300000000, "")), "250 times its size (--max-expansion)");
    expect_error(try_text(GLTF(3000000000, "")), "8589934592 bytes (--max-bytes)");
}

/* Its header says `side` pixels each way, and it holds one. */
static void write_claim(const char *path, uint32_t side)
{
    enum { CHUNK_TYPE = 12, WIDTH = 16, CHECKSUM = 29 };
    size_t size;
    uint8_t *png =
        chiral_image_encode_png(&(chiral_image){1, 1, (uint8_t[4]){}}, 0, &size, nullptr);
    memcpy(png + WIDTH, (uint32_t[]){__builtin_bswap32(side), __builtin_bswap32(side)}, 8);
    const uint32_t checksum = libdeflate_crc32(0, png + CHUNK_TYPE, CHECKSUM - CHUNK_TYPE);
    memcpy(png + CHECKSUM, &(uint32_t){__builtin_bswap32(checksum)}, 4);
    assert_true(chiral_file_save(path, png, size, nullptr));
    free(png);
}

static void textures_count_together(void **)
{
    write_text("a.json", "{\"nodes\": [{\"shape\": \"box\", \"material\": {\"color_map\": "
                         "\"a.png\", \"alpha_map\": \"a.png\", \"emissive_map\": \"b.png\"}}]}");
    write_claim("a.png", 100);
    write_claim("b.png", 100);
    chiral_load_options options = chiral_load_options_default();
    options.limits.unpacked_bytes = 2 * 4 * 100 * 100 + 4 * 12; /* With the box. */
    chiral_scene_destroy(expect_clean(try_file("a.json", &options)));
    options.limits.unpacked_bytes = 2 * 4 * 100 * 100 - 1;
    expect_error(try_file("a.json", &options), "b.png: with this texture");

    write_claim("a.png", 16384);
    expect_error(try_file("a.json", nullptr), "--max-expansion");
    options = chiral_load_options_default();
    options.limits.expansion = 10000000;
    chiral_scene_destroy(expect_clean(try_file("a.json", &options)));
}

static void a_side_file_counts_each_time_that_it_is_read_again(void **)
{
    static const float numbers[1000] = {[3] = 1, [7] = 1};
    assert_true(chiral_file_save("a.bin", numbers, sizeof numbers, nullptr));
    write_text("a.gltf", GLTF(3, ", \"bufferView\": 0}], \"bufferViews\": [{\"buffer\": 0, "
                                 "\"byteLength\": 36}], \"buffers\": [{\"uri\": \"a.bin\", "
                                 "\"byteLength\": 36"));
    write_text("a.json", "{\"nodes\": [{\"model\": \"a.gltf\"}, {\"model\": \"a.gltf\", \"basis\": "
                         "\"unity\"}, {\"model\": \"a.gltf\", \"basis\": \"ros\"}]}");
    chiral_load_options options = chiral_load_options_default();
    options.limits.unpacked_bytes = 3 * sizeof numbers;
    chiral_scene_destroy(expect_clean(try_file("a.json", &options)));
    options.limits.unpacked_bytes = 2 * sizeof numbers;
    expect_error(try_file("a.json", &options), "a.bin is read so often");
}

static void shapes_are_counted_before_they_are_built(void **)
{
    char text[16384] = "{\"nodes\": [{}";
    for (int i = 1; i <= 200; i++)
        sprintf(text + strlen(text),
                ",{\"shape\":{\"type\":\"torus\",\"segments\":1024,\"radius\":%d}}%s", i,
                i < 200 ? "" : "]}");
    expect_error(try_text(text), "--max-expansion");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_accessor_without_data_cannot_claim_gigabytes),
        scratch_test(textures_count_together),
        scratch_test(a_side_file_counts_each_time_that_it_is_read_again),
        cmocka_unit_test(shapes_are_counted_before_they_are_built),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

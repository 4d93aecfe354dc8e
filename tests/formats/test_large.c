/* Files of many chunks: a strip of quads in each format, far from the origin. */
#include "models.h"
#include "support/scratch.h"

#include <string.h>

enum { QUADS = 20000, VERTICES = 2 * QUADS + 2, FAR = 4000000 };

/* The vertex at a corner of the strip's triangles. */
static int vertex_at(int corner)
{
    static const int offsets[6] = {0, 2, 3, 0, 3, 1};
    return 2 * (corner / 6) + offsets[corner % 6];
}

static vec3 position_of(int vertex)
{
    const int column = vertex / 2;
    return (vec3){FAR + column, vertex % 2, 0};
}

static void print_position(FILE *file, const char *before, int vertex)
{
    const vec3 at = position_of(vertex);
    fprintf(file, "%s%.3f %.3f %.3f\r\n", before, at.x, at.y, at.z);
}

static void write_position(FILE *file, int vertex)
{
    float xyz[3];
    vec3_to_floats(position_of(vertex), xyz);
    fwrite(xyz, sizeof xyz, 1, file);
}

static void write_obj(FILE *file)
{
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        print_position(file, "v \\\r\n", vertex);
        if (vertex % 2 == 1 && vertex > 1)
            fprintf(file, "f -4 -2 \\\r\n%d -3\r\n", vertex + 1);
    }
}

static void write_ascii_stl(FILE *file)
{
    fputs("solid\n", file);
    for (int corner = 0; corner < 6 * QUADS; corner++) {
        print_position(file, corner % 3 ? "vertex " : "facet normal 0 0 0\nouter loop\nvertex ",
                       vertex_at(corner));
        fputs(corner % 3 == 2 ? "endloop\nendfacet\n" : "", file);
    }
}

static void write_binary_stl(FILE *file)
{
    static const char zeros[80];
    fwrite(zeros, 80, 1, file);
    fwrite(&(uint32_t){2 * QUADS}, 4, 1, file);
    for (int corner = 0; corner < 6 * QUADS; corner++) {
        fwrite(zeros, 12, corner % 3 == 0, file);
        write_position(file, vertex_at(corner));
        fwrite(zeros, 2, corner % 3 == 2, file);
    }
}

static void write_ply_header(FILE *file, const char *format)
{
    fprintf(file,
            "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
            "property float z\nelement face %d\nproperty list int int vertex_indices\nend_header\n",
            format, VERTICES, QUADS);
}

static void write_ascii_ply(FILE *file)
{
    write_ply_header(file, "ascii");
    for (int vertex = 0; vertex < VERTICES; vertex++)
        print_position(file, "", vertex);
    for (int first = 0; first < 2 * QUADS; first += 2)
        fprintf(file, "4 %d %d %d %d\n", first, first + 2, first + 3, first + 1);
}

static void write_binary_ply(FILE *file)
{
    write_ply_header(file, "binary_little_endian");
    for (int vertex = 0; vertex < VERTICES; vertex++)
        write_position(file, vertex);
    for (int32_t first = 0; first < 2 * QUADS; first += 2)
        fwrite((int32_t[]){4, first, first + 2, first + 3, first + 1}, 4, 5, file);
}

static void write_strip(void (*write)(FILE *file), const char *ending)
{
    FILE *file = fopen("strip", "wb");
    assert_non_null(file);
    write(file);
    fputs(ending, file);
    assert_int_equal(fclose(file), 0);
}

static void chunks_join_in_the_files_order(void **)
{
    void (*const writers[])(FILE *) = {write_obj, write_ascii_stl, write_binary_stl,
                                       write_ascii_ply, write_binary_ply};
    chiral_load_options options = chiral_load_options_default();
    options.threads = 3;
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        write_strip(writers[i], "");
        chiral_scene *scene = expect_clean(try_file("strip", &options));
        assert_int_equal(scene->drawn_elements, 2 * QUADS);
        assert_near(scene->meshes.items[0].origin.x, FAR, QUADS);
        assert_in_range(scene->parts.items[0].geometry.vertex_count, VERTICES, VERTICES + 100);
        for (int corner = 0; corner < 6 * QUADS; corner++) {
            const vec3 expected = position_of(vertex_at(corner));
            assert_vector(corner_position(scene, 0, corner), expected.x, expected.y, expected.z);
            assert_vector(corner_normal(scene, 0, corner), 0, 0, 1);
        }
        chiral_scene_destroy(scene);
    }
}

/* More than a thousand chunks, so that memory is given back while they are parsed and joined. A
 * point's three bytes are its number. */
static void nothing_is_given_back_before_it_is_read(void **)
{
    enum { POINTS = 9000000, ROW = 1000 };
    FILE *file = fopen("cloud.ply", "w");
    fprintf(file,
            "ply\nformat binary_little_endian 1.0\nelement vertex %d\n"
            "property uchar x\nproperty uchar y\nproperty uchar z\nend_header\n",
            POINTS);
    for (uint32_t first = 0; first < POINTS; first += ROW) {
        uint8_t row[ROW][3];
        for (uint32_t i = 0; i < ROW; i++)
            memcpy(row[i], &(uint32_t){first + i}, sizeof *row);
        assert_int_equal(fwrite(row, sizeof row, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);

    chiral_scene *scene = expect_clean(try_file("cloud.ply", nullptr));
    const float *position = scene->parts.items[0].geometry.positions;
    uint32_t right = 0;
    for (uint32_t i = 0; i < POINTS; i++, position += 3)
        right += position[0] + 256 * position[1] + 65536 * position[2] == (float)i;
    assert_int_equal(right, POINTS);
    chiral_scene_destroy(scene);
}

static void lines_are_counted_across_chunks(void **)
{
    char place[32];
    snprintf(place, sizeof place, "line %d:", 2 * VERTICES + 2 * QUADS + 1);
    write_strip(write_obj, "f 1 2 99999\n");
    expect_error(try_file("strip", nullptr), place);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(chunks_join_in_the_files_order),
        scratch_test(nothing_is_given_back_before_it_is_read),
        scratch_test(lines_are_counted_across_chunks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* 3MF: geometry, its XML, and what is refused. */
#include "packages.h"
#include "support/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void transforms_compose_and_come_out_in_millimetres(void **)
{
    chiral_scene *scene = expect_clean(try_seed(SEEDS "materials.parts"));
    assert_string_equal(scene->format, "3MF");
    assert_vector(chiral_axis_vector(scene->basis.up), 0, 0, 1);
    assert_string_equal(scene->nodes.items[1].name, "swatch");
    /* The component turns x into y. */
    assert_bounds(scene, vec3_scale((vec3){11, 2, 3}, 25.4), vec3_scale((vec3){11, 6, 7}, 25.4));
    chiral_scene_destroy(scene);

    scene = expect_clean(try_parts(
        MODEL(PRODUCTION "unit='centimeter'",
              "<object id='1'><components><component p:path='/b.model' "
              "objectid='1' transform='1 0 0 0 1 0 0 0 1 2 0 0'/>"
              "</components></object>") "=== b.model\n<model unit='meter'>"
                                        "<resources>" OBJECT(1, WHOLE) "</resources></model>"));
    assert_bounds(scene, (vec3){20, 0, 0}, (vec3){1020, 0, 1000});
    chiral_scene_destroy(scene);
}

static void other_namespaces_are_passed_over(void **)
{
    /* clang-format off */
    chiral_scene *scene = expect_clean(try_parts(
        "=== 3D/3dmodel.model\n<c:model xmlns:c='" SCHEMAS "core/2015/02' xmlns='urn:x' "
        "xmlns:x='urn:x' xmlns:m='" SCHEMAS "material/2015/02' x:unit='inch'><c:resources>"
        "<object id='1'/><m:object id='1'/><x:colorgroup id='2'><m:color/></x:colorgroup>"
        "<c:object id='1'><c:mesh><c:vertices><vertex x='9' y='9' z='9'/>"
        "<c:vertex xmlns:c='urn:x' x='9' y='9' z='9'/><c:vertex x='0' y='0' z='0'/>"
        "<c:vertex x:x='9' x='1' y='0' z='0'/><c:vertex x='0' y='0' z='1'/></c:vertices>"
        "<x:beamlattice/><c:triangles><x:triangle/><c:triangle " WHOLE "/></c:triangles></c:mesh>"
        "</c:object></c:resources>"
        "<c:build><item objectid='1'/><c:item objectid='1' x:path='/b'/></c:build></c:model>"));
    /* clang-format on */
    assert_int_equal(scene->drawn_elements, 1);
    assert_bounds(scene, (vec3){}, (vec3){1, 0, 1});
    chiral_scene_destroy(scene);
}

enum { LONG_RUN = 20000 };

/* A zigzag strip, with a run of vertices in its middle that `wrapper` hides. Each run spans several
 * of the pieces that are parsed apart. `last` follows the triangles, before one more run. */
static outcome try_long_part(const char *const wrapper[2], const char *last)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("=== 3D/3dmodel.model\n<model xmlns='" SCHEMAS "core/2015/02' xmlns:x='urn:x'>"
          "<resources><object id='1'><mesh><vertices>",
          out);
    for (int i = 0; i < LONG_RUN + 2; i++) {
        fprintf(out, "<vertex x='%d' y='%d' z='0'/>%s", i, i % 2, i % 3 ? "\n" : "\r\n");
        for (int k = 0; i == LONG_RUN / 2 && k < LONG_RUN; k++)
            fprintf(out, "%s<vertex x='9' y='9' z='9'/>\n%s", k == 0 ? wrapper[0] : "",
                    k == LONG_RUN - 1 ? wrapper[1] : "");
    }
    fputs("</vertices><triangles>", out);
    for (int i = 0; i < LONG_RUN; i++)
        fprintf(out, "<triangle v1='%d' v2='%d' v3='%d'/>\n", i, i + 1, i + 2);
    fputs(last, out);
    for (int i = 0; i < LONG_RUN; i++)
        fputs("<x:note a='b'/>", out);
    fputs("</triangles></mesh></object></resources><build><item objectid='1'/></build></model>",
          out);
    assert_int_equal(fclose(out), 0);
    const outcome result = try_parts(text);
    free(text);
    return result;
}

static void a_long_part_reads_as_a_short_one(void **)
{
    static const char *const wrappers[][2] = {
        {"<!--", "-->"},
        {"<![CDATA[", "]]>"},
        {"<?note ", "?>"},
        {"<x:a>", "</x:a>"},
        {"</vertices><vertices xmlns='urn:x'>", "</vertices><vertices>"},
        {"</vertices><c:vertices xmlns:c='" SCHEMAS "core/2015/02' xmlns='urn:x'>",
         "</c:vertices><vertices>"}};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        chiral_scene *scene = expect_clean(try_long_part(wrappers[i], ""));
        assert_int_equal(scene->drawn_elements, LONG_RUN);
        for (size_t k = 0; k < LONG_RUN; k++)
            assert_vector(corner_position(scene, 0, 3 * k + 1), (double)k + 1, k % 2 == 0, 0);
        chiral_scene_destroy(scene);
    }
    /* After three runs of lines. */
    expect_error(try_long_part(wrappers[0], "<triangle v1='a'/>"), "line 60003: <triangle>: v1");
    expect_error(try_long_part(wrappers[3], "\n<triangle v1=/>"), "line 60004: invalid XML");
}

static void faults_are_named(void **)
{
    static const char *const errors[][2] = {
        {"=== a.txt\nb", "holds no 3MF model"},
        {"=== 3D/3dmodel.model\n<model><resources>", "line 1: invalid XML: it ends early"},
        {"=== 3D/3dmodel.model\n<model/>", "no geometry"},
        {"=== 3D/3dmodel.model\n<!DOCTYPE m [<!ENTITY a 'aa'>]><model>&a;</model>", "DOCTYPE"},
        {MODEL("", "\n" OBJECT(1, "v1='0' v2='1' v3='3'")), "line 2: <triangle>: vertex index 3"},
        {MODEL("", OBJECT(1, "v1='0' v2='1'")), "v3 is missing"},
        {MODEL("", OBJECT(1, "v1='0' v2='1' v3='-2'")), "not a whole number"},
        {MODEL("", "<object id='1'><mesh><vertices><vertex x='0,5'/>"), "comma"},
        {MODEL("", OBJECT(2, WHOLE)), "has no object 1"},
        {MODEL("", OBJECT(1, WHOLE) OBJECT(1, WHOLE)), "used twice"},
        {MODEL("unit='cubit'", ""), "cubit"},
        {MODEL("xmlns:b='urn:beams' requiredextensions='b'", ""), "urn:beams is not read"},
        {MODEL("", "<colorgroup id='2'><color color='red'/></colorgroup>"), "#RRGGBB"},
        {MODEL("", "<object id='1'><components><component objectid='1'/></components></object>"),
         "cycle"},
        {MODEL("", "<m:colorgroup/>"), "unbound prefix"},
        {MODEL("xmlns='urn:x'", OBJECT(1, WHOLE)), "its root is <model> of urn:x"},
        {MODEL(PRODUCTION, "<object id='1'><components><component objectid='1' p:path='/b'/>"),
         "/b is not in the archive"},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        expect_error(try_parts(errors[i][0]), errors[i][1]);

    static const char *const warnings[][2] = {
        {MODEL("", OBJECT(1, WHOLE "pid='5' p1='0'")), "property group 5 does not exist"},
        {MODEL("", "<texture2d id='2' path='/a.png'/><texture2dgroup id='3' texid='2'/>" OBJECT(
                       1, WHOLE)),
         "/a.png is not in the archive"},
    };
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        chiral_scene_destroy(expect_warning(try_parts(warnings[i][0]), warnings[i][1]));
}

/* The archive is whole, so it is the XML and the JSON that must notice. */
static void a_part_cut_anywhere_is_refused(void **)
{
    blob parts;
    assert_true(file_read(SEEDS "bambu.parts", UINT32_MAX, &parts, nullptr));
    const char *text = (const char *)parts.bytes;
    for (const char *name = text; name;) {
        const char *data = strchr(name, '\n') + 1;
        name = strstr(data, "=== ");
        const char *end = name ? name : text + parts.size;
        for (const char *cut = data + 1; cut < end - 1; cut++) {
            char cut_short[4096];
            snprintf(cut_short, sizeof cut_short, "%.*s%s", (int)(cut - text), text, end);
            expect_error(try_parts(cut_short), ": invalid ");
        }
    }
    free(parts.bytes);
}

static void small_files_that_expand_are_refused(void **)
{
    char text[16384] = "=== 3D/3dmodel.model\n<model><resources>" OBJECT(0, WHOLE);
    for (int id = 1; id <= 70; id++)
        sprintf(text + strlen(text),
                "<object id='%d'><components><component objectid='%d'/><component objectid='%d'/>"
                "</components></object>%s",
                id, id - 1, id - 1,
                id < 70 ? "" : "</resources><build><item objectid='70'/></build></model>");
    expect_error(try_parts(text), "limit of 10000000 nodes");

    char *end = stpcpy(text, "=== 3D/3dmodel.model\n<model>");
    for (int depth = 0; depth < 300; depth++)
        end = stpcpy(end, "<a>");
    expect_error(try_parts(text), "nested too deep");

    /* The directory's unpacked size: far more than the data, and then less. */
    static const char model[] = MODEL("", OBJECT(1, WHOLE));
    const blob archive = archive_pack(model, strlen(model));
    uint8_t *size = (uint8_t *)memmem(archive.bytes, archive.size, "PK\1\2", 4) + 24;
    size[3] = 0x7f;
    expect_error(try_bytes("a.3mf", archive.bytes, archive.size), "--max-expansion");
    size[3] = 0;
    size[0]--;
    expect_error(try_bytes("a.3mf", archive.bytes, archive.size), "3dmodel.model is damaged");
    size[0]++;
    *(char *)memmem(archive.bytes, archive.size, "1' y", 4) = '2';
    expect_error(try_bytes("a.3mf", archive.bytes, archive.size), "3dmodel.model is damaged");
    free(archive.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_compose_and_come_out_in_millimetres),
        cmocka_unit_test(other_namespaces_are_passed_over),
        cmocka_unit_test(a_long_part_reads_as_a_short_one),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_part_cut_anywhere_is_refused),
        cmocka_unit_test(small_files_that_expand_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* The results of chiral info, laid out for people. */
#include "info.h"

#include "json.h"
#include "text.h"

#include <math.h>

/* Deeper nodes show their depth as a number, so that lines stay short. */
enum { DEEPEST_INDENT = 16 };

static void print_name(const json_t *item)
{
    const char *name = member_text(item, "name");
    printf("%.0f", member_number(item, "index"));
    if (name && *name) {
        printf(" \"");
        text_print(stdout, name);
        putchar('"');
    }
}

/* Those of the three counts that are not zero. */
static void print_counts(const json_t *counts, const char *const words[3][2])
{
    const char *separator = "  ";
    for (int i = 0; i < 3; i++) {
        const double count = member_number(counts, words[i][1]);
        if (count > 0) {
            printf("%s%.0f %s", separator, count, words[i][count > 1]);
            separator = ", ";
        }
    }
}

static const char *const geometry_words[3][2] = {
    {"triangle", "triangles"}, {"line", "lines"}, {"point", "points"}};

static void print_camera(const json_t *camera)
{
    const json_t *lens = json_object_get(camera, "lens");
    print_name(camera);
    if (json_object_get(lens, "fov"))
        printf("  perspective, %g degrees", member_number(lens, "fov"));
    else
        printf("  parallel, %g high", member_number(lens, "height"));
    printf(", on node %.0f", member_number(camera, "node"));
}

static void print_light(const json_t *light)
{
    print_name(light);
    printf("  %s, intensity %g, on node %.0f", member_text(light, "type"),
           member_number(light, "intensity"), member_number(light, "node"));
}

static void print_animation(const json_t *animation)
{
    print_name(animation);
    printf("  %g to %g s", member_number(animation, "start"), member_number(animation, "end"));
}

static chiral_transform read_transform(const json_t *rows)
{
    chiral_transform transform;
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 4; column++)
            transform.m[row][column] =
                json_number_value(json_array_get(json_array_get(rows, row), column));
    return transform;
}

/* What is left of a zero after arithmetic would only distract. */
static void print_vector(const char *label, chiral_vec3 vector)
{
    const double least = 1e-9 * fmax(fabs(vector.x), fmax(fabs(vector.y), fabs(vector.z)));
    const double values[] = {vector.x, vector.y, vector.z};
    for (int i = 0; i < 3; i++)
        printf("%s%.7g", i ? "," : label, fabs(values[i]) > least ? values[i] : 0);
}

static void print_rotation(chiral_quat q)
{
    const double sine = copysign(sqrt(q.x * q.x + q.y * q.y + q.z * q.z), q.w);
    if (fabs(sine) < 1e-7)
        return;
    /* The library's arctangent, since libm's is kept out of the program. */
    const chiral_spherical half_turn =
        chiral_spherical_from_cartesian(chiral_basis_default(), (chiral_vec3){sine, fabs(q.w), 0});
    printf("  turned %.5g", 2 * half_turn.theta_degrees);
    print_vector(" about ",
                 (chiral_vec3){round(1e4 * q.x / sine) / 1e4, round(1e4 * q.y / sine) / 1e4,
                               round(1e4 * q.z / sine) / 1e4});
}

/* As its factors or, if it shears and so has none, as where it takes the axes. */
static void print_world(const json_t *rows)
{
    const chiral_transform world = read_transform(rows);
    chiral_trs factors;
    const bool has_factors = chiral_transform_decompose(&world, &factors);
    print_vector("  at ", factors.translation);
    if (!has_factors) {
        static const char *const labels[] = {"  sheared: x to ", " y to ", " z to "};
        for (int i = 0; i < 3; i++)
            print_vector(labels[i], (chiral_vec3){world.m[0][i], world.m[1][i], world.m[2][i]});
        return;
    }
    const chiral_vec3 scale = factors.scale;
    print_rotation(factors.rotation);
    if (fabs(scale.x - 1) + fabs(scale.y - 1) + fabs(scale.z - 1) > 1e-6)
        print_vector("  scaled ", scale);
}

static void print_node(const json_t *node)
{
    const int depth = (int)member_number(node, "depth");
    printf("%*s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT)
        printf("(depth %d) ", depth);
    print_name(node);
    print_counts(node, geometry_words);
    if (json_is_integer(json_object_get(node, "skin")))
        printf(", skinned");
    if (json_is_true(json_object_get(node, "mirrored")))
        printf("  MIRRORED");
    if (json_is_true(json_object_get(node, "inside_out")))
        printf("  INSIDE OUT");
    print_world(json_object_get(node, "world"));
}

static void print_list(const json_t *results, const char *key, void (*print_item)(const json_t *))
{
    const json_t *list = json_object_get(results, key);
    const size_t listed = json_array_size(list);
    const size_t count = (size_t)member_number(json_object_get(results, "counts"), key);
    printf(count ? "%-12s%zu\n" : "%-12snone\n", key, count);
    for (size_t i = 0; i < listed; i++) {
        printf("  ");
        print_item(json_array_get(list, i));
        putchar('\n');
    }
    if (listed < count)
        printf("  ... and %zu more; --list N shows N\n", count - listed);
}

static void print_bounds(const json_t *bounds)
{
    if (json_is_null(bounds)) {
        puts("bounds      none");
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double low = json_number_value(json_array_get(json_object_get(bounds, "min"), axis));
        const double high = json_number_value(json_array_get(json_object_get(bounds, "max"), axis));
        printf("%-12s%c %.7g to %.7g (%.6g)\n", axis ? "" : "bounds", "xyz"[axis], low, high,
               high - low);
    }
}

static void print_flags(const json_t *counts)
{
    const double mirrored = member_number(counts, "mirrored_nodes"),
                 inside_out = member_number(counts, "inside_out_meshes");
    if (mirrored > 0)
        printf("mirrored    %.0f %s a negative determinant in the world\n", mirrored,
               mirrored > 1 ? "nodes have" : "node has");
    if (inside_out > 0)
        printf("inside out  %.0f closed %s inwards\n", inside_out,
               inside_out > 1 ? "meshes face" : "mesh faces");
}

static void print_problems(json_t *warnings)
{
    const size_t count = json_object_size(warnings);
    printf(count ? "%-12s%zu\n" : "%-12snone\n", "problems", count);
    for (void *at = json_object_iter(warnings); at; at = json_object_iter_next(warnings, at)) {
        printf("  ");
        text_print(stdout, json_object_iter_key(at));
        putchar('\n');
    }
}

void info_print(const report *out)
{
    static const char *const content_words[3][2] = {
        {"mesh", "meshes"}, {"material", "materials"}, {"image", "images"}};
    const json_t *results = out->results;

    text_print(stdout, member_text(results, "input"));
    printf("\nformat      %s\n", member_text(results, "format"));
    printf("basis       ");
    print_basis(json_object_get(results, "basis"));
    printf("draws     ");
    print_counts(json_object_get(results, "counts"), geometry_words);
    printf("\nholds     ");
    print_counts(json_object_get(results, "counts"), content_words);
    putchar('\n');
    print_flags(json_object_get(results, "counts"));
    print_bounds(json_object_get(results, "bounds"));
    print_list(results, "cameras", print_camera);
    print_list(results, "lights", print_light);
    print_list(results, "animations", print_animation);
    print_list(results, "nodes", print_node);
    print_problems(out->warnings);
}

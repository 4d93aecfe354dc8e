/* The results of chiral match, laid out for people. */
#include "match.h"

#include "json.h"
#include "text.h"

static void print_side(const char *label, const json_t *side)
{
    printf("%-12s", label);
    text_print(stdout, member_text(side, "input"));
    printf(", read as ");
    print_basis(json_object_get(side, "basis"));
}

/* Each row is one of B's coordinates, such as "y = -2.5 z + 4". */
static void print_matrix(const json_t *rows)
{
    for (size_t i = 0; i < 3; i++) {
        const json_t *row = json_array_get(rows, i);
        printf("%-12s%c = ", i ? "" : "B from A", "xyz"[i]);
        for (size_t column = 0; column < 3; column++) {
            const double factor = json_number_value(json_array_get(row, column));
            if (factor == 1 || factor == -1)
                printf("%s%c", factor < 0 ? "-" : "", "xyz"[column]);
            else if (factor != 0)
                printf("%.9g %c", factor, "xyz"[column]);
        }
        const double shift = json_number_value(json_array_get(row, 3));
        if (shift != 0)
            printf(" %c %.15g", shift < 0 ? '-' : '+', shift < 0 ? -shift : shift);
        putchar('\n');
    }
}

static void print_faces(const json_t *results)
{
    const double share = member_number(results, "reversed_share");
    if (json_is_true(json_object_get(results, "vertices_only")))
        puts("faces       not compared, since one of the two is a point cloud");
    else if (share > 0 && share < 1)
        printf("faces       %.3g%% of B's area faces the other way; --pass facing shows where\n",
               100 * share);
    else if (json_is_null(json_object_get(results, "inside_out")))
        puts("faces       no telling if it is inside out: it has no sides, or they are alike");
}

void match_print(const report *out)
{
    const json_t *results = out->results, *matrix = json_object_get(results, "matrix");
    puts(member_text(results, "verdict"));
    print_side("A", json_object_get(results, "a"));
    print_side("B", json_object_get(results, "b"));
    if (json_is_null(matrix)) {
        printf("No swap or flip of axes, with one scale and a shift, brings them within %.2g of\n"
               "their size. For a lossy copy, raise --tolerance.\n",
               member_number(results, "tolerance"));
        return;
    }
    print_matrix(matrix);
    printf("off by      at most %.2g of the size\n", member_number(results, "deviation"));
    print_faces(results);
    if (member_text(results, "mend")) {
        printf("to mend it  ");
        text_print(stdout, member_text(results, "mend"));
        putchar('\n');
    }
}

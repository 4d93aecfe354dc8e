#include "json.h"

#include "text.h"

#include <math.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

json_t *json_from_text(const char *text)
{
    if (!text)
        return json_null();
    char *utf8 = malloc(2 * strlen(text) + 1);
    if (!utf8)
        return nullptr;
    size_t length = 0;
    while (*text)
        length += text_take_character(&text, utf8 + length);
    json_t *string = json_stringn_nocheck(utf8, length);
    free(utf8);
    return string;
}

json_t *json_from_number(double number)
{
    return isfinite(number) ? json_real(number + 0.0) : json_null(); /* The sum turns -0 into 0. */
}

json_t *json_from_id(chiral_id id)
{
    return id == CHIRAL_NONE ? json_null() : json_integer(id);
}

json_t *json_from_vector(chiral_vec3 vector)
{
    return json_pack("[ooo]", json_from_number(vector.x), json_from_number(vector.y),
                     json_from_number(vector.z));
}

json_t *json_from_bytes(const uint8_t *bytes, size_t size)
{
    const size_t length = (size + 2) / 3 * 4;
    char *text = malloc(length + 1);
    json_t *string = text && b64_ntop(bytes, size, text, length + 1) >= 0
                         ? json_stringn_nocheck(text, length)
                         : nullptr;
    free(text);
    return string;
}

json_t *json_from_basis(chiral_basis basis)
{
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    chiral_basis_format(basis, axes);
    return json_pack("{s:s, s:s?, s:s}", "axes", axes, "name", chiral_basis_name(basis), "hand",
                     chiral_basis_is_left_handed(basis) ? "left" : "right");
}

json_t *json_from_transform(const chiral_transform *transform)
{
    json_t *rows = json_array();
    for (int i = 0; i < 3; i++) {
        const double *row = transform->m[i];
        rows =
            json_append(rows, json_append(json_from_vector((chiral_vec3){row[0], row[1], row[2]}),
                                          json_from_number(row[3])));
    }
    return json_append(rows, json_pack("[ffff]", 0.0, 0.0, 0.0, 1.0));
}

json_t *json_from_answer(chiral_answer answer)
{
    return answer == CHIRAL_UNDECIDABLE ? json_null() : json_boolean(answer == CHIRAL_YES);
}

json_t *json_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return nullptr;
}

json_t *json_merge(json_t *object, json_t *members)
{
    if (json_object_update_new(object, members) == 0)
        return object;
    json_decref(object);
    return nullptr;
}

const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

void print_basis(const json_t *basis)
{
    const char *axes = member_text(basis, "axes"), *preset = member_text(basis, "name");
    printf("%s%sright %.2s, up %.2s, forward %.2s, %s-handed\n", preset ? preset : "",
           preset ? ": " : "", axes, axes + 3, axes + 6, member_text(basis, "hand"));
}

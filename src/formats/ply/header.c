/* The header of a PLY file. Lines that it does not know are taken as comments. */
#include "formats/ply/ply.h"

#include <stdlib.h>

static const char *const type_names[PLY_TYPE_COUNT] = {
    "char int8 ", "uchar uint8 ",   "short int16 ",   "ushort uint16 ",
    "int int32 ", "uint uint32 ",   "int64 ",         "uint64 ",
    "",           "float float32 ", "double float64 "};

static const char *const kind_names[] = {
    [PLY_OTHER] = "",
    [PLY_VERTICES] = "vertex vertices ",
    [PLY_FACES] = "face faces polygon ",
    [PLY_STRIPS] = "tristrips ",
    [PLY_EDGES] = "edge edges ",
};

static const char *const role_names[PLY_ROLE_COUNT] = {
    [PLY_UNUSED] = "",
    [PLY_X] = "x ",
    [PLY_Y] = "y ",
    [PLY_Z] = "z ",
    [PLY_NX] = "nx normal_x ",
    [PLY_NY] = "ny normal_y ",
    [PLY_NZ] = "nz normal_z ",
    [PLY_U] = "u s texture_u texture_s ",
    [PLY_V] = "v t texture_v texture_t ",
    [PLY_RED] = "red r diffuse_red scalar_red ",
    [PLY_GREEN] = "green g diffuse_green scalar_green ",
    [PLY_BLUE] = "blue b diffuse_blue scalar_blue ",
    [PLY_PACKED_COLOR] = "rgb rgba ",
    [PLY_EDGE_START] = "vertex1 ",
    [PLY_EDGE_END] = "vertex2 ",
    [PLY_TEXTURE] = "texnumber ",
    [PLY_CORNERS] = "vertex_indices vertex_index ",
    [PLY_CORNER_UVS] = "texcoord ",
};

/* The index of the entry that has the word at `at`, or `otherwise`. */
static size_t look_up(const char *at, const char *const *names, size_t count, size_t otherwise)
{
    for (size_t i = 0; i < count; i++)
        if (text_is_one_of(at, names[i]))
            return i;
    return otherwise;
}

static const char *next_word(const char *at)
{
    return text_skip_blanks(text_word_end(at));
}

static bool fail_at_word(const reader *source, const char *at, const char *cause)
{
    if (!*text_line_end(at))
        return reader_fail(source, "the file ends inside the header");
    return reader_fail(source, "line %zu: %s %.*s", text_line_number(&source->file, at), cause,
                       text_quoted_length(at), at);
}

static bool read_format(const reader *source, const char *at, ply_header *header)
{
    static const char *const names[] = {"ascii ", "binary_little_endian ", "binary_big_endian "};
    const size_t found = look_up(at, names, COUNT_OF(names), COUNT_OF(names));
    header->encoding = (ply_encoding)found;
    return found < COUNT_OF(names) || fail_at_word(source, at, "unknown format");
}

static bool read_element(const reader *source, const char *name, ply_header *header)
{
    const char *at = next_word(name);
    int64_t count;
    const char *end = text_read_integer(at, &count);
    if (!end || !text_ends_word(*end))
        return fail_at_word(source, at, "an element needs a name and a count, not");
    if (count < 0)
        return fail_at_word(source, at, "negative count");
    const ply_element element = {
        .name = name,
        .kind = (ply_kind)look_up(name, kind_names, COUNT_OF(kind_names), PLY_OTHER),
        .count = (uint64_t)count,
        .first_property = header->properties.count,
    };
    return ARRAY_PUSH(header->elements, element) || reader_fail_memory(source);
}

static bool read_type(const reader *source, const char **at, ply_type *type)
{
    *type = (ply_type)look_up(*at, type_names, PLY_TYPE_COUNT, PLY_TYPE_COUNT);
    if (*type == PLY_TYPE_COUNT)
        return fail_at_word(source, *at, "unknown property type");
    *at = next_word(*at);
    return true;
}

static bool read_property(const reader *source, const char *at, ply_header *header)
{
    if (header->elements.count == 0)
        return fail_at_word(source, at, "no element comes before property");
    ply_element *element = &header->elements.items[header->elements.count - 1];
    ply_property property = {.is_list = text_is_word(at, "list")};
    if (property.is_list) {
        at = next_word(at);
        if (!read_type(source, &at, &property.count_type))
            return false;
    }
    if (!read_type(source, &at, &property.type))
        return false;

    const ply_role role = (ply_role)look_up(at, role_names, PLY_ROLE_COUNT, PLY_UNUSED);
    const bool lists_corners = element->kind == PLY_FACES || element->kind == PLY_STRIPS;
    if (property.is_list == (role >= PLY_CORNERS) && (lists_corners || !property.is_list) &&
        !ply_has(element, role, role))
        property.role = role;
    if (property.role == PLY_RED)
        element->color_type = property.type;
    if (property.role == PLY_PACKED_COLOR && property.type == PLY_FLOAT32)
        property.type = PLY_FLOAT_BITS;
    if (property.role == PLY_PACKED_COLOR && ply_type_size(property.type) != 4) {
        property.role = PLY_UNUSED;
        if (!reader_warn(source, "%.*s is ignored: a packed colour must have 32 bits",
                         text_quoted_length(at), at))
            return false;
    }
    header->has_splats |= text_is_word(at, "f_dc_0");
    element->roles |= 1U << property.role;
    element->property_count++;
    return ARRAY_PUSH(header->properties, property) || reader_fail_memory(source);
}

static bool check_elements(const reader *source, ply_header *header)
{
    for (size_t i = 0; i < header->elements.count; i++) {
        ply_element *element = &header->elements.items[i];
        if (element->count == 0 || (element->kind == PLY_VERTICES && header->vertex_count > 0) ||
            (element->kind == PLY_EDGES && !ply_has(element, PLY_EDGE_START, PLY_EDGE_END)))
            element->kind = PLY_OTHER;
        if (element->kind == PLY_VERTICES) {
            if (!ply_has(element, PLY_X, PLY_Z))
                return reader_fail(source, "the vertices have no x, y and z");
            header->vertex_count = element->count;
        }
        if ((element->kind == PLY_FACES || element->kind == PLY_STRIPS) &&
            !ply_has(element, PLY_CORNERS, PLY_CORNERS))
            return reader_fail(source, "the faces have no list named vertex_indices");
    }
    return true;
}

/* Binary data may begin with a line feed, so a carriage return takes one only if that is how the
 * header's first line ends. */
static const char *find_body(const reader *source, const char *last_line)
{
    const char *first_end = text_line_end(text_skip_space(text_start(&source->file)));
    const char *end = text_line_end(last_line);
    const bool is_lone_return = first_end[0] == '\r' && first_end[1] != '\n';
    return end + (end[0] == '\r' && end[1] == '\n' && !is_lone_return ? 2 : *end != '\0');
}

/* Such a line would pass for a comment, or declare a name that is never used. */
static bool has_hidden_character(const char *line)
{
    if (text_is_one_of(line, "comment obj_info "))
        return false;
    for (const char *at = line; !text_ends_line(*at); at++)
        if (*at == '\033' || (at[0] == '\xc2' && at[1] == '\xa0'))
            return true;
    return false;
}

bool ply_recognise(const reader *source)
{
    return text_is_word(text_skip_space(text_start(&source->file)), "ply");
}

bool ply_read_header(const reader *source, ply_header *header)
{
    if (!ply_recognise(source))
        return reader_fail(source, "this is not a PLY file, which starts with \"ply\"");
    bool has_format = false, done = true;
    const char *at = text_skip_space(text_start(&source->file));
    for (; done && *at && !text_is_word(at, "end_header");
         at = text_skip_space(text_line_end(at))) {
        const char *second = next_word(at);
        if (has_hidden_character(at))
            done = reader_fail(
                source,
                "line %zu: there is a no-break space or control character in it; retype the line",
                text_line_number(&source->file, at));
        else if (text_is_word(at, "format") && !has_format)
            done = has_format = read_format(source, second, header);
        else if (text_is_word(at, "element"))
            done = read_element(source, second, header);
        else if (text_is_word(at, "property"))
            done = read_property(source, second, header);
        else if (text_is_word(at, "comment") && text_is_word(second, "TextureFile"))
            done = ARRAY_PUSH(header->textures, text_rest_of_line(text_word_end(second))) ||
                   reader_fail_memory(source);
    }
    if (!done)
        return false;
    if (!*at && at < text_end(&source->file))
        return reader_fail(source, "line %zu: there is a zero byte before any end_header",
                           text_line_number(&source->file, at));
    if (!*at)
        return reader_fail(source, "the file ends inside the header: there is no end_header");
    if (!has_format)
        return reader_fail(source, "the header has no format line");
    header->body = find_body(source, at);
    return check_elements(source, header);
}

void ply_release_header(ply_header *header)
{
    free(header->elements.items);
    free(header->properties.items);
    free(header->textures.items);
}

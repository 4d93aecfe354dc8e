/* PLY: a header that describes elements and their properties, then a record for each. */
#ifndef FORMATS_PLY_PLY_H
#define FORMATS_PLY_PLY_H

#include "formats/mesh/chunks.h"

typedef enum ply_encoding { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;

typedef enum ply_type {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT_BITS, /* Declared as a float, but its 32 bits are what counts. */
    PLY_FLOAT32,
    PLY_FLOAT64,
    PLY_TYPE_COUNT
} ply_type;

typedef enum ply_role {
    PLY_UNUSED,
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_PACKED_COLOR, /* 0xrrggbb, as the Point Cloud Library has it. */
    PLY_EDGE_START,
    PLY_EDGE_END,
    PLY_TEXTURE,
    PLY_CORNERS, /* From here on they are lists. */
    PLY_CORNER_UVS,
    PLY_ROLE_COUNT
} ply_role;

typedef struct ply_property {
    ply_role role;
    ply_type type, count_type;
    bool is_list;
} ply_property;

typedef enum ply_kind { PLY_OTHER, PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_EDGES } ply_kind;

typedef struct ply_element {
    const char *name; /* In the file. */
    ply_kind kind;
    uint64_t count;
    size_t first_property, property_count;
    uint32_t roles; /* A bit for each that it has. */
    ply_type color_type;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    ARRAY(ply_element) elements;
    ARRAY(ply_property) properties;
    ARRAY(text_span) textures;
    uint64_t vertex_count;
    bool has_splats;
    const char *body;
} ply_header;

static inline size_t ply_type_size(ply_type type)
{
    static const uint8_t sizes[PLY_TYPE_COUNT] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 4, 8};
    return sizes[type];
}

/* Whether the element has every role from `first` to `last`. */
static inline bool ply_has(const ply_element *element, ply_role first, ply_role last)
{
    const uint32_t wanted = (2U << last) - (1U << first);
    return (element->roles & wanted) == wanted;
}

static inline double ply_decode(const char *at, ply_type type, bool is_big_endian)
{
    /* Reading eight bytes is safe anywhere in a blob. */
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } value = {};
    memcpy(&value.bits, at, sizeof value.bits);
    if (is_big_endian)
        value.bits = __builtin_bswap64(value.bits) >> (64 - 8 * ply_type_size(type));
    switch (type) {
    case PLY_INT8:
        return (int8_t)value.bits;
    case PLY_UINT8:
        return (uint8_t)value.bits;
    case PLY_INT16:
        return (int16_t)value.bits;
    case PLY_UINT16:
        return (uint16_t)value.bits;
    case PLY_INT32:
        return (int32_t)value.bits;
    case PLY_UINT32:
    case PLY_FLOAT_BITS:
        return (uint32_t)value.bits;
    case PLY_INT64:
        return (double)(int64_t)value.bits;
    case PLY_UINT64:
        return (double)value.bits;
    case PLY_FLOAT32:
        return value.narrow;
    default:
        return value.wide;
    }
}

/* The header starts as all zeros; release it whatever happens. */
bool ply_read_header(const reader *source, ply_header *header);
void ply_release_header(ply_header *header);

/* Records of one element, for one chunk. */
typedef struct ply_block {
    const ply_element *element;
    size_t count;
} ply_block;

typedef struct ply_body {
    const ply_header *header;
    chunk_set set;
    ARRAY(ply_block) blocks;
    bool is_by_line; /* Each record is one line of text. */
} ply_body;

/* Finds where the blocks start, and that the file holds all that its header declares. */
bool ply_find_blocks(ply_body *body);
bool ply_parse_blocks(ply_body *body);

#endif

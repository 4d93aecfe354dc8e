/* Accessors: the one place where numbers are taken out of buffers, and where that is checked. */
#include "formats/gltf/gltf.h"

#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "buffers are used as they are");

/* Floats and integers both take four bytes, so one reader makes either. */
typedef union number {
    float real;
    uint32_t whole;
} number;

typedef enum number_kind { FLOATS, INTEGERS } number_kind;

/* Elements whose bytes are known to be there. */
typedef struct element_run {
    const uint8_t *bytes;
    size_t stride;
} element_run;

static bool read_component(json_cursor owner, gltf_component *component)
{
    const json_cursor stated = json_member(owner, "componentType");
    uint32_t code = 0;
    if (!json_require(stated) || !json_get_uint32(stated, 0, UINT32_MAX, &code))
        return false;
    if (code < GLTF_BYTE || code > GLTF_FLOAT || code == GLTF_UNSIGNED_SHORT + 1)
        return json_fail_mismatch(stated, "5120, 5121, 5122, 5123, 5125 or 5126");
    *component = (gltf_component)code;
    return true;
}

static bool check_unsigned(json_cursor owner, gltf_component component)
{
    return component == GLTF_UNSIGNED_BYTE || component == GLTF_UNSIGNED_SHORT ||
           component == GLTF_UNSIGNED_INT ||
           json_fail_mismatch(json_member(owner, "componentType"),
                              "an unsigned type (5121, 5123 or 5125) for indices and joints");
}

static bool read_count(json_cursor owner, uint32_t most, uint32_t *count)
{
    const json_cursor stated = json_member(owner, "count");
    return json_require(stated) && json_get_uint32(stated, 0, most, count);
}

bool gltf_read_layout(const gltf_file *file, json_cursor reference, uint32_t widths,
                      gltf_layout *layout)
{
    /* Nothing in glTF uses the two small matrices, so no set of widths has theirs. */
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", nullptr};
    static const uint32_t type_widths[] = {1, 2, 3, 4, 0, 0, 16};
    *layout = (gltf_layout){};
    if (!json_require(reference) ||
        !gltf_follow(file, reference, GLTF_ACCESSOR, &layout->index, &layout->object))
        return false;
    const json_cursor accessor = layout->object, stated_type = json_member(accessor, "type");
    int type = 0;
    if (!json_require(stated_type) || !json_get_choice(stated_type, types, &type) ||
        !read_component(accessor, &layout->component) ||
        !read_count(accessor, UINT32_MAX, &layout->count) ||
        !json_get_bool(json_member(accessor, "normalized"), &layout->normalized))
        return false;
    layout->width = type_widths[type];
    layout->element_size = layout->width * gltf_component_size(layout->component);
    return (widths >> layout->width & 1) ||
           json_fail(reference, "accessor %d is a %s, which is the wrong type here", layout->index,
                     types[type]);
}

/* Finds `layout`'s elements through an object with a bufferView and a byteOffset. */
static bool locate(gltf_file *file, json_cursor owner, const gltf_layout *layout, element_run *run)
{
    byte_span view;
    uint32_t stated_stride;
    size_t offset = 0;
    if (!gltf_read_view(file, json_member(owner, "bufferView"), &view, &stated_stride) ||
        !json_get_size(json_member(owner, "byteOffset"), &offset))
        return false;
    const size_t stride = stated_stride ? stated_stride : layout->element_size;
    if (stride < layout->element_size)
        return json_fail(owner, "its elements take %zu bytes, but its view's byteStride is %zu",
                         layout->element_size, stride);
    const size_t end =
        offset + (layout->count ? (layout->count - 1) * stride + layout->element_size : 0);
    if (end > view.size)
        return json_fail(owner, "accessor %d runs past its buffer view: it needs %zu bytes of %zu",
                         layout->index, end, view.size);
    *run = (element_run){(const uint8_t *)view.bytes + offset, stride};
    return true;
}

static void convert(const gltf_layout *layout, element_run run, size_t count, number_kind kind,
                    number *numbers)
{
    const gltf_component component = layout->component;
    const size_t size = gltf_component_size(component), width = layout->width;
    const bool is_signed = component == GLTF_BYTE || component == GLTF_SHORT;
    const bool keeps_bits = kind == INTEGERS || component == GLTF_FLOAT;
    /* A normalised type's largest value means 1, and both of its two smallest mean -1. */
    const float one = layout->normalized ? (float)((1ULL << (8 * size - is_signed)) - 1) : 1;
    const int64_t least = layout->normalized ? -(int64_t)one : INT64_MIN;
    for (size_t element = 0; element < count; element++, run.bytes += run.stride) {
        for (size_t i = 0; i < width; i++, numbers++) {
            const int64_t value = gltf_load_integer(run.bytes + i * size, component);
            if (keeps_bits)
                numbers->whole = (uint32_t)value;
            else
                numbers->real = (float)(value > least ? value : least) / one;
        }
    }
}

static bool apply_sparse(gltf_file *file, const gltf_layout *layout, json_cursor sparse,
                         number_kind kind, number *numbers)
{
    const json_cursor indices = json_member(sparse, "indices");
    const json_cursor values = json_member(sparse, "values");
    gltf_layout changes = *layout, places = *layout;
    if (!json_get_object(sparse) || !read_count(sparse, layout->count, &changes.count) ||
        !json_require(indices) || !json_require(values) ||
        !read_component(indices, &places.component) || !check_unsigned(indices, places.component))
        return false;
    places.count = changes.count;
    places.element_size = gltf_component_size(places.component);

    element_run place, change;
    if (!locate(file, indices, &places, &place) || !locate(file, values, &changes, &change))
        return false;
    for (uint32_t i = 0; i < changes.count; i++) {
        const size_t element = (size_t)gltf_load_integer(place.bytes, places.component);
        if (element >= layout->count)
            return json_fail(indices, "index %zu is past the accessor's %u elements", element,
                             layout->count);
        convert(layout, change, 1, kind, numbers + element * layout->width);
        place.bytes += place.stride;
        change.bytes += change.stride;
    }
    return true;
}

/* Numbers that are already packed as they are wanted stay in their buffer. */
static const void *read_numbers(gltf_file *file, gltf_layout *layout, number_kind kind)
{
    gltf_accessor *accessor = &file->accessors[layout->index];
    element_run run = {accessor->decompressed, layout->element_size};
    if (run.bytes)
        layout->count = accessor->count;
    else if (json_member(layout->object, "bufferView").value &&
             !locate(file, layout->object, layout, &run))
        return nullptr;
    accessor->count = layout->count;
    accessor->width = layout->width;

    const json_cursor sparse = json_member(layout->object, "sparse");
    if (run.bytes && !sparse.value && run.stride == layout->element_size &&
        layout->component == (kind == FLOATS ? GLTF_FLOAT : GLTF_UNSIGNED_INT) &&
        (uintptr_t)run.bytes % sizeof(number) == 0)
        return run.bytes;

    const size_t total = (size_t)layout->count * layout->width;
    number *numbers = gltf_allocate(file, layout->object, total, sizeof *numbers);
    if (!numbers)
        return nullptr;
    if (run.bytes)
        convert(layout, run, layout->count, kind, numbers);
    else
        memset(numbers, 0, total * sizeof *numbers);
    return !sparse.value || apply_sparse(file, layout, sparse, kind, numbers) ? numbers : nullptr;
}

static bool are_finite(const number *numbers, size_t count)
{
    /* Adding one to an exponent of all ones carries into the sign bit. */
    uint32_t carries = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        carries |= (numbers[i].whole & 0x7f800000) + 0x00800000;
    return carries >> 31 == 0;
}

static uint32_t find_largest(const uint32_t *integers, size_t count)
{
    uint32_t largest = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        largest = integers[i] > largest ? integers[i] : largest;
    return largest;
}

bool gltf_read_floats(gltf_file *file, json_cursor reference, uint32_t widths,
                      gltf_accessor **accessor)
{
    gltf_layout layout;
    *accessor = nullptr;
    if (!reference.value)
        return true;
    if (!gltf_read_layout(file, reference, widths, &layout))
        return false;
    gltf_accessor *read = *accessor = &file->accessors[layout.index];
    if (read->floats)
        return true;
    const void *numbers = read->floats = read_numbers(file, &layout, FLOATS);
    read->is_finite = numbers && are_finite(numbers, (size_t)read->count * read->width);
    return numbers != nullptr;
}

bool gltf_read_integers(gltf_file *file, json_cursor reference, uint32_t widths,
                        gltf_accessor **accessor)
{
    gltf_layout layout;
    *accessor = nullptr;
    if (!reference.value)
        return true;
    if (!gltf_read_layout(file, reference, widths, &layout) ||
        !check_unsigned(layout.object, layout.component))
        return false;
    gltf_accessor *read = *accessor = &file->accessors[layout.index];
    if (read->integers)
        return true;
    read->integers = read_numbers(file, &layout, INTEGERS);
    if (read->integers)
        read->largest = find_largest(read->integers, (size_t)read->count * read->width);
    return read->integers != nullptr;
}

#include "keys.h"

#include "heap.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

bool keys_add(key_table *table, uint64_t key, size_t value, report *out)
{
    keyed *items = grow_by_one(table->items, table->count, sizeof *items);
    if (!items)
        return fail_memory(out);
    table->items = items;
    items[table->count++] = (keyed){key, value};
    return true;
}

static int by_key(const void *first, const void *second)
{
    const keyed *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

void keys_sort(key_table *table)
{
    if (table->count > 0)
        qsort(table->items, table->count, sizeof *table->items, by_key);
}

key_table keys_find(const key_table *table, uint64_t key)
{
    size_t first = 0, end = table->count;
    while (first < end) {
        const size_t middle = first + (end - first) / 2;
        if (table->items[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < table->count && table->items[end].key == key)
        end++;
    return (key_table){end > first ? table->items + first : nullptr, end - first};
}

uint64_t key_from_bytes(uint64_t key, const void *bytes, size_t size)
{
    for (const uint8_t *byte = bytes; size > 0; size--) {
        key = (key + *byte++ + 1) * UINT64_C(0x9e3779b97f4a7c15);
        key ^= key >> 29;
    }
    return key;
}

/* Bytes that are not UTF-8 count as they are. */
static uint64_t key_from_unicode(uint64_t key, const char *name, size_t length)
{
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t usual = uselocale(unicode);
    for (size_t taken; length > 0; name += taken, length -= taken) {
        wchar_t wide;
        taken = mbrtowc(&wide, name, length, &(mbstate_t){});
        if (taken == 0 || taken > length) {
            taken = 1;
            wide = (uint8_t)*name;
        }
        const uint32_t folded = towlower(towupper((wint_t)wide));
        key = key_from_bytes(key, &folded, sizeof folded);
    }
    uselocale(usual);
    if (unicode)
        freelocale(unicode);
    return key;
}

uint64_t key_from_name(const char *name, size_t length)
{
    uint64_t key = 0;
    for (; length > 0 && isascii(*name); name++, length--) {
        const uint32_t folded = (uint32_t)tolower(*name);
        key = key_from_bytes(key, &folded, sizeof folded);
    }
    return length > 0 ? key_from_unicode(key, name, length) : key;
}

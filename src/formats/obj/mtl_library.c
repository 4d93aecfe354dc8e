/* Finding an OBJ file's libraries, and the definitions in them. */
#include "formats/foreign.h"
#include "formats/format.h"
#include "formats/obj/mtl.h"

#include <stdio.h>
#include <stdlib.h>

/* `room` may hold the result. A very long name stays as it is. */
static text_span loosen(text_span name, char room[NAME_MAX])
{
    if (name.length >= 2 && name.start[0] == '"' && name.start[name.length - 1] == '"')
        name = (text_span){name.start + 1, name.length - 2};
    if (name.length > NAME_MAX)
        return name;
    for (size_t i = 0; i < name.length; i++)
        room[i] = text_lower(name.start[i]);
    return (text_span){room, name.length};
}

/* The first definition of a name is the one that counts. */
static bool name_once(name_table *table, text_span name, chiral_id index)
{
    return name_table_find(table, name.start, name.length, &(chiral_id){}) ||
           name_table_set(table, name.start, name.length, index);
}

static bool list_definitions(mtl_library *library, const mtl_file *file)
{
    for (const char *at = text_skip_space(text_start(&file->source.file)); *at;
         at = text_skip_space(text_line_end(at))) {
        at = text_skip_mark(at);
        if (!text_is_word(at, "newmtl"))
            continue;
        const text_span name = text_rest_of_line(text_word_end(at));
        const chiral_id index = (chiral_id)library->definitions.count;
        char room[NAME_MAX];
        if (!ARRAY_PUSH(library->definitions, (mtl_definition){file, at, CHIRAL_NONE}) ||
            !name_once(&library->names, name, index) ||
            !name_once(&library->loose_names, loosen(name, room), index))
            return false;
    }
    return true;
}

/* False if `key` was seen before, or if memory is out, which `why` then says. */
static bool is_first_sight(mtl_library *library, const char *key, chiral_error *why)
{
    chiral_id seen;
    return !name_table_find(&library->paths, key, strlen(key), &seen) &&
           (name_table_set(&library->paths, key, strlen(key), 0) || fail_memory(why));
}

/* `why` gets the cause of a failure. */
static bool add_file(mtl_library *library, text_span name, chiral_error *why)
{
    side_file place;
    const char *reference = arena_copy_text(&library->memory, name.start, name.length);
    if (!reference)
        return fail_memory(why);
    if (!side_file_find(library->source, reference, &place, why))
        return false;
    why->status = CHIRAL_OK;
    if (!is_first_sight(library, place.path, why))
        return why->status == CHIRAL_OK;

    mtl_file *file = arena_allocate(&library->memory, 1, sizeof *file);
    if (!file)
        return fail_memory(why);
    file->place = place;
    file->source = side_file_reader(library->source, &file->place);
    if (!side_file_read(library->source, &place, &file->source.file, why))
        return false;
    const size_t known = library->definitions.count;
    if (!arena_adopt(&library->memory, file->source.file.bytes) || !list_definitions(library, file))
        return fail_memory(why);
    const char *foreign =
        library->definitions.count == known ? foreign_by_contents(&file->source) : nullptr;
    library->has_file |= !foreign;
    return !foreign || fail(why, CHIRAL_ERROR_INPUT, "%.300s is %s", reference, foreign);
}

static bool go_without_file(mtl_library *library, chiral_error *why)
{
    library->misses_file = true;
    const bool is_news =
        why->status != CHIRAL_ERROR_MEMORY && is_first_sight(library, why->message, why);
    if (why->status == CHIRAL_ERROR_MEMORY)
        return reader_fail_memory(library->source);
    return !is_news ||
           reader_warn(library->source, "%s; drawing without its materials", why->message);
}

/* The first of several names. They may hold spaces, so it runs to the word that ends in ".mtl". */
static text_span first_name(text_span names)
{
    const char *end = names.start + names.length;
    for (const char *at = names.start; at < end; at++) {
        if (!text_same_letters(at, ".mtl", strlen(".mtl")))
            continue;
        const char *after = at + strlen(".mtl");
        after += *after == '"';
        if (after <= end && text_ends_word(*after))
            return (text_span){names.start, (size_t)(after - names.start)};
    }
    return names;
}

bool mtl_add_files(mtl_library *library, text_span names)
{
    const char *end = names.start + names.length;
    for (const char *at = names.start; at < end;) {
        const text_span name = first_name((text_span){at, (size_t)(end - at)});
        chiral_error why;
        if (!add_file(library, name, &why) && !go_without_file(library, &why))
            return false;
        at = text_skip_blanks(name.start + name.length);
    }
    return true;
}

/* Where there is no library, model.mtl beside model.obj may still be the one. */
static bool try_namesake(mtl_library *library)
{
    const char *path = library->source->path;
    library->tried_namesake = true;
    if (!path || !text_has_extension(library->source->name, ".obj "))
        return true;
    const char *base = strrchr(path, '/') + 1, *dot = strrchr(base, '.');
    char name[NAME_MAX + sizeof ".mtl"];
    snprintf(name, sizeof name, "%.*s.mtl", dot ? (int)(dot - base) : NAME_MAX, base);
    chiral_error why;
    return add_file(library, (text_span){name, strlen(name)}, &why) ||
           why.status != CHIRAL_ERROR_MEMORY || reader_fail_memory(library->source);
}

static bool go_without_material(mtl_library *library, text_span name)
{
    if (!name_table_set(&library->names, name.start, name.length, CHIRAL_NONE))
        return reader_fail_memory(library->source);
    /* A missing library has had its warning, and these names are how writers say "none". */
    if (library->misses_file || text_is_one_of(name.start, "(null) none default "))
        return true;
    const bool is_first_without_file = !library->has_file;
    library->misses_file = is_first_without_file;
    return reader_warn(library->source, "material \"%.*s\" is not defined%s; drawing it plain",
                       (int)(name.length < NAME_MAX ? name.length : NAME_MAX), name.start,
                       is_first_without_file ? ", as there is no mtllib line" : "");
}

bool mtl_find_material(mtl_library *library, text_span name, chiral_id *material)
{
    *material = CHIRAL_NONE;
    if (name.length > 0 && !library->has_file && !library->tried_namesake && !try_namesake(library))
        return false;
    chiral_id index = CHIRAL_NONE;
    char room[NAME_MAX];
    const text_span loose = loosen(name, room);
    if (!name_table_find(&library->names, name.start, name.length, &index) &&
        !name_table_find(&library->loose_names, loose.start, loose.length, &index) &&
        name.length > 0)
        return go_without_material(library, name);
    if (index == CHIRAL_NONE)
        return true;
    mtl_definition *definition = &library->definitions.items[index];
    if (definition->material == CHIRAL_NONE && !mtl_read_material(library, definition))
        return false;
    *material = definition->material;
    return true;
}

void mtl_release(mtl_library *library)
{
    arena_release(&library->memory);
    free(library->definitions.items);
    name_table_release(&library->names);
    name_table_release(&library->loose_names);
    name_table_release(&library->paths);
    name_table_release(&library->normal_maps);
}

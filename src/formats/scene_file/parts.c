#include "formats/scene_file/scene_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT_ARGUMENT = 1000, MAX_LIST_ARGUMENT = 4 };

/* None of these can hold a node, so no argument changes what was counted. */
static bool is_argument(const json_t *value)
{
    if (!json_is_array(value))
        return json_is_number(value) || json_is_boolean(value) ||
               (json_is_string(value) && json_string_length(value) <= MAX_TEXT_ARGUMENT);
    bool is_vector = json_array_size(value) <= MAX_LIST_ARGUMENT;
    for (size_t i = 0; is_vector && i < json_array_size(value); i++)
        is_vector = json_is_number(json_array_get(value, i));
    return is_vector;
}

static bool check_argument(json_cursor at)
{
    return is_argument(at.value) ||
           json_fail_mismatch(at, "a number, true or false, text of up to 1000 bytes, or a list of "
                                  "up to 4 numbers");
}

static bool check_parameters(json_cursor at)
{
    if (at.value && !json_is_object(at.value))
        return json_fail_mismatch(at, "names with their defaults, such as {\"length\": 1}");
    for (json_cursor member = {}; json_next_member(at, &member);) {
        if (!*member.key || member.key[formula_name_length(member.key)])
            return json_fail(member, "a parameter's name is letters, digits and _, and does not "
                                     "start with a digit");
        if (!check_argument(member))
            return false;
    }
    return true;
}

static bool find_part(const part_catalog *catalog, json_cursor at, chiral_id *part)
{
    const char *name = nullptr;
    if (!json_get_text(at, &name))
        return false;
    if (name_table_find(&catalog->names, name, strlen(name), part))
        return true;
    json_set_unknown_member(at, "part", name, json_member(json_root(at.document), "parts"));
    return false;
}

static bool has_key(json_cursor at, const char *key)
{
    return at.key && strcmp(at.key, key) == 0;
}

static bool note_formula(part_catalog *catalog, json_cursor at)
{
    const size_t length = json_string_length(at.value), size = length + MEMORY_SLACK;
    char *text = arena_allocate(&catalog->texts, size, 1);
    return (text && memcpy(memset(text, 0, size), json_string_value(at.value), length) &&
            ARRAY_PUSH(catalog->formulas, (part_formula){at, text})) ||
           reader_fail_memory(at.document->source);
}

typedef struct unseen_value {
    json_cursor at;
    bool is_node_list, is_node;
} unseen_value;

typedef ARRAY(unseen_value) unseen_values;

/* A mesh is shared by the uses of its part, so it has no formulas and is charged when it is read.
 */
static bool queue_contents(unseen_values *queue, unseen_value outer)
{
    for (json_cursor member = {}; json_next_member(outer.at, &member);) {
        const bool is_skipped = has_key(member, "mesh") || has_key(member, "comment");
        if (!(outer.is_node && is_skipped) &&
            !ARRAY_PUSH(*queue, (unseen_value){member, outer.is_node && has_key(member, "children"),
                                               false}))
            return false;
    }
    for (size_t i = 0; i < json_array_size(outer.at.value); i++)
        if (!ARRAY_PUSH(*queue, (unseen_value){json_item(outer.at, i), false, outer.is_node_list}))
            return false;
    return true;
}

static bool survey_value(part_catalog *catalog, file_part *part, unseen_value value)
{
    const json_cursor at = value.at;
    const bool is_in_part = part->at.container;
    part_use use = {.at = json_member(at, "part")};
    part->nodes += value.is_node;
    part->bytes += is_in_part ? BYTES_PER_VALUE + (double)json_string_length(at.value) : 0;
    if (value.is_node && use.at.value)
        return find_part(catalog, use.at, &use.part) &&
               (ARRAY_PUSH(catalog->uses, use) || reader_fail_memory(at.document->source));
    return !is_in_part || !json_is_string(at.value) || json_string_value(at.value)[0] != '=' ||
           note_formula(catalog, at);
}

/* Lists a part's formulas and the parts that it uses, and measures what is its own. */
static bool survey(part_catalog *catalog, file_part *part)
{
    const json_cursor nodes = json_member(part->at, "nodes");
    unseen_values queue = {};
    part->first_formula = catalog->formulas.count;
    part->first_use = part->next_use = catalog->uses.count;
    bool valid = json_require(nodes);
    bool has_memory = ARRAY_PUSH(queue, (unseen_value){nodes, true, false});
    while (valid && has_memory && queue.count > 0) {
        const unseen_value next = queue.items[--queue.count];
        valid = survey_value(catalog, part, next);
        has_memory = queue_contents(&queue, next);
    }
    free(queue.items);
    part->end_formula = catalog->formulas.count;
    part->end_use = catalog->uses.count;
    return valid && (has_memory || reader_fail_memory(nodes.document->source));
}

/* The open parts lead from one to the next by the uses that they are waiting on. */
static bool fail_cycle(const part_catalog *catalog, const part_use *closing)
{
    char names[600] = "";
    size_t length = 0;
    chiral_id id = closing->part;
    do {
        const file_part *part = &catalog->parts.items[id];
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%.60s -> ", part->at.key);
        id = catalog->uses.items[part->next_use].part;
    } while (id != closing->part && length < sizeof names - 80);
    return json_fail(closing->at, "a part cannot contain itself: %s%s%.60s", names,
                     id == closing->part ? "" : "... -> ", json_string_value(closing->at.value));
}

/* Depth first from one part. `path` has room for them all. */
static bool add_up(part_catalog *catalog, chiral_id first, chiral_id *path)
{
    size_t depth = 0;
    for (path[depth++] = first; depth > 0;) {
        file_part *part = &catalog->parts.items[path[depth - 1]];
        part->is_open = part->next_use < part->end_use;
        if (!part->is_open) {
            depth--;
            continue;
        }
        const part_use *use = &catalog->uses.items[part->next_use];
        const file_part *used = &catalog->parts.items[use->part];
        if (used->is_open)
            return fail_cycle(catalog, use);
        if (used->next_use < used->end_use) {
            path[depth++] = use->part;
        } else {
            part->nodes += used->nodes;
            part->bytes += used->bytes;
            part->next_use++;
        }
    }
    return true;
}

static bool add_up_all(part_catalog *catalog, const reader *source)
{
    chiral_id *path = memory_allocate(catalog->parts.count, sizeof *path);
    bool valid = path || reader_fail_memory(source);
    for (size_t i = 0; valid && i < catalog->parts.count; i++)
        valid = add_up(catalog, (chiral_id)i, path);
    free(path);
    return valid;
}

static bool list_parts(part_catalog *catalog, json_cursor at)
{
    if (!json_is_object(at.value))
        return json_fail_mismatch(at, "an object such as {\"wheel\": {\"nodes\": [...]}}");
    for (json_cursor member = {}; json_next_member(at, &member);) {
        if (!json_require(member) ||
            !json_check_keys(member, WORDS("parameters", "nodes", "comment")) ||
            !check_parameters(json_member(member, "parameters")))
            return false;
        if (!name_table_set(&catalog->names, member.key, strlen(member.key),
                            (chiral_id)catalog->parts.count) ||
            !ARRAY_PUSH(catalog->parts, (file_part){.at = member}))
            return reader_fail_memory(at.document->source);
    }
    return true;
}

bool parts_read(part_catalog *catalog, json_cursor root)
{
    const reader *source = root.document->source;
    const json_cursor at = json_member(root, "parts");
    if (!at.value)
        return true;
    if (!list_parts(catalog, at))
        return false;
    /* The file's own nodes are measured as one more part, which no other can name. */
    if (!ARRAY_PUSH(catalog->parts, (file_part){.at = root}))
        return reader_fail_memory(source);
    for (size_t i = 0; i < catalog->parts.count; i++)
        if (!survey(catalog, &catalog->parts.items[i]))
            return false;
    const file_part *whole = &catalog->parts.items[catalog->parts.count - 1];
    return add_up_all(catalog, source) &&
           check_room(at, (uint64_t)math_min(whole->nodes, 0x1p62), 0) &&
           parts_charge(catalog, at, whole->bytes);
}

bool parts_charge(part_catalog *catalog, json_cursor at, double bytes)
{
    const uint64_t limit = at.document->source->options->limits.unpacked_bytes;
    catalog->expanded_bytes += bytes;
    return catalog->expanded_bytes <= (double)limit ||
           json_fail(at, "expanded, the file would pass the limit of %" PRIu64 " bytes", limit);
}

static bool check_arguments(const part_arguments *arguments)
{
    if (!json_get_object(arguments->given))
        return false;
    for (json_cursor member = {}; json_next_member(arguments->given, &member);) {
        if (!json_member(arguments->defaults, member.key).value) {
            json_set_unknown_member(member, "parameter", member.key, arguments->defaults);
            return false;
        }
        if (!check_argument(member))
            return false;
    }
    return true;
}

bool parts_enter(const part_catalog *catalog, json_cursor node, json_cursor *nodes)
{
    chiral_id id;
    *nodes = json_member(node, "part");
    if (!nodes->value)
        return true;
    if (!find_part(catalog, *nodes, &id))
        return false;
    const file_part *part = &catalog->parts.items[id];
    const part_arguments arguments = {json_member(node, "with"),
                                      json_member(part->at, "parameters")};
    if (!check_arguments(&arguments))
        return false;
    for (size_t i = part->first_formula; i < part->end_formula; i++) {
        const json_cursor at = catalog->formulas.items[i].at;
        json_t *value = formula_evaluate(at, catalog->formulas.items[i].text, &arguments);
        if (!value)
            return fail_at(*nodes, node.document->source->error);
        if (at.key ? json_object_set_new(at.container, at.key, value)
                   : json_array_set_new(at.container, at.index, value))
            return reader_fail_memory(node.document->source);
    }
    *nodes = json_member(part->at, "nodes");
    return true;
}

void parts_release(part_catalog *catalog)
{
    free(catalog->parts.items);
    free(catalog->formulas.items);
    free(catalog->uses.items);
    name_table_release(&catalog->names);
    arena_release(&catalog->texts);
}

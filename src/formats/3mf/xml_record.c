#include "formats/3mf/xml_record.h"

#include "formats/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Expat puts the separator between a namespace and a local name. No XML text can hold it. */
enum { SEPARATOR = 1, LONGEST_NAMESPACE = 256 };

static void refuse(xml_recorder *recorder, const char *refusal)
{
    recorder->refusal = refusal;
    XML_StopParser(recorder->parser, XML_FALSE);
}

static void check_memory(xml_recorder *recorder, bool has_memory)
{
    recorder->is_out_of_memory |= !has_memory;
    if (!has_memory)
        XML_StopParser(recorder->parser, XML_FALSE);
}

/* Most are a few bytes, for which one loop is quicker than a call to measure and one to copy. */
static inline bool keep_text(xml_record *record, const char *text, size_t *offset)
{
    *offset = record->texts.count;
    for (;; text += MEMORY_SLACK) {
        if (!ARRAY_RESERVE(record->texts, record->texts.count + MEMORY_SLACK))
            return false;
        char *copy = record->texts.items + record->texts.count;
        for (size_t i = 0; i < MEMORY_SLACK; i++) {
            if ((copy[i] = text[i]) == '\0') {
                record->texts.count += i + 1;
                return true;
            }
        }
        record->texts.count += MEMORY_SLACK;
    }
}

static inline bool keep_name(xml_record *record, const char *text, xml_name *name)
{
    size_t start;
    if (!keep_text(record, text, &start))
        return false;
    *name = (xml_name){0, start};
    for (size_t at = start; at < record->texts.count; at++) {
        if (record->texts.items[at] == SEPARATOR) {
            record->texts.items[at] = '\0';
            *name = (xml_name){start, at + 1};
        }
    }
    return true;
}

/* A run of equal names is kept once. */
static bool keep_tag_name(xml_record *record, const char *text, xml_name *name)
{
    if (record->tags.count > 0) {
        *name = record->tags.items[record->tags.count - 1].name;
        const char *space = record->texts.items + name->space;
        const size_t length = name->space > 0 ? name->local - name->space - 1 : 0;
        if ((length == 0 || (strncmp(text, space, length) == 0 && text[length] == SEPARATOR)) &&
            strcmp(text + length + (length > 0), record->texts.items + name->local) == 0)
            return true;
    }
    return keep_name(record, text, name);
}

static inline bool keep_attribute(xml_record *record, xml_name name, const char *text)
{
    size_t offset;
    double number;
    if (!keep_text(record, text, &offset))
        return false;
    const char *end = text_read_number(record->texts.items + offset, &number);
    return ARRAY_PUSH(record->attributes,
                      (xml_attribute){name, offset, end && !*end ? number : NAN});
}

static int64_t event_end(const xml_recorder *recorder)
{
    return XML_GetCurrentByteIndex(recorder->parser) + XML_GetCurrentByteCount(recorder->parser);
}

static uint32_t count_lines(const xml_recorder *recorder)
{
    return (uint32_t)(XML_GetCurrentLineNumber(recorder->parser) - recorder->first_line);
}

static void open_element(void *user, const char *name, const char **attributes)
{
    xml_recorder *recorder = user;
    xml_record *record = recorder->record;
    xml_tag tag = {.depth = recorder->depth++, .line = count_lines(recorder)};
    if (tag.depth == 0) {
        recorder->root_end = event_end(recorder);
        recorder->root_declarations = recorder->declarations;
    }
    bool is_kept = keep_tag_name(record, name, &tag.name);
    for (xml_name key; is_kept && *attributes; attributes += 2)
        is_kept =
            keep_name(record, attributes[0], &key) && keep_attribute(record, key, attributes[1]);
    tag.end = record->attributes.count;
    check_memory(recorder, is_kept && ARRAY_PUSH(record->tags, tag));
    if (tag.depth == XML_DEEPEST)
        refuse(recorder, "elements that are nested too deep");
}

static void close_element(void *user, const char *)
{
    xml_recorder *recorder = user;
    recorder->depth--;
    recorder->last_end = event_end(recorder);
}

/* A namespace is kept again with each name that is in it, hence the limit. */
static void open_namespace(void *user, const char *prefix, const char *uri)
{
    xml_recorder *recorder = user;
    xml_name name;
    recorder->declarations++;
    check_memory(recorder, keep_text(recorder->record, XML_DECLARATIONS, &name.space) &&
                               keep_text(recorder->record, prefix ? prefix : "", &name.local) &&
                               keep_attribute(recorder->record, name, uri ? uri : ""));
    if (uri && strlen(uri) > LONGEST_NAMESPACE)
        refuse(recorder, "a namespace of over 256 bytes");
}

static void close_namespace(void *user, const char *)
{
    ((xml_recorder *)user)->declarations--;
}

/* Only a DTD can declare entities, which may expand without bound or name other files. */
static void refuse_doctype(void *user, const char *, const char *, const char *, int)
{
    refuse(user, "a DOCTYPE, which 3MF forbids; entities are not expanded");
}

bool xml_recorder_open(xml_recorder *recorder, bool has_namespaces)
{
    XML_Parser parser =
        has_namespaces ? XML_ParserCreateNS(nullptr, SEPARATOR) : XML_ParserCreate(nullptr);
    *recorder = (xml_recorder){.parser = parser, .first_line = 1};
    if (!parser)
        return false;
    XML_SetUserData(parser, recorder);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetNamespaceDeclHandler(parser, open_namespace, close_namespace);
    XML_SetStartDoctypeDeclHandler(parser, refuse_doctype);
    return true;
}

bool xml_recorder_feed(xml_recorder *recorder, byte_span piece, bool is_last, xml_record *record)
{
    record->tags.count = record->attributes.count = record->texts.count = 0;
    recorder->record = record;
    recorder->fed += (int64_t)piece.size;
    recorder->is_out_of_memory |= !keep_text(record, "", &(size_t){});
    errno = 0;
    const bool is_parsed =
        !recorder->is_out_of_memory &&
        XML_Parse(recorder->parser, piece.bytes, (int)piece.size, is_last) == XML_STATUS_OK;
    /* Expat takes a prefix that it could not store for one that was never declared. */
    const enum XML_Error code = XML_GetErrorCode(recorder->parser);
    recorder->is_out_of_memory |=
        code == XML_ERROR_NO_MEMORY || (code == XML_ERROR_UNBOUND_PREFIX && errno == ENOMEM);
    record->lines = count_lines(recorder);
    recorder->first_line += record->lines;
    return is_parsed && !recorder->is_out_of_memory;
}

void xml_record_release(xml_record *record)
{
    free(record->tags.items);
    free(record->attributes.items);
    free(record->texts.items);
}

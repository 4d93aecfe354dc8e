/* Keeping the start tags that Expat finds, so that any thread may parse a piece of a part. */
#ifndef FORMATS_3MF_XML_RECORD_H
#define FORMATS_3MF_XML_RECORD_H

#include "base/file.h"
#include "base/memory.h"

#include <expat.h>

enum { XML_DEEPEST = 256 };

/* The namespace of the attributes that declare namespaces, whose local names are the prefixes. */
#define XML_DECLARATIONS "http://www.w3.org/2000/xmlns/"

/* Texts are offsets into a record's `texts`, which are padded as formats/text.h asks. The one at 0
 * is empty. */
typedef struct xml_name {
    size_t space, local;
} xml_name;

typedef struct xml_attribute {
    xml_name name;
    size_t text;
    double number; /* NaN unless the text is just one number. */
} xml_attribute;

typedef struct xml_tag {
    xml_name name;
    size_t end;           /* Of its attributes, which follow those of the tag before. */
    uint32_t depth, line; /* The elements around it, and the line ends before it in its piece. */
} xml_tag;

/* One piece's tags. It starts as all zeros. */
typedef struct xml_record {
    ARRAY(xml_tag) tags;
    ARRAY(xml_attribute) attributes;
    ARRAY(char) texts;
    uint32_t lines;
} xml_record;

void xml_record_release(xml_record *record);

typedef struct xml_recorder {
    XML_Parser parser;
    xml_record *record;
    uint64_t first_line; /* Of the piece. */
    const char *refusal; /* What the text has that is well formed, but not read; or null. */
    bool is_out_of_memory;

    uint32_t depth;
    size_t declarations, root_declarations; /* Of namespaces, in force. */
    int64_t fed, root_end, last_end;        /* In bytes: so far, and where tags have ended. */
} xml_recorder;

/* False if memory is out. Call XML_ParserFree either way, and do not move the recorder. */
bool xml_recorder_open(xml_recorder *recorder, bool has_namespaces);

/* Replaces the record with the next piece's. After a fault, it has the tags before that. */
bool xml_recorder_feed(xml_recorder *recorder, byte_span piece, bool is_last, xml_record *record);

/* Whether all that was fed ends with an element within the root, and only the root's namespaces are
 * in force. What follows then means the same as it would straight after the root's start tag. */
static inline bool xml_recorder_is_at_rest(const xml_recorder *recorder)
{
    return recorder->depth > 0 && recorder->last_end == recorder->fed &&
           recorder->declarations == recorder->root_declarations;
}

#endif

/* Finding the start tags of an XML part in order, with the parsing spread over all threads. */
#ifndef FORMATS_3MF_XML_SCAN_H
#define FORMATS_3MF_XML_SCAN_H

#include "formats/3mf/package.h"
#include "formats/3mf/xml_record.h"

/* A record's tags in their place in the part. Both are added to a tag's own. */
typedef struct xml_batch {
    const xml_record *record;
    uint32_t depth;
    uint64_t line;
} xml_batch;

/* It is called on the caller's thread. False, with the error set, ends the scan. */
typedef bool xml_visitor(void *user, const xml_batch *batch);

/* Without namespaces, a prefix is a part of its name and need not be declared. */
bool xml_scan(package_stream *stream, bool has_namespaces, xml_visitor *visit, void *user);

#endif

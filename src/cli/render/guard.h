/* Keeping one input's outputs off the files of the others. Every shard comes to the same verdicts,
 * since they follow from the whole catalog and not from what has been written so far. */
#ifndef CLI_RENDER_GUARD_H
#define CLI_RENDER_GUARD_H

#include "catalog.h"
#include "crew/crew.h"
#include "job/files.h"
#include "keys.h"

/* The values of both tables are indices of inputs. */
typedef struct guard {
    const request *asked;
    const catalog *inputs;
    key_table claims;  /* The name of each input's first file of each kind. */
    key_table sources; /* The inodes of the inputs, and of the side files that are at risk. */
} guard;

/* Given the first two members and zeros; release it even if this fails. If outputs go among files
 * that inputs may refer to, it has a crew like `model` load those inputs. */
bool guard_prepare(guard *watch, const output_patterns *patterns, const crew_orders *model,
                   int *signal, report *out);
void guard_release(guard *watch);

/* `input` is SIZE_MAX for files that belong to none. */
bool guard_check(const guard *watch, size_t input, const file_list *files, report *out);

#endif

#include "walk.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool walk_folder(const char *folder, file_visitor *visit, void *context, report *out)
{
    return walk_past_errors(folder, visit, nullptr, context, out);
}

bool walk_past_errors(const char *folder, file_visitor *visit, file_visitor *unreadable,
                      void *context, report *out)
{
    /* A logical walk still tells files from folders, and each entry is half the size. */
    FTS *tree = fts_open((char *[]){(char *)folder, nullptr}, FTS_LOGICAL | FTS_NOSTAT, by_name);
    if (!tree)
        return fail_reading(out, folder, errno);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(tree));) {
        const int kind = entry->fts_info;
        const char *below = entry->fts_path + strnlen(entry->fts_path, strlen(folder));
        below += strspn(below, "/");
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR) {
            ok = unreadable ? unreadable(context, entry->fts_path, below, out)
                            : fail_reading(out, entry->fts_path, entry->fts_errno);
        } else if (kind == FTS_F || kind == FTS_SLNONE || kind == FTS_NS) {
            /* A broken link is visited too, so that reading it fails instead of nothing. */
            ok = visit(context, entry->fts_path, below, out);
        }
    }
    fts_close(tree);
    return ok;
}

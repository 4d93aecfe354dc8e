/* Keeping a session's document up with the file that is wanted. One file is read at a time, while
 * the last one stays in the window; wishes that come meanwhile count as one. */
#ifndef VIEWER_LOADING_H
#define VIEWER_LOADING_H

#include "session.h"

bool loading_open(session *s, const request *asked);
void loading_close(session *s);
void loading_advance(session *s);

/* Until the file that is being read is ready to be taken up. A negative time is for ever. */
void loading_wait(const session *s, int milliseconds);

/* To the next file, or with -1 the one before, and round at the ends. */
void loading_step(session *s, int step);

void loading_drop(session *s, const char *path);

/* Reads the shown file again. `basis` is null for the one that it has. */
void loading_again(session *s, const chiral_basis *basis);

/* The basis that the shown file has, or is about to have. */
chiral_basis loading_basis(const session *s);

#endif

/* Ctrl-C and its kin end the program at once, except that they wait for a picture that is being
 * saved, a part of which would stay behind under its hidden name. */
#ifndef CLI_INTERRUPTS_H
#define CLI_INTERRUPTS_H

#include <signal.h>

/* Those that are ignored, as under nohup, are left out and stay so. */
sigset_t interrupts_list(void);

void interrupts_prepare(void);

/* Around the saving of `path`, on any thread. A stream may wait for ever, so it holds nothing, and
 * the result says which it was. */
bool interrupts_hold(const char *path);
void interrupts_release(bool is_held);

#endif

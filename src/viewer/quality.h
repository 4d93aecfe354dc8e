/* How coarsely to draw a moving picture, so that it keeps up. */
#ifndef VIEWER_QUALITY_H
#define VIEWER_QUALITY_H

#include <chiral/chiral.h>

enum { QUALITY_LEVELS = 6 }; /* Level 0 is the picture as it was asked for. */

enum { QUALITY_WINDOW = 3 };

typedef struct quality {
    int level;                      /* For the next moving frame. */
    int settled;                    /* The same, or a coarser one while `level` is on trial. */
    int frames;                     /* Drawn at `level` since it was chosen. */
    int patience;                   /* For the next trial: see quality.c. */
    double recent[QUALITY_WINDOW];  /* The seconds of the last few. */
    double seconds[QUALITY_LEVELS]; /* What each level is expected to take; 0 if it is unknown. */
} quality;

quality quality_default(void);

/* Takes the time of a frame that was drawn at `level`. False if it was a trial that failed: then
 * draw the frame again, since showing it would make the picture flicker. */
bool quality_learn(quality *pace, double seconds);

/* Starts afresh, from the time of a frame at level 0. */
void quality_restart(quality *pace, double seconds);

void quality_apply(int level, chiral_settings *settings);

/* Such as "1 sample, 1/2 size". */
const char *quality_name(int level);

#endif

/* The buffers of one frame, and the files that they become. */
#ifndef CLI_PASSES_H
#define CLI_PASSES_H

#include "report.h"

typedef enum pass {
    PASS_DEPTH,
    PASS_NORMAL,
    PASS_BARYCENTRIC,
    PASS_TRIANGLE,
    PASS_INSTANCE,
    PASS_FACING,
    PASS_CAMERA_NORMAL,
    PASS_POSITION,
    PASS_ALBEDO,
    PASS_UV,
    PASS_MATERIAL,
    PASS_DEPTH16, /* The depth again, in another kind of file. */
    PASS_COLOR,   /* Written by -o, not by --pass. */
    PASS_COUNT
} pass;

const char *pass_name(pass kind);

/* ".png" for a pass that has no other kind of file, and else ".npy". */
const char *pass_ending(pass kind);

/* Any pass but the colour, as an opaque picture to look at. */
void pass_paint(const chiral_array *array, pass kind, uint8_t (*pixels)[4]);

/* Starts as all zeros. */
typedef struct frame_buffers {
    chiral_array arrays[PASS_COUNT];
    double depth_scale; /* The steps of depth16 in one of the scene's units. */
    uint32_t threads;   /* For encoding; 0 for all cores. */
} frame_buffers;

bool buffers_add(frame_buffers *buffers, pass kind, const chiral_settings *settings, report *out);
void buffers_release(frame_buffers *buffers);
chiral_target buffers_target(const frame_buffers *buffers);

/* A pass is exact unless the path ends in .png, or it is depth16. */
bool buffers_save(const frame_buffers *buffers, pass kind, const char *path, report *out);

#endif

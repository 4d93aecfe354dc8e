/* The sRGB transfer function (IEC 61966-2-1), on values from 0 to 1. */
#ifndef IMAGE_COLOR_H
#define IMAGE_COLOR_H

#include <chiral/color.h>

double linear_from_srgb(double encoded);
double srgb_from_linear(double linear);

/* The linear value of each byte. */
void srgb_fill_table(float linear[256]);

#endif

#include "render/picture.h"

#include <stdlib.h>
#include <string.h>

double byte_from_linear(double linear)
{
    linear = fmin(fmax(linear, 0), 1);
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

double linear_from_byte(double byte)
{
    return byte <= 0.04045 * 255 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4);
}

/* Filled with rubbish, so that a pixel that is never written shows. */
static void *new_buffer(size_t size)
{
    void *buffer = malloc(size);
    if (!buffer)
        fail_msg("out of memory");
    return memset(buffer, 0x5a, size);
}

picture picture_create(uint32_t width, uint32_t height)
{
    const size_t size = 4 * (size_t)width * height;
    const chiral_target target = {.color = new_buffer(size),
                                  .depth = new_buffer(size),
                                  .normal = new_buffer(3 * size),
                                  .barycentric = new_buffer(3 * size),
                                  .triangle = new_buffer(size),
                                  .instance = new_buffer(size),
                                  .facing = new_buffer(size),
                                  .camera_normal = new_buffer(3 * size),
                                  .position = new_buffer(3 * size),
                                  .albedo = new_buffer(3 * size),
                                  .uv = new_buffer(2 * size),
                                  .material = new_buffer(size)};
    return (picture){width, height, target};
}

void picture_free(picture *image)
{
    free(image->target.color);
    free(image->target.depth);
    free(image->target.normal);
    free(image->target.barycentric);
    free(image->target.triangle);
    free(image->target.instance);
    free(image->target.facing);
    free(image->target.camera_normal);
    free(image->target.position);
    free(image->target.albedo);
    free(image->target.uv);
    free(image->target.material);
}

bool same_passes(const picture *a, const picture *b)
{
    const size_t size = 4 * (size_t)a->width * a->height;
    return !memcmp(a->target.depth, b->target.depth, size) &&
           !memcmp(a->target.normal, b->target.normal, 3 * size) &&
           !memcmp(a->target.barycentric, b->target.barycentric, 3 * size) &&
           !memcmp(a->target.triangle, b->target.triangle, size) &&
           !memcmp(a->target.instance, b->target.instance, size) &&
           !memcmp(a->target.facing, b->target.facing, size) &&
           !memcmp(a->target.camera_normal, b->target.camera_normal, 3 * size) &&
           !memcmp(a->target.position, b->target.position, 3 * size) &&
           !memcmp(a->target.albedo, b->target.albedo, 3 * size) &&
           !memcmp(a->target.uv, b->target.uv, 2 * size) &&
           !memcmp(a->target.material, b->target.material, size);
}

bool same_colors(const picture *a, const picture *b)
{
    return !memcmp(a->target.color, b->target.color, 4 * (size_t)a->width * a->height);
}

void check_pixel(const picture *image, uint32_t x, uint32_t y, vec3 linear, double tolerance,
                 const char *file, int line)
{
    const uint8_t *pixel = pixel_at(image, x, y);
    const vec3 bytes = {byte_from_linear(linear.x), byte_from_linear(linear.y),
                        byte_from_linear(linear.z)};
    if (fabs(pixel[0] - bytes.x) <= tolerance && fabs(pixel[1] - bytes.y) <= tolerance &&
        fabs(pixel[2] - bytes.z) <= tolerance && pixel[3] == 255)
        return;
    print_error("pixel %u,%u is %d %d %d %d, not %.1f %.1f %.1f 255\n", x, y, pixel[0], pixel[1],
                pixel[2], pixel[3], bytes.x, bytes.y, bytes.z);
    _fail(file, line);
}

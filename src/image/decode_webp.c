/* WebP through libwebp, whose decoder is specified to the bit. */
#include "image/codec.h"

#include <webp/decode.h>

static bool succeeded(VP8StatusCode status, chiral_error *error)
{
    switch (status) {
    case VP8_STATUS_OK:
        return true;
    case VP8_STATUS_OUT_OF_MEMORY:
        return fail_memory(error);
    case VP8_STATUS_NOT_ENOUGH_DATA:
        return fail_truncated(error);
    case VP8_STATUS_UNSUPPORTED_FEATURE:
        return fail(error, CHIRAL_ERROR_INPUT, "is an animated WebP file; save one frame of it");
    default:
        return fail(error, CHIRAL_ERROR_INPUT, "is a damaged WebP file");
    }
}

bool decode_webp_header(byte_span file, image_header *header, chiral_error *error)
{
    WebPBitstreamFeatures features;
    if (!succeeded(WebPGetFeatures(file.bytes, file.size, &features), error))
        return false;
    header->width = features.width;
    header->height = features.height;
    header->has_alpha = features.has_alpha;
    return true;
}

bool decode_webp(byte_span file, canvas *out, chiral_error *error)
{
    const chiral_image *image = &out->image;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return fail(error, CHIRAL_ERROR_SYSTEM, "needs the libwebp that chiral was built with");
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){
        .rgba = image->pixels, .stride = (int)image->width * 4, .size = image_size(image)};
    return succeeded(WebPDecode(file.bytes, file.size, &config), error);
}

/* Lossless animated WebP, through libwebpmux. */
#include "base/error.h"
#include "base/memory.h"
#include "base/plugin.h"
#include "image/movie/encoder.h"

#include <chiral/utility.h>

#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* Some are libwebp's, which libwebpmux brings with it. */
#define WEBP_FUNCTIONS(X)                                                                          \
    X(AnimEncoderNewInternal)                                                                      \
    X(AnimEncoderAdd)                                                                              \
    X(AnimEncoderAssemble)                                                                         \
    X(AnimEncoderGetError)                                                                         \
    X(AnimEncoderDelete)                                                                           \
    X(ConfigInitInternal)                                                                          \
    X(ConfigLosslessPreset)                                                                        \
    X(PictureInitInternal)                                                                         \
    X(PictureImportRGBA)                                                                           \
    X(PictureFree)                                                                                 \
    X(Free)

/* Of 9. */
enum { EFFORT = 1 };

typedef struct webp_state {
    struct {
#define POINTER(name) __typeof__(WebP##name) *name; /* NOLINT(bugprone-macro-parentheses) */
        WEBP_FUNCTIONS(POINTER)
#undef POINTER
    } webp;
    WebPAnimEncoder *encoder;
    WebPConfig config;
    WebPPicture picture;
    int thousandths; /* Added so far. */
} webp_state;

static bool start(void *memory, uint32_t width, uint32_t height, chiral_error *error)
{
#define NAME(name) "WebP" #name,
    static const char *const names[] = {WEBP_FUNCTIONS(NAME)};
    webp_state *state = memory;
    if (!plugin_load(WEBPMUX_LIBRARY, names, COUNT_OF(names), &state->webp, error))
        return false;
    if (!state->webp.ConfigInitInternal(&state->config, WEBP_PRESET_DEFAULT, 0,
                                        WEBP_ENCODER_ABI_VERSION) ||
        !state->webp.ConfigLosslessPreset(&state->config, EFFORT) ||
        !state->webp.PictureInitInternal(&state->picture, WEBP_ENCODER_ABI_VERSION))
        return fail(error, CHIRAL_ERROR_SYSTEM,
                    "libwebp is not the version that chiral is built for");
    state->config.exact = true;
    state->picture.use_argb = true;
    state->picture.width = (int)width;
    state->picture.height = (int)height;
    state->encoder =
        state->webp.AnimEncoderNewInternal((int)width, (int)height, NULL, WEBP_MUX_ABI_VERSION);
    return state->encoder || fail_memory(error);
}

static bool fail_encoding(const webp_state *state, chiral_error *error)
{
    return fail(error, CHIRAL_ERROR_SYSTEM, "writing a WebP: %s",
                state->webp.AnimEncoderGetError(state->encoder));
}

static bool add(void *memory, const chiral_image *frame, double end_seconds, chiral_error *error)
{
    webp_state *state = memory;
    const int begin = state->thousandths, end = (int)(end_seconds * 1000 + 0.5);
    state->thousandths = end > begin ? end : begin + 1;
    if (!state->webp.PictureImportRGBA(&state->picture, frame->pixels, 4 * (int)frame->width))
        return fail_memory(error);
    return state->webp.AnimEncoderAdd(state->encoder, &state->picture, begin, &state->config) ||
           fail_encoding(state, error);
}

static bool save(void *memory, const char *path, chiral_error *error)
{
    webp_state *state = memory;
    WebPData file = {0};
    const bool ok = ((state->webp.AnimEncoderAdd(state->encoder, NULL, state->thousandths, NULL) &&
                      state->webp.AnimEncoderAssemble(state->encoder, &file)) ||
                     fail_encoding(state, error)) &&
                    chiral_file_save(path, file.bytes, file.size, error);
    state->webp.Free((void *)file.bytes);
    return ok;
}

static void release(void *memory)
{
    webp_state *state = memory;
    if (!state->encoder)
        return;
    state->webp.AnimEncoderDelete(state->encoder);
    state->webp.PictureFree(&state->picture);
}

const movie_encoder webp_encoder = {
    "WebP", WEBP_MAX_DIMENSION, sizeof(webp_state), start, add, save, release};

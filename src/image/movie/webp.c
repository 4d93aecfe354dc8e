/* Lossless animated WebP, through libwebpmux. */
#include "base/error.h"
#include "base/memory.h"
#include "base/plugin.h"
#include "image/movie/encoder.h"

#include <chiral/utility.h>

#include <webp/encode.h>
#include <webp/mux.h>

/* Some are libwebp's, which libwebpmux brings with it. */
#define WEBP_FUNCTIONS(X)                                                                          \
    X(AnimEncoderOptionsInitInternal)                                                              \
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

/* Of 9. The next takes two to four times as long, for files 5 to 30% smaller. */
enum { EFFORT = 0 };

typedef struct webp_state {
    struct {
#define POINTER(name) typeof(WebP##name) *name; /* NOLINT(bugprone-macro-parentheses) */
        WEBP_FUNCTIONS(POINTER)
#undef POINTER
    } webp;
    WebPAnimEncoder *encoder;
    WebPConfig config;
    WebPPicture picture;
} webp_state;

static bool start(void *memory, uint32_t width, uint32_t height, chiral_error *error)
{
#define NAME(name) "WebP" #name,
    static const char *const names[] = {WEBP_FUNCTIONS(NAME)};
    webp_state *state = memory;
    if (!plugin_load(WEBPMUX_LIBRARY, names, COUNT_OF(names), &state->webp, error))
        return false;
    WebPAnimEncoderOptions options;
    if (!state->webp.AnimEncoderOptionsInitInternal(&options, WEBP_MUX_ABI_VERSION) ||
        !state->webp.ConfigInitInternal(&state->config, WEBP_PRESET_DEFAULT, 0,
                                        WEBP_ENCODER_ABI_VERSION) ||
        !state->webp.ConfigLosslessPreset(&state->config, EFFORT) ||
        !state->webp.PictureInitInternal(&state->picture, WEBP_ENCODER_ABI_VERSION))
        return fail(error, CHIRAL_ERROR_SYSTEM,
                    "libwebp is not the version that chiral is built for");
    options.anim_params.bgcolor = 0; /* Players may show it through clear pixels. */
    state->config.exact = true;
    state->picture.use_argb = true;
    state->picture.width = (int)width;
    state->picture.height = (int)height;
    state->encoder =
        state->webp.AnimEncoderNewInternal((int)width, (int)height, &options, WEBP_MUX_ABI_VERSION);
    return state->encoder || fail_memory(error);
}

static bool fail_encoding(const webp_state *state, chiral_error *error)
{
    return fail(error, CHIRAL_ERROR_SYSTEM, "writing a WebP: %s",
                state->webp.AnimEncoderGetError(state->encoder));
}

static bool add(void *memory, const chiral_image *frame, int begin, int, chiral_error *error)
{
    webp_state *state = memory;
    if (!state->webp.PictureImportRGBA(&state->picture, frame->pixels, 4 * (int)frame->width))
        return fail_memory(error);
    return state->webp.AnimEncoderAdd(state->encoder, &state->picture, begin, &state->config) ||
           fail_encoding(state, error);
}

static bool save(void *memory, int end, const char *path, chiral_error *error)
{
    webp_state *state = memory;
    WebPData file = {};
    const bool ok = ((state->webp.AnimEncoderAdd(state->encoder, nullptr, end, nullptr) &&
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
    .name = "WebP",
    .longest_side = WEBP_MAX_DIMENSION,
    .ticks_per_second = 1000,
    .fewest_ticks = 11,
    .state_size = sizeof(webp_state),
    .start = start,
    .add = add,
    .save = save,
    .release = release,
};

/* Animated GIF, through giflib. Each frame is whole and has a palette of its own. */
#include "base/error.h"
#include "base/memory.h"
#include "base/plugin.h"
#include "image/movie/encoder.h"
#include "image/movie/palette.h"

#include <chiral/utility.h>

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#define GIF_FUNCTIONS(X)                                                                           \
    X(Open)                                                                                        \
    X(CloseFile)                                                                                   \
    X(SetGifVersion)                                                                               \
    X(PutScreenDesc)                                                                               \
    X(PutImageDesc)                                                                                \
    X(PutLine)                                                                                     \
    X(PutExtension)                                                                                \
    X(PutExtensionLeader)                                                                          \
    X(PutExtensionBlock)                                                                           \
    X(PutExtensionTrailer)                                                                         \
    X(GCBToExtension)

enum { COLOR_BITS = 8 };

typedef struct gif_state {
    struct {
#define POINTER(name) typeof(EGif##name) *name; /* NOLINT(bugprone-macro-parentheses) */
        GIF_FUNCTIONS(POINTER)
#undef POINTER
    } gif;
    GifFileType *file;
    ARRAY(uint8_t) bytes;
    bool lacks_memory; /* giflib does not check all of its writes. */
    uint8_t *indices;
} gif_state;

static int keep_bytes(GifFileType *file, const GifByteType *bytes, int count)
{
    gif_state *state = file->UserData;
    if (!ARRAY_RESERVE(state->bytes, state->bytes.count + (size_t)count)) {
        state->lacks_memory = true;
        return 0;
    }
    memcpy(state->bytes.items + state->bytes.count, bytes, (size_t)count);
    state->bytes.count += (size_t)count;
    return count;
}

/* Netscape's extension, with a count of 0. */
static bool loop_for_ever(const gif_state *state)
{
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t loops[] = {1, 0, 0};
    return state->gif.PutExtensionLeader(state->file, APPLICATION_EXT_FUNC_CODE) &&
           state->gif.PutExtensionBlock(state->file, sizeof application - 1, application) &&
           state->gif.PutExtensionBlock(state->file, sizeof loops, loops) &&
           state->gif.PutExtensionTrailer(state->file);
}

static bool start(void *memory, uint32_t width, uint32_t height, chiral_error *error)
{
#define NAME(name) "EGif" #name,
    static const char *const names[] = {GIF_FUNCTIONS(NAME)};
    gif_state *state = memory;
    if (!plugin_load(GIF_LIBRARY, names, COUNT_OF(names), &state->gif, error))
        return false;
    state->indices = memory_allocate(width, height);
    if (!state->indices || !(state->file = state->gif.Open(state, keep_bytes, nullptr)))
        return fail_memory(error);
    state->gif.SetGifVersion(state->file, true);
    return (state->gif.PutScreenDesc(state->file, (int)width, (int)height, COLOR_BITS, 0,
                                     nullptr) &&
            loop_for_ever(state)) ||
           fail_memory(error);
}

static bool add(void *memory, const chiral_image *frame, int begin, int end, chiral_error *error)
{
    gif_state *state = memory;
    uint8_t colors[PALETTE_SIZE][3];
    if (!palette_choose(frame, colors, state->indices))
        return fail_memory(error);
    const ColorMapObject palette = {PALETTE_SIZE, COLOR_BITS, false, (GifColorType *)colors};
    /* Each frame is wiped, or it would show through the clear pixels of the next. */
    const GraphicsControlBlock control = {.DisposalMode = DISPOSE_BACKGROUND,
                                          .DelayTime = end - begin,
                                          .TransparentColor = PALETTE_CLEAR};
    GifByteType block[4];
    const int size = (int)state->gif.GCBToExtension(&control, block);
    const int width = (int)frame->width, height = (int)frame->height;
    return (state->gif.PutExtension(state->file, GRAPHICS_EXT_FUNC_CODE, size, block) &&
            state->gif.PutImageDesc(state->file, 0, 0, width, height, false, &palette) &&
            state->gif.PutLine(state->file, state->indices, width * height)) ||
           fail_memory(error);
}

static void close_file(gif_state *state)
{
    if (state->file)
        state->gif.CloseFile(state->file, nullptr);
    state->file = nullptr;
}

static bool save(void *memory, int, const char *path, chiral_error *error)
{
    gif_state *state = memory;
    close_file(state);
    return state->lacks_memory
               ? fail_memory(error)
               : chiral_file_save(path, state->bytes.items, state->bytes.count, error);
}

static void release(void *memory)
{
    gif_state *state = memory;
    close_file(state);
    free(state->bytes.items);
    free(state->indices);
}

const movie_encoder gif_encoder = {
    .name = "GIF",
    .longest_side = CHIRAL_MAX_PICTURE_SIDE,
    .ticks_per_second = 100,
    .fewest_ticks = 2,
    .state_size = sizeof(gif_state),
    .start = start,
    .add = add,
    .save = save,
    .release = release,
};

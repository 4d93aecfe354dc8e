/* Encoding and writing a picture take one core, however many drew it. So the cores are divided into
 * lanes, each of which takes the next picture through every step with a renderer and buffers of its
 * own. While one lane encodes another draws, and memory grows only with the number of lanes. */
#include "pictures.h"

#include "collage.h"
#include "dataset.h"
#include "interrupts.h"

#include <pthread.h>
#include <stdlib.h>

/* The pixels of all lanes' pictures together, unless one picture has more. */
enum { MOST_PIXELS = 32 << 20 };

/* One picture to draw, and the files that may be made of it. */
typedef struct step {
    size_t picture;
    const output_file *files, *files_end;
} step;

typedef struct schedule {
    const job *work;
    step *steps;
    size_t step_count;
    progress_listener listener;
    collage whole; /* Belongs to the lane whose step is `collected`. */

    pthread_mutex_t lock; /* For the rest. */
    pthread_cond_t changed;
    size_t taken, collected, finished;
    chiral_error error; /* The first. */
} schedule;

typedef struct lane {
    schedule *plan;
    chiral_renderer *renderer;
    report log;
    frame_buffers buffers;
    uint32_t width, height; /* Of the buffers. */
    pthread_t thread;
    bool has_thread;
} lane;

static bool list_steps(schedule *plan, const file_list *files, report *out)
{
    const size_t pictures = job_picture_count(plan->work);
    if (!(plan->steps = calloc(pictures, sizeof *plan->steps)))
        return fail_memory(out);
    const output_file *file = files->items, *end = files->items + files->count;
    for (size_t picture = 0; picture < pictures; picture++) {
        const output_file *first = file;
        bool is_needed = collage_is_wanted(&plan->whole);
        for (; file < end && output_is_pass(file->kind) && file->picture == picture; file++)
            is_needed |= !file->is_kept;
        if (is_needed)
            plan->steps[plan->step_count++] = (step){picture, first, file};
    }
    return true;
}

static bool fit_buffers(lane *own, const chiral_settings *settings)
{
    if (own->width == settings->width && own->height == settings->height)
        return true;
    buffers_release(&own->buffers);
    own->buffers = (frame_buffers){};
    own->width = settings->width;
    own->height = settings->height;
    const schedule *plan = own->plan;
    for (pass kind = 0; kind < PASS_COUNT; kind++) {
        const bool is_needed = plan->work->patterns->of[kind] ||
                               (kind == PASS_COLOR && collage_is_wanted(&plan->whole));
        if (is_needed && !buffers_add(&own->buffers, kind, settings, &own->log))
            return false;
    }
    return true;
}

static bool save(lane *own, const output_file *file)
{
    const bool is_held = interrupts_hold(file->path);
    const bool ok = buffers_save(&own->buffers, (pass)file->kind, file->path, &own->log);
    interrupts_release(is_held);
    return ok;
}

static bool draw_and_save(lane *own, const step *next)
{
    view seen;
    if (!job_view(own->plan->work, next->picture, &seen, &own->log) ||
        !picture_camera(own->plan->work, next->picture, &seen.camera, &own->log) ||
        !fit_buffers(own, &seen.settings))
        return false;
    if (own->renderer)
        seen.renderer = own->renderer;
    own->buffers.depth_scale = own->plan->work->depth_scale;
    own->buffers.threads = chiral_renderer_threads(seen.renderer);
    const chiral_target target = buffers_target(&own->buffers);
    if (!view_draw(&seen, 0, &target, &own->log))
        return false;
    for (const output_file *file = next->files; file < next->files_end; file++)
        if (!file->is_kept && !save(own, file))
            return false;
    return true;
}

/* A movie takes its frames in order, so each step waits for the one before. */
static bool collect(lane *own, size_t index)
{
    schedule *plan = own->plan;
    if (!collage_is_wanted(&plan->whole))
        return true;
    pthread_mutex_lock(&plan->lock);
    while (plan->collected < index && plan->error.status == CHIRAL_OK)
        pthread_cond_wait(&plan->changed, &plan->lock);
    const bool is_too_late = plan->error.status != CHIRAL_OK;
    pthread_mutex_unlock(&plan->lock);
    const chiral_image picture = {own->width, own->height, own->buffers.arrays[PASS_COLOR].values};
    return is_too_late ||
           collage_add(&plan->whole, plan->work, plan->steps[index].picture, &picture, &own->log);
}

static void *run_lane(void *context)
{
    lane *own = context;
    schedule *plan = own->plan;
    pthread_mutex_lock(&plan->lock);
    while (plan->taken < plan->step_count && plan->error.status == CHIRAL_OK) {
        const size_t index = plan->taken++;
        pthread_mutex_unlock(&plan->lock);
        const bool ok = draw_and_save(own, &plan->steps[index]) && collect(own, index);
        pthread_mutex_lock(&plan->lock);
        if (!ok && plan->error.status == CHIRAL_OK)
            plan->error = own->log.error;
        plan->collected = index + 1;
        plan->listener.tell(plan->listener.context, ++plan->finished, plan->step_count);
        pthread_cond_broadcast(&plan->changed);
    }
    pthread_mutex_unlock(&plan->lock);
    return nullptr;
}

static size_t count_lanes(const schedule *plan)
{
    uint32_t width, height;
    job_largest_size(plan->work, &width, &height);
    const size_t affordable = MOST_PIXELS / ((size_t)width * height);
    size_t count = chiral_renderer_threads(plan->work->shot.renderer);
    count = count < affordable ? count : affordable;
    count = count < plan->step_count ? count : plan->step_count;
    return count > 1 ? count : 1;
}

/* A lane on its own uses the job's renderer. */
static bool open_lanes(schedule *plan, lane *lanes, size_t count, report *out)
{
    const job *work = plan->work;
    const size_t threads = chiral_renderer_threads(work->shot.renderer);
    for (size_t i = 0; i < count; i++) {
        lane *own = &lanes[i];
        own->plan = plan;
        if (!report_start(&own->log))
            return fail_memory(out);
        own->log.is_quiet = true;
        const chiral_renderer_options machine = {
            .threads = (uint32_t)((threads + i) / count),
            .isa = work->asked->isa,
            .warnings = report_warnings(&own->log, work->asked->strict)};
        if (count > 1 && !(own->renderer = chiral_renderer_create(&machine, &out->error)))
            return false;
    }
    /* Preparing the scene is best done once, and with every core. */
    view first;
    return count == 1 || (job_view(work, 0, &first, out) && view_warm_up(&first, out));
}

/* Lanes whose threads cannot be started leave their pictures to the rest. */
static bool run_lanes(schedule *plan, lane *lanes, size_t count, report *out)
{
    for (size_t i = 1; i < count; i++)
        lanes[i].has_thread = pthread_create(&lanes[i].thread, nullptr, run_lane, &lanes[i]) == 0;
    run_lane(&lanes[0]);
    for (size_t i = 1; i < count; i++)
        if (lanes[i].has_thread)
            pthread_join(lanes[i].thread, nullptr);
    plan->listener.tell(plan->listener.context, plan->step_count, plan->step_count);
    for (size_t i = 0; i < count; i++)
        report_add_warnings(out, lanes[i].log.warnings);
    out->error = plan->error;
    return plan->error.status == CHIRAL_OK;
}

static bool draw_steps(schedule *plan, report *out)
{
    const size_t count = count_lanes(plan);
    lane *lanes = calloc(count, sizeof *lanes);
    if (!lanes)
        return fail_memory(out);
    const bool ok = open_lanes(plan, lanes, count, out) && run_lanes(plan, lanes, count, out);
    for (size_t i = 0; i < count; i++) {
        chiral_renderer_destroy(lanes[i].renderer);
        buffers_release(&lanes[i].buffers);
        report_release(&lanes[i].log);
    }
    free(lanes);
    return ok;
}

static const char *path_to_write(const file_list *files, output_kind kind)
{
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].kind == kind && !files->items[i].is_kept)
            return files->items[i].path;
    return nullptr;
}

bool pictures_write(const job *work, const file_list *files, progress_listener listener,
                    report *out)
{
    schedule plan = {.work = work,
                     .listener = listener,
                     .whole = {.movie_path = path_to_write(files, OUTPUT_MOVIE),
                               .sheet_path = path_to_write(files, OUTPUT_SHEET)},
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    const bool ok = collage_open(&plan.whole, work, out) && list_steps(&plan, files, out) &&
                    draw_steps(&plan, out) && collage_save(&plan.whole, out);
    collage_close(&plan.whole);
    free(plan.steps);
    return ok;
}

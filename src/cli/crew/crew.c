/* The supervisor's loop: hand out tasks, wait for answers, and watch the clock. */
#include "crew.h"

#include "clock.h"
#include "interrupts.h"
#include "worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORKERS = 256, TICK_MS = 50, STALL_SECONDS = 300 };

typedef struct post {
    worker hand;
    bool is_busy;
    size_t task, last_done;
    uint64_t weight;
    double seconds, stalled_seconds;
    json_t *note;
} post;

typedef struct crew {
    const crew_orders *orders;
    post posts[MOST_WORKERS];
    size_t post_count, next_task, finished, busy;
    uint64_t weight, most_weight; /* Of the tasks under way. */
    int interrupts;               /* A signalfd. */
    double clock_ms;
} crew;

uint32_t crew_count_cores(uint32_t threads, report *out)
{
    chiral_renderer *probe =
        chiral_renderer_create(&(chiral_renderer_options){.threads = threads}, &out->error);
    const uint32_t cores = probe ? chiral_renderer_threads(probe) : 0;
    chiral_renderer_destroy(probe);
    return cores;
}

uint64_t weigh_input(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? 16 * (uint64_t)status.st_size : 0;
}

uint64_t weigh_picture(const chiral_settings *settings)
{
    return 64 * (uint64_t)settings->width * settings->height;
}

/* One thread each is the fastest way through many tasks. The last few get more, so that no core is
 * idle at the end, and so do those too heavy for many to run at once. */
static uint32_t threads_for(const crew *team, uint64_t weight)
{
    const size_t left = team->orders->task_count - team->next_task;
    size_t at_once = left < team->post_count ? left : team->post_count;
    if (weight > team->most_weight / at_once)
        at_once = weight < team->most_weight ? team->most_weight / weight : 1;
    return (uint32_t)((team->orders->cores + at_once - 1) / at_once);
}

static bool hand_out(crew *team, report *out)
{
    const crew_orders *orders = team->orders;
    for (post *idle = team->posts; idle < team->posts + team->post_count; idle++) {
        if (idle->is_busy || team->next_task == orders->task_count)
            continue;
        const uint64_t weight = orders->weigh(orders->context, team->next_task);
        if (team->busy > 0 && team->weight + weight > team->most_weight)
            break;
        if (!worker_assign(&idle->hand, orders, team->next_task, threads_for(team, weight), out))
            return false;
        *idle = (post){idle->hand, .is_busy = true, .task = team->next_task++, .weight = weight};
        team->weight += weight;
        team->busy++;
    }
    return true;
}

static void vacate(crew *team, post *done)
{
    json_decref(done->note);
    done->note = nullptr;
    done->is_busy = false;
    team->weight -= done->weight;
    team->busy--;
    team->finished++;
}

static bool give_up(crew *team, post *lost, const char *cause, report *out)
{
    worker_stop(&lost->hand);
    const crew_orders *orders = team->orders;
    const crew_loss loss = {cause, lost->seconds};
    const bool ok =
        orders->take_loss(orders->context, lost->task, lost->note, cause ? &loss : nullptr, out);
    vacate(team, lost);
    return ok;
}

static bool bury(crew *team, post *lost, report *out)
{
    const int status = worker_stop(&lost->hand);
    char cause[160] = "the process that was drawing it ran out of memory, or failed";
    if (WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "the process that was drawing it ended with signal %d (%s)%s",
                 WTERMSIG(status), strsignal(WTERMSIG(status)),
                 WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
    return give_up(team, lost, cause, out);
}

static bool listen_to(crew *team, post *speaker, report *out)
{
    const crew_orders *orders = team->orders;
    bool is_result;
    json_t *message = worker_receive(&speaker->hand, &is_result);
    if (!message)
        return bury(team, speaker, out);
    if (!is_result) {
        json_decref(speaker->note);
        speaker->note = message;
        return !orders->take_note || orders->take_note(orders->context, message, out);
    }
    const bool ok = orders->take_result(orders->context, speaker->task, message, out);
    json_decref(message);
    vacate(team, speaker);
    return ok;
}

static bool check_time(crew *team, post *busy, double seconds, report *out)
{
    const size_t done = busy->hand.gauge->done;
    busy->seconds += seconds;
    busy->stalled_seconds = done == busy->last_done ? busy->stalled_seconds + seconds : 0;
    busy->last_done = done;
    const double limit = team->orders->time_limit;
    if (limit > 0 ? busy->seconds <= limit : busy->stalled_seconds <= STALL_SECONDS)
        return true;
    char cause[160];
    snprintf(cause, sizeof cause, "stopped at the time limit of %g s%s; raise it with --time-limit",
             limit > 0 ? limit : STALL_SECONDS, limit > 0 ? "" : " without a picture");
    return give_up(team, busy, cause, out);
}

/* Time spent suspended, or held up by a terminal, is no task's fault. */
static double take_seconds(crew *team)
{
    const double now = now_ms(), passed = now - team->clock_ms;
    team->clock_ms = now;
    return (passed < 10 * TICK_MS ? passed : 10 * TICK_MS) / 1000;
}

static bool wait_and_listen(crew *team, int *signal, report *out)
{
    struct pollfd watched[MOST_WORKERS + 1];
    for (size_t i = 0; i < team->post_count; i++)
        watched[i] =
            (struct pollfd){team->posts[i].is_busy ? team->posts[i].hand.socket : -1, POLLIN, 0};
    watched[team->post_count] = (struct pollfd){team->interrupts, POLLIN, 0};
    if (poll(watched, team->post_count + 1, TICK_MS) < 0 && errno != EINTR)
        return fail_system(out, "the workers cannot be heard: %s", strerror(errno));

    struct signalfd_siginfo caught;
    if (watched[team->post_count].revents && read(team->interrupts, &caught, sizeof caught) > 0)
        *signal = (int)caught.ssi_signo;
    const double seconds = take_seconds(team);
    double under_way = 0;
    for (size_t i = 0; i < team->post_count; i++) {
        post *each = &team->posts[i];
        if ((watched[i].revents && !listen_to(team, each, out)) ||
            (each->is_busy && !check_time(team, each, seconds, out)))
            return false;
        const size_t total = each->hand.gauge->total;
        if (each->is_busy && each->last_done < total)
            under_way += (double)each->last_done / (double)total;
    }
    progress_show(team->orders->bar, (double)team->finished + under_way, *team->orders->skipped,
                  team->orders->task_count);
    return true;
}

static bool supervise(crew *team, int *signal, report *out)
{
    bool ok = true;
    while (ok && !*signal && team->finished < team->orders->task_count)
        ok = hand_out(team, out) && wait_and_listen(team, signal, out);
    progress_wipe(team->orders->bar);
    for (post *each = team->posts; each < team->posts + team->post_count; each++) {
        if (each->is_busy)
            ok &= give_up(team, each, nullptr, out);
        else if (ok && !*signal && !worker_dismiss(&each->hand))
            ok = fail_system(out, "a worker did its tasks, but then ended in failure");
        worker_stop(&each->hand);
    }
    return ok;
}

bool crew_run(const crew_orders *orders, int *signal, report *out)
{
    crew team = {.orders = orders,
                 .post_count = orders->cores < MOST_WORKERS ? orders->cores : MOST_WORKERS,
                 .most_weight =
                     (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2,
                 .clock_ms = now_ms()};
    const size_t shared_size = MOST_WORKERS * sizeof(worker_gauge);
    worker_gauge *gauges =
        mmap(nullptr, shared_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (gauges == MAP_FAILED)
        return fail_memory(out);
    for (size_t i = 0; i < team.post_count; i++)
        team.posts[i].hand.gauge = &gauges[i];

    /* Workers inherit the mask, so only the supervisor hears an interrupt of the whole group. */
    const sigset_t interrupts = interrupts_list();
    sigset_t usual;
    sigprocmask(SIG_BLOCK, &interrupts, &usual);
    team.interrupts = signalfd(-1, &interrupts, SFD_CLOEXEC);
    const bool ok = team.interrupts >= 0
                        ? supervise(&team, signal, out)
                        : fail_system(out, "interrupts cannot be watched: %s", strerror(errno));
    if (team.interrupts >= 0)
        close(team.interrupts);
    sigprocmask(SIG_SETMASK, &usual, nullptr);
    munmap(gauges, shared_size);
    return ok;
}

#include "interrupts.h"

#include "outputs.h"

#include <stdatomic.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

/* A handler is given no context. Each side sets its own variable before it reads the other's, so
 * one of them always sees both. */
static atomic_int holds, caught;

static void end_if_due(void)
{
    if (!caught || holds > 0)
        return;
    signal(caught, SIG_DFL);
    raise(caught);
    _exit(128 + caught); /* The first process of a container survives that. */
}

static void note_interrupt(int number)
{
    caught = number;
    end_if_due();
}

sigset_t interrupts_list(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, interrupts[i]);
    }
    return set;
}

void interrupts_prepare(void)
{
    const sigset_t heeded = interrupts_list();
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = SA_RESTART | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&heeded, interrupts[i]))
            sigaction(interrupts[i], &action, nullptr);
}

bool interrupts_hold(const char *path)
{
    if (output_is_stream(path))
        return false;
    holds++;
    if (!caught)
        return true;
    /* It is too late to start a file. If another thread is saving, it will end the program. */
    interrupts_release(true);
    for (;;)
        pause();
}

void interrupts_release(bool is_held)
{
    holds -= is_held;
    end_if_due();
}

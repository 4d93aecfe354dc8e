#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct assignment {
    size_t task, threads;
} assignment;

/* The JSON text follows. */
typedef struct message_head {
    size_t size, is_result;
} message_head;

static bool send_all(int socket, const void *bytes, size_t size)
{
    for (const char *rest = bytes; size > 0;) {
        const ssize_t sent = send(socket, rest, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        rest += sent < 0 ? 0 : sent;
        size -= sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size)
{
    for (char *rest = bytes; size > 0;) {
        const ssize_t got = recv(socket, rest, size, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        rest += got < 0 ? 0 : got;
        size -= got < 0 ? 0 : (size_t)got;
    }
    return true;
}

/* In the worker, which cannot go on if it cannot speak. */
static void send_message(int socket, const json_t *message, bool is_result)
{
    char *text = json_dumps(message, JSON_COMPACT);
    const message_head head = {text ? strlen(text) : 0, is_result};
    if (!text || !send_all(socket, &head, sizeof head) || !send_all(socket, text, head.size))
        _exit(EXIT_FAILURE);
    free(text);
}

void crew_leave_note(const crew_desk *desk, const json_t *note)
{
    send_message(desk->socket, note, false);
}

static void move_gauge(void *context, size_t done, size_t total)
{
    worker_gauge *gauge = context;
    gauge->total = total;
    gauge->done = done;
}

[[noreturn]] static void serve(const crew_orders *orders, int socket, worker_gauge *gauge,
                               pid_t parent)
{
    /* Even a parent that is killed leaves no worker behind. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    for (assignment next; receive_all(socket, &next, sizeof next);) {
        const crew_desk desk = {next.task, (uint32_t)next.threads, {move_gauge, gauge}, socket};
        json_t *result = orders->perform(orders->context, &desk);
        send_message(socket, result, true);
        json_decref(result);
    }
    exit(EXIT_SUCCESS); /* Not _exit, which would skip a sanitizer's search for leaks. */
}

static bool start(worker *hand, const crew_orders *orders, report *out)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_system(out, "a worker cannot be started: %s; lower --threads", strerror(errno));
    fflush(nullptr); /* Or the worker would write it again as it exits. */
    const pid_t parent = getpid(), process = fork();
    const int cause = errno;
    close(ends[process == 0 ? 0 : 1]);
    if (process == 0)
        serve(orders, ends[1], hand->gauge, parent);
    if (process < 0) {
        close(ends[0]);
        return fail_system(out, "a worker cannot be started: %s; lower --threads", strerror(cause));
    }
    /* A worker that freezes in the middle of a message must not freeze the run. */
    const struct timeval patience = {.tv_sec = 30};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    hand->process = process;
    hand->socket = ends[0];
    return true;
}

bool worker_assign(worker *hand, const crew_orders *orders, size_t task, uint32_t threads,
                   report *out)
{
    const assignment next = {task, threads};
    move_gauge(hand->gauge, 0, 1);
    if (hand->process && send_all(hand->socket, &next, sizeof next))
        return true;
    worker_stop(hand);
    if (!start(hand, orders, out))
        return false;
    send_all(hand->socket, &next, sizeof next); /* A failure shows when its answer is read. */
    return true;
}

json_t *worker_receive(const worker *hand, bool *is_result)
{
    message_head head;
    if (!receive_all(hand->socket, &head, sizeof head))
        return nullptr;
    char *text = malloc(head.size);
    json_t *message = text && receive_all(hand->socket, text, head.size)
                          ? json_loadb(text, head.size, 0, nullptr)
                          : nullptr;
    free(text);
    *is_result = head.is_result;
    return message;
}

int worker_stop(worker *hand)
{
    int status = 0;
    if (!hand->process)
        return status;
    kill(hand->process, SIGKILL);
    while (waitpid(hand->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close(hand->socket);
    hand->process = 0;
    return status;
}

bool worker_dismiss(worker *hand)
{
    if (hand->process && shutdown(hand->socket, SHUT_WR) == 0)
        receive_all(hand->socket, &(char){}, 1); /* Until it has gone. */
    const int status = worker_stop(hand);
    return !WIFEXITED(status) || WEXITSTATUS(status) == EXIT_SUCCESS;
}

#include "viewer/window/desktop.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t server, viewer;
static Display *display;
static Window window;

void keep_waiting(int *tries, const char *what)
{
    if (++*tries > 6000) {
        const int status = system("cat viewer.out viewer.err >&2");
        fail_msg("gave up waiting for %s (%d)", what, status);
    }
    usleep(10000);
}

/* The child does not outlive the test, however that ends. */
static pid_t spawn(const char *line)
{
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execl("/bin/sh", "sh", "-c", line, nullptr);
        _exit(127);
    }
    return child;
}

static void end_process(pid_t *child)
{
    if (*child > 0) {
        kill(*child, SIGTERM);
        waitpid(*child, nullptr, 0);
    }
    *child = 0;
}

/* A window may change its size between two requests. */
static int ignore_error(Display *, XErrorEvent *)
{
    return 0;
}

void desktop_start(int dpi)
{
    if (system("command -v Xvfb >/dev/null && command -v xdotool >/dev/null") != 0)
        skip();
    /* The server takes a free display, and writes its number when it is ready. */
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char line[256], name[16] = ":";
    snprintf(line, sizeof line,
             "exec Xvfb -displayfd %d -screen 0 800x600x24 -nolisten tcp -noreset "
             "-extension GLX 2>server.err",
             ends[1]);
    server = spawn(line);
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    assert_non_null(fgets(name + 1, sizeof name - 1, answer));
    fclose(answer);
    name[strcspn(name, "\n")] = '\0';
    setenv("DISPLAY", name, true);
    display = XOpenDisplay(name);
    assert_non_null(display);
    XSetErrorHandler(ignore_error);

    /* This is how a desktop tells programs of a dense screen. */
    const int length = snprintf(line, sizeof line, "Xft.dpi:\t%d\n", dpi);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8,
                    PropModeReplace, (const unsigned char *)line, length);
    XSync(display, False);
}

int desktop_stop(void **)
{
    end_process(&viewer);
    if (display)
        XCloseDisplay(display);
    display = nullptr;
    end_process(&server);
    unsetenv("DISPLAY");
    return 0;
}

void xdotool(const char *arguments)
{
    shell(formatted("W=%lu; xdotool %s", window, arguments));
}

static bool find_window(void)
{
    Window root, parent, *children = nullptr;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    window = None;
    for (unsigned i = 0; i < count; i++) {
        XWindowAttributes found;
        if (XGetWindowAttributes(display, children[i], &found) && found.map_state == IsViewable)
            window = children[i];
    }
    XFree(children);
    return window != None;
}

pid_t desktop_launch(const char *arguments)
{
    viewer = spawn(formatted("exec '%s' view --threads 1 %s >viewer.out 2>viewer.err",
                             CHIRAL_PROGRAM, arguments));
    for (int tries = 0; !find_window();)
        keep_waiting(&tries, "the window");
    xdotool("windowmove $W 0 0 windowfocus $W mousemove 100 100");
    return viewer;
}

int desktop_exit_status(void)
{
    int status;
    for (int tries = 0; waitpid(viewer, &status, WNOHANG) != viewer;)
        keep_waiting(&tries, "the viewer to end");
    viewer = 0;
    if (!WIFEXITED(status))
        fail_msg("the viewer was ended by a signal: %s", read_whole("viewer.err", nullptr));
    if (WEXITSTATUS(status) != 0) {
        char *complaint = read_whole("viewer.err", nullptr);
        print_message("%s", complaint);
        free(complaint);
    }
    return WEXITSTATUS(status);
}

chiral_image desktop_screenshot(void)
{
    XImage *taken = nullptr;
    XWindowAttributes now;
    for (int tries = 0;
         !XGetWindowAttributes(display, window, &now) ||
         !(taken = XGetImage(display, window, 0, 0, now.width, now.height, AllPlanes, ZPixmap));)
        keep_waiting(&tries, "a screenshot");
    const chiral_image image = {now.width, now.height, malloc(4 * (size_t)now.width * now.height)};
    uint8_t *pixel = image.pixels;
    for (int y = 0; y < now.height; y++)
        for (int x = 0; x < now.width; x++, pixel += 4) {
            const unsigned long rgb = XGetPixel(taken, x, y);
            memcpy(pixel, (uint8_t[]){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255, 255}, 4);
        }
    XDestroyImage(taken);
    return image;
}

bool desktop_has_title(const char *title)
{
    XTextProperty name = {};
    const bool has = XGetWMName(display, window, &name) && strcmp((char *)name.value, title) == 0;
    XFree(name.value);
    return has;
}

static Atom atom(const char *name)
{
    return XInternAtom(display, name, False);
}

static void send_message(const char *type, Window source, long second, long third, long fifth)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = atom(type),
                                .format = 32,
                                .data.l = {(long)source, second, third, 0, fifth}}};
    XSendEvent(display, window, False, NoEventMask, &event);
}

void desktop_drop(const char *uri)
{
    enum { VERSION_5 = 5 << 24 };
    const Window source =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    send_message("XdndEnter", source, VERSION_5, (long)atom("text/uri-list"), 0);
    send_message("XdndPosition", source, 0, 50 << 16 | 50, (long)atom("XdndActionCopy"));
    send_message("XdndDrop", source, 0, CurrentTime, 0);

    XEvent event;
    for (int tries = 0; !XCheckTypedEvent(display, SelectionRequest, &event);)
        keep_waiting(&tries, "the viewer to ask what was dropped");
    const XSelectionRequestEvent asked = event.xselectionrequest;
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (const unsigned char *)uri, (int)strlen(uri));
    event.xselection = (XSelectionEvent){.type = SelectionNotify,
                                         .requestor = asked.requestor,
                                         .selection = asked.selection,
                                         .target = asked.target,
                                         .property = asked.property,
                                         .time = asked.time};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    XSync(display, False);
}

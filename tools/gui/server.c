#include "tools/gui/server.h"

#include "tools/common/options.h"
#include "tools/gui/browser.h"
#include "tools/gui/routes.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 256,
    IDLE_SECONDS = 30,
    HEADER_BYTES = 128 << 10 /* the build options are in the address */
};

struct server {
    struct session *session;
    struct guard guard;
    struct job job;
    struct browser browser;
    bool is_done;
};

/* Called for a request's headers, for each piece of its body, at its end, and after a build. */
static enum MHD_Result on_request(void *data, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state)
{
    (void)version;
    struct server *server = data;
    struct request *request = *state;
    if (!request) {
        *state = request = checked_realloc(NULL, sizeof *request);
        *request = (struct request){
            .session = server->session,
            .job = &server->job,
            .connection = connection,
            .reply = guard_check(&server->guard, connection, method, path),
        };
    } else if (*piece_size) {
        text_append(&request->body, piece, *piece_size);
        *piece_size = 0;
    } else if (!request->reply.status) {
        routes_answer(request, method, guard_route(path));
    }
    return request->reply.status ? reply_send(&request->reply, connection) : MHD_YES;
}

static void on_request_end(void *data, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why)
{
    (void)connection;
    (void)why;
    struct server *server = data;
    struct request *request = *state;
    if (!request)
        return;
    server->is_done |= request->is_last;
    reply_free(&request->reply);
    text_free(&request->body);
    free(request);
}

/* Returns a socket, and updates a port of 0. */
static int listen_on_loopback(unsigned *port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(*port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0)
        tool_fail(EXIT_FAILURE, "cannot listen on port %u: %s", *port, strerror(errno));
    *port = ntohs(address.sin_port);
    return fd;
}

/* Signals become events, so that none can cut a save short. */
static int open_signals(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { /* as under nohup */
        (void)signal(SIGHUP, SIG_DFL);
        sigaddset(&signals, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void take_signals(struct server *server, int signals)
{
    for (struct signalfd_siginfo info; read(signals, &info, sizeof info) == sizeof info;)
        server->is_done |= info.ssi_signo != SIGCHLD;
    int status;
    if (server->job.worker && waitpid(server->job.worker, &status, WNOHANG) > 0)
        job_finish(&server->job, status, server->session);
    if (server->browser.process && waitpid(server->browser.process, &status, WNOHANG) > 0)
        browser_ended(&server->browser, status);
}

static void serve(struct server *server, struct MHD_Daemon *daemon, int signals)
{
    struct pollfd events[] = {
        {.fd = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, .events = POLLIN},
        {.fd = signals, .events = POLLIN},
    };
    while (!server->is_done) {
        MHD_UNSIGNED_LONG_LONG milliseconds;
        bool is_timed = MHD_get_timeout(daemon, &milliseconds) == MHD_YES;
        (void)poll(events, COUNT_OF(events), is_timed ? (int)milliseconds : -1);
        take_signals(server, signals);
        (void)MHD_run(daemon);
    }
    /* The library must not be stopped with a connection suspended. */
    job_cancel(&server->job);
}

void server_run(struct session *session, unsigned port, const char *browser, struct arena *arena)
{
    int listener = listen_on_loopback(&port), signals = open_signals();
    struct server server = {.session = session, .guard = {token_create(), port}};
    /* clang-format off */
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, &server,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, &server,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_BYTES,
        MHD_OPTION_END);
    /* clang-format on */
    if (!daemon || signals < 0)
        tool_fail(EXIT_FAILURE, "cannot start the server: %s", strerror(errno));

    const char *address =
        arena_format(arena, "http://" GUARD_ADDRESS ":%u/%s/", port, server.guard.token.digits);
    printf("%s\n", address);
    (void)fflush(stdout);
    if (isatty(STDERR_FILENO))
        (void)fputs("The page is at that address until Control-C.\n", stderr);
    if (browser)
        server.browser = browser_open(browser, address, arena);

    serve(&server, daemon, signals);
    MHD_stop_daemon(daemon);
    browser_release(&server.browser);
    close(signals);
}

/* Every user can read a command line, so the browser's does not hold the address and its token.
 * It names a private file, which leads there. */
#include "tools/gui/browser.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define START_FILE "ioc-gui.html"

static void warn(const struct browser *browser, const char *why)
{
    (void)fprintf(stderr,
                  "ioc-gui: warning: cannot show the page with %s (%.*s); open the address "
                  "in a browser\n",
                  browser->program, (int)strcspn(why, "\n"), why);
}

/* In a session of its own, so that Control-C here does not close the user's other tabs. Returns 0
 * or an errno value. */
static int start(struct browser *browser, const char *file)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_RDWR, 0);

    const char *args[] = {browser->program, file, NULL};
    int error = posix_spawnp(&browser->process, browser->program, &files, &attributes,
                             (char *const *)args, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error;
}

struct browser browser_open(const char *program, const char *address, struct arena *arena)
{
    struct browser browser = {.program = program};
    const char *page = arena_format(arena,
                                    "<!DOCTYPE html>\n<title>ioc-gui</title>\n"
                                    "<meta http-equiv=\"refresh\" content=\"0; url=%s\">\n"
                                    "<a href=\"%s\">Open ioc-gui</a>\n",
                                    address, address);
    struct diag diag = {0};
    if (process_folder_create(&browser.folder, arena, &diag) &&
        process_folder_write(&browser.folder, START_FILE, page, strlen(page), &diag)) {
        int error = start(&browser, arena_format(arena, "%s/" START_FILE, browser.folder.path));
        if (error)
            warn(&browser, strerror(error));
    } else {
        warn(&browser, diag_first_error(&diag)->text);
    }
    diag_free(&diag);
    return browser;
}

void browser_ended(struct browser *browser, int wait_status)
{
    browser->process = 0;
    if (wait_status != 0)
        warn(browser, "it failed");
}

void browser_release(struct browser *browser)
{
    process_folder_remove(&browser->folder);
}

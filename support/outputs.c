/* A regular file is written under a temporary name beside it, then renamed. Symbolic links are
 * followed first, so that they survive. Devices, pipes and open descriptors cannot be replaced,
 * so they are written in place, once every temporary file is complete. */
#include "support/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

struct destination {
    const char *folder, *name; /* of the file to replace; NULL if it is written in place */
    char *volatile temporary;
};

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2};

/* For the signal handler. */
static struct destination *volatile pending;
static volatile size_t pending_count;

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_is_stdout(const char *path)
{
    struct stat file, out;
    return strcmp(path, "-") == 0 || (strcmp(path, "/dev/null") != 0 && stat(path, &file) == 0 &&
                                      fstat(STDOUT_FILENO, &out) == 0 && same_file(&file, &out));
}

static bool is_in_proc(const char *folder)
{
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

static struct destination find_destination(struct arena *arena, const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return (struct destination){0};

    for (int links = 0; links < MOST_LINKS; links++) {
        const char *slash = strrchr(path, '/');
        const char *name = slash ? slash + 1 : path;
        const char *folder = slash ? arena_strndup(arena, path, (size_t)(name - path)) : "./";
        if (is_in_proc(folder))
            break;
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return (struct destination){.folder = folder, .name = name};
        path = arena_format(arena, "%s%.*s", target[0] == '/' ? "" : folder, (int)length, target);
    }
    return (struct destination){0};
}

bool output_is_stream(const char *path)
{
    struct arena arena = {0};
    bool is_stream = !find_destination(&arena, path).name;
    arena_free(&arena);
    return is_stream;
}

bool output_collides(const char *path, const char *other)
{
    struct stat a, b;
    if (strcmp(path, "-") == 0 || strcmp(other, "-") == 0)
        return false;
    if (stat(path, &a) == 0 && stat(other, &b) == 0)
        return S_ISREG(a.st_mode) && same_file(&a, &b);

    struct arena arena = {0};
    struct destination first = find_destination(&arena, path);
    struct destination second = find_destination(&arena, other);
    bool same = first.name && second.name && strcmp(first.name, second.name) == 0 &&
                stat(first.folder, &a) == 0 && stat(second.folder, &b) == 0 && same_file(&a, &b);
    arena_free(&arena);
    return same;
}

int output_write_all(int fd, const struct text *contents)
{
    for (size_t done = 0; done < contents->length;) {
        ssize_t count = write(fd, contents->bytes + done, contents->length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static int write_and_close(int fd, const struct text *contents)
{
    int error = output_write_all(fd, contents);
    return close(fd) != 0 && !error ? errno : error;
}

/* An older file's permissions, or those of a new one. */
static mode_t mode_for(const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0)
        return old.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all, old;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &old);
    return old;
}

static int write_temporary(struct arena *arena, const struct output *output, struct destination *to)
{
    char *temporary = arena_format(arena, "%s.ioc-XXXXXX", to->folder);
    sigset_t mask = hold_signals();
    int fd = mkostemp(temporary, O_CLOEXEC), error = errno;
    to->temporary = fd < 0 ? NULL : temporary;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (fd < 0)
        return error;
    /* Some file systems have no permissions. */
    (void)fchmod(fd, mode_for(output->path));
    return write_and_close(fd, output->contents);
}

static int write_in_place(const struct output *output)
{
    /* Opening it again would lose its position, and fails for a socket. */
    if (output_is_stdout(output->path))
        return output_write_all(STDOUT_FILENO, output->contents);
    int fd = open(output->path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    return fd < 0 ? errno : write_and_close(fd, output->contents);
}

static int put_in_place(struct arena *arena, struct destination *to)
{
    if (rename(to->temporary, arena_format(arena, "%s%s", to->folder, to->name)) != 0)
        return errno;
    to->temporary = NULL;
    return 0;
}

void outputs_abandon(void)
{
    for (size_t i = 0; i < pending_count; i++)
        if (pending[i].temporary)
            unlink(pending[i].temporary);
    pending_count = 0;
}

static void on_fatal_signal(int number)
{
    outputs_abandon();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void clean_up_on_signals(void)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (signal(fatal_signals[i], on_fatal_signal) == SIG_IGN)
            (void)signal(fatal_signals[i], SIG_IGN);
}

static bool check(int error, const struct output *output, struct diag *diag)
{
    if (error)
        diag_error(diag, NOWHERE, "cannot write '%s': %s", output->path, strerror(error));
    return !error;
}

/* Finds what would otherwise fail late, after other outputs had been written. */
static int foresee_error(const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0)
        return 0;
    if (stat(path, &file) != 0)
        return errno == ENOENT ? 0 : errno;
    return S_ISDIR(file.st_mode) ? EISDIR : 0;
}

bool outputs_write(const struct output *outputs, size_t count, struct diag *diag)
{
    struct arena arena = {0};
    struct destination *to = ARENA_NEW(&arena, struct destination, count);
    pending = to;
    pending_count = count;
    clean_up_on_signals();

    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (!outputs[i].path)
            continue;
        to[i] = find_destination(&arena, outputs[i].path);
        ok =
            check(foresee_error(outputs[i].path), &outputs[i], diag) &&
            (!to[i].name || check(write_temporary(&arena, &outputs[i], &to[i]), &outputs[i], diag));
    }
    for (size_t i = 0; ok && i < count; i++)
        if (outputs[i].path && !to[i].name)
            ok = check(write_in_place(&outputs[i]), &outputs[i], diag);
    /* An interrupt must not leave some outputs new and others old. */
    sigset_t mask = hold_signals();
    for (size_t i = 0; ok && i < count; i++)
        if (to[i].name)
            ok = check(put_in_place(&arena, &to[i]), &outputs[i], diag);
    sigprocmask(SIG_SETMASK, &mask, NULL);

    outputs_abandon();
    arena_free(&arena);
    return ok;
}

void output_make_folders(int base, const char *path, unsigned mode)
{
    struct arena arena = {0};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        (void)mkdirat(base, arena_strndup(&arena, path, (size_t)(slash - path)), mode);
    arena_free(&arena);
}

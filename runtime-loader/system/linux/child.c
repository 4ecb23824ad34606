/* Files in memory serve better than pipes: neither side can block the other, and a compiler that
 * dies early raises no SIGPIPE in the application.
 */
#include "runtime-loader/source/child.h"

#include "runtime-loader/system/linux/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Its number is above all that the child is given, so that no dup2 there replaces it. */
static int create_file(const struct bytes *contents)
{
    int file =
        memory_file_create("ioc", contents ? contents->data : NULL, contents ? contents->size : 0);
    if (file < 0 || file >= CALL_FILE_COUNT)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, CALL_FILE_COUNT), error = errno;
    close(file);
    errno = error;
    return moved;
}

/* Each is listed by the number that it will have in the child. Returns 0 or an errno value. */
static int create_files(int *files, const struct command_line *line, const struct bytes *input)
{
    const struct bytes *const contents[CALL_FILE_COUNT] = {[STDIN_FILENO] = input,
                                                           [CALL_INPUTS] = &line->files};
    for (int i = 0; i < CALL_FILE_COUNT; i++) {
        files[i] = i == STDERR_FILENO ? files[STDOUT_FILENO] : create_file(contents[i]);
        if (files[i] < 0)
            return errno;
    }
    struct flock whole = {.l_type = F_WRLCK};
    return fcntl(files[CALL_VERDICT], F_SETLK, &whole) == 0 ? 0 : errno;
}

/* Returns 0 or an errno value. The child gets none of the application's files or signal settings.
 */
static int spawn(char *const *argv, const int *files, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int error = 0;
    for (int i = 0; i < CALL_FILE_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, files[i], i);
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(&actions, CALL_FILE_COUNT);
    if (!error)
        error = posix_spawn(child, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void close_files(const int *files)
{
    for (int i = 0; i < CALL_FILE_COUNT; i++) {
        if (files[i] > 0 && i != STDERR_FILENO)
            close(files[i]);
    }
}

int child_start(struct child *child, const struct command_line *line, const struct bytes *input)
{
    *child = (struct child){0};
    int error = create_files(child->files, line, input);
    if (!error)
        error = spawn((char *const *)line->argv, child->files, &child->id);
    if (error)
        close_files(child->files);
    return error;
}

/* The application may have reaped it, and the child of a fork never had it. */
bool child_has_ended(const struct child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

void child_stop(const struct child *child)
{
    /* It soon leads a group, which has the tools that it starts. */
    if (!child_has_ended(child) && kill(-child->id, SIGKILL) != 0)
        kill(child->id, SIGKILL);
}

static void await_result(pid_t child, const int *files, struct child_result *result)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    unsigned char verdict;
    if (pread(files[CALL_VERDICT], &verdict, sizeof verdict, 0) == sizeof verdict)
        result->verdict = verdict;
    bytes_read_descriptor(&result->log, files[STDOUT_FILENO]);
    if (result->verdict != CALL_SUCCEEDED)
        return;
    if (!bytes_read_descriptor(&result->binary, files[CALL_BINARY]))
        result->verdict = CALL_FAILED;
    bytes_read_descriptor(&result->depfile, files[CALL_DEPFILE]);
}

void child_finish(struct child *child, struct child_result *result)
{
    *result = (struct child_result){0};
    await_result(child->id, child->files, result);
    close_files(child->files);
}

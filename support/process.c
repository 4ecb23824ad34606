/* Other threads may hold locks when we fork, so the children here make system calls only. */
#include "support/process.h"

#include "support/standard_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Files in memory, which unlike pipes cannot fill up. The first three are the standard ones. */
enum channel {
    CHANNEL_INPUT,
    CHANNEL_OUTPUT,
    CHANNEL_ERRORS,
    CHANNEL_START_ERROR, /* the errno of a failed start */
    CHANNEL_COUNT
};

static bool write_all(int fd, const char *bytes, size_t size)
{
    while (size) {
        ssize_t done = write(fd, bytes, size);
        if (done < 0 && errno != EINTR)
            return false;
        if (done > 0) {
            bytes += done;
            size -= (size_t)done;
        }
    }
    return true;
}

bool process_channel_read(int fd, struct text *result)
{
    char buffer[16384];
    off_t offset = 0;
    for (ssize_t done; (done = pread(fd, buffer, sizeof buffer, offset)) >= 0; offset += done) {
        text_append(result, buffer, (size_t)done);
        if (!done)
            return true;
    }
    return false;
}

static bool wait_for(pid_t child, int *status)
{
    while (waitpid(child, status, 0) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

/* Tools run in another folder, where a relative path would mean something else. */
static const char *full_path(struct arena *arena, const char *path)
{
    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    const char *result = folder ? arena_format(arena, "%s/%s", folder, path) : path;
    free(folder);
    return result;
}

const char *process_find(struct arena *arena, const char *name)
{
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/usr/local/bin:/usr/bin:/bin";
    char *rest = arena_strdup(arena, folders);
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = arena_format(arena, "%s/%s", folder, name);
        struct stat file;
        if (*folder && stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0)
            return full_path(arena, path);
    }
    return NULL;
}

int process_channel_open(void)
{
    standard_files_reserve();
    int channel = memfd_create("ioc", MFD_CLOEXEC);
    standard_files_release();
    return channel;
}

static bool open_channels(int *channels, const struct text *input)
{
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        channels[i] = process_channel_open();
        if (channels[i] < 0)
            return false;
    }
    return !input || (write_all(channels[CHANNEL_INPUT], input->bytes, input->length) &&
                      lseek(channels[CHANNEL_INPUT], 0, SEEK_SET) == 0);
}

static char **make_environment(struct arena *arena, const struct process *process)
{
    const char *folder = process->folder;
    LIST(char *) entries = {0};
    if (folder)
        LIST_PUSH(arena, entries, arena_format(arena, "TMPDIR=%s", folder));
    char *const *entry = process->environment ? (char *const *)process->environment : environ;
    for (; entry && *entry; entry++)
        if (!folder || strncmp(*entry, "TMPDIR=", strlen("TMPDIR=")) != 0)
            LIST_PUSH(arena, entries, *entry);
    LIST_PUSH(arena, entries, NULL);
    return entries.items;
}

static _Noreturn void become_tool(const struct process *process, const int *channels,
                                  char **environment, pid_t parent)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) /* it has died already */
        _exit(EXIT_FAILURE);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (process->cpu_seconds)
        (void)setrlimit(RLIMIT_CPU,
                        &(struct rlimit){process->cpu_seconds, process->cpu_seconds + 1});
    bool ready = !process->folder || chdir(process->folder) == 0;
    for (int i = CHANNEL_INPUT; ready && i <= CHANNEL_ERRORS; i++)
        ready = dup2(channels[i], i) == i;
    if (ready)
        execve(process->path, (char *const *)process->args, environment);
    int error = errno;
    (void)write_all(channels[CHANNEL_START_ERROR], (const char *)&error, sizeof error);
    _exit(EXIT_FAILURE);
}

/* Returns 0 or an errno. */
static int start_and_wait(const struct process *process, const int *channels, int *status)
{
    /* Where SIGCHLD is inherited as ignored, the system throws exit statuses away. */
    (void)signal(SIGCHLD, SIG_DFL);
    struct arena arena = {0};
    char **environment = make_environment(&arena, process);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_tool(process, channels, environment, parent);
    int error = child < 0 || !wait_for(child, status) ? errno : 0;
    arena_free(&arena);
    if (!error && pread(channels[CHANNEL_START_ERROR], &error, sizeof error, 0) < 0)
        error = errno;
    return error;
}

static void report_signal(const char *name, int number, const struct text *errors,
                          struct diag *diag)
{
    const size_t most = 300;
    size_t length = strcspn(errors->bytes, "\n");
    diag_error(diag, NOWHERE, "%s %s (%s)%s%.*s", name,
               number == SIGXCPU ? "did not finish" : "crashed", strsignal(number),
               length ? ": " : "", (int)(length < most ? length : most), errors->bytes);
    diag_note(diag, NOWHERE, DIAG_HOW_TO_REPORT);
}

bool process_run(const struct process *process, struct process_result *result, struct diag *diag)
{
    *result = (struct process_result){0};
    text_append(&result->output, "", 0);
    text_append(&result->errors, "", 0);

    int channels[CHANNEL_COUNT] = {-1, -1, -1, -1}, status = 0;
    int error = open_channels(channels, process->input) ? start_and_wait(process, channels, &status)
                                                        : errno;
    if (!error && !(process_channel_read(channels[CHANNEL_OUTPUT], &result->output) &&
                    process_channel_read(channels[CHANNEL_ERRORS], &result->errors)))
        error = errno;
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (channels[i] >= 0)
            close(channels[i]);

    if (error)
        diag_error(diag, NOWHERE, "cannot run %s: %s", process->args[0], strerror(error));
    else if (WIFSIGNALED(status))
        report_signal(process->args[0], WTERMSIG(status), &result->errors, diag);
    bool exited = !error && WIFEXITED(status);
    result->status = exited ? WEXITSTATUS(status) : -1;
    return exited;
}

void process_result_free(struct process_result *result)
{
    text_free(&result->output);
    text_free(&result->errors);
}

static void remove_tree(int parent, const char *name)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || unlinkat(parent, name, 0) == 0)
        return;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    _Alignas(struct dirent64) char buffer[2048];
    for (ssize_t size; (size = getdents64(fd, buffer, sizeof buffer)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(buffer + at);
            remove_tree(fd, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(fd);
    (void)unlinkat(parent, name, AT_REMOVEDIR);
}

/* A tool that is being killed may still add a file. */
static void remove_folder(const char *path)
{
    for (int tries = 0; tries < 20; tries++) {
        remove_tree(AT_FDCWD, path);
        if (access(path, F_OK) != 0)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
}

/* The lifeline closes however its owner ends, which no signal handler could promise. The cleaner
 * makes the folder itself, once no signal to our group can reach it, and answers with an errno and
 * the path. */
static _Noreturn void become_cleaner(char *path, int lifeline)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    (void)setsid();
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    int error = mkdtemp(path) ? 0 : errno;
    struct iovec answer[] = {{&error, sizeof error}, {path, strlen(path)}};
    char byte;
    if (writev(STDIN_FILENO, answer, COUNT_OF(answer)) > 0)
        while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
            continue;
    if (!error)
        remove_folder(path);
    _exit(EXIT_SUCCESS);
}

/* Completes `path`, which is a template. Returns 0 or an errno. */
static int start_cleaner(struct process_folder *folder, char *path)
{
    int lifeline[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, lifeline) != 0)
        return errno;
    pid_t cleaner = fork();
    if (cleaner == 0)
        become_cleaner(path, lifeline[0]);
    int error = cleaner < 0 ? errno : EPIPE;
    close(lifeline[0]);
    if (cleaner < 0) {
        close(lifeline[1]);
        return error;
    }
    *folder = (struct process_folder){path, cleaner, lifeline[1]};
    struct iovec answer[] = {{&error, sizeof error}, {path, strlen(path)}};
    while (readv(folder->lifeline, answer, COUNT_OF(answer)) < 0 && errno == EINTR)
        continue;
    return error;
}

bool process_folder_create(struct process_folder *folder, struct arena *arena, struct diag *diag)
{
    *folder = (struct process_folder){0};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? full_path(arena, parent) : "/tmp";
    int error = start_cleaner(folder, arena_format(arena, "%s/ioc-XXXXXX", parent));
    if (error) {
        diag_error(diag, NOWHERE, "cannot create a temporary folder in '%s': %s", parent,
                   strerror(error));
        process_folder_remove(folder);
    }
    return !error;
}

static int open_in(const struct process_folder *folder, const char *name, int flags)
{
    struct text path = {0};
    text_format(&path, "%s/%s", folder->path, name);
    int fd = open(path.bytes, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
    text_free(&path);
    return fd;
}

bool process_folder_write(const struct process_folder *folder, const char *name, const void *bytes,
                          size_t size, struct diag *diag)
{
    int fd = open_in(folder, name, O_WRONLY | O_CREAT | O_TRUNC);
    bool ok = fd >= 0 && write_all(fd, bytes, size);
    if (!ok)
        diag_error(diag, NOWHERE, "cannot write '%s/%s': %s", folder->path, name, strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok;
}

bool process_folder_read(const struct process_folder *folder, const char *name, struct text *result,
                         struct diag *diag)
{
    int fd = open_in(folder, name, O_RDONLY);
    bool ok = fd >= 0 && process_channel_read(fd, result);
    if (!ok && diag)
        diag_error(diag, NOWHERE, "cannot read '%s/%s': %s", folder->path, name, strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok;
}

void process_folder_remove(struct process_folder *folder)
{
    if (!folder->path)
        return;
    int status;
    close(folder->lifeline);
    (void)wait_for(folder->cleaner, &status);
    *folder = (struct process_folder){0};
}

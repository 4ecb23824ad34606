/* The compiler's input and output are files in memory, not pipes: neither side can block the other,
 * and a compiler that dies early raises no SIGPIPE in the application.
 */
#include "runtime-loader/source/compiler.h"

#include "runtime-loader/source/cache.h"
#include "runtime-loader/source/command_line.h"
#include "runtime-loader/source/folder.h"
#include "runtime-loader/source/listed.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char compiler_path[2 * PATH_MAX];

/* The library's name may be relative, so this runs before the application can change folder. */
__attribute__((constructor)) static void locate_compiler(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(compiler_path, &library) || !realpath(library.dli_fname, path))
        return;
    int folder_length = (int)(strrchr(path, '/') - path);
    (void)snprintf(compiler_path, sizeof compiler_path, "%.*s/../bin/ioc", folder_length, path);
    if (!compiler_is_available())
        (void)snprintf(compiler_path, sizeof compiler_path, "%.*s/%s/ioc", folder_length, path,
                       IOC_INSTALLED_BINDIR);
}

bool compiler_is_available(void)
{
    return access(compiler_path, X_OK) == 0;
}

static void log_error(struct compilation *job, const char *what, const char *detail)
{
    const char *const pieces[] = {"error: ", what, ": ", detail, "\n"};
    for (size_t i = 0; i < sizeof pieces / sizeof pieces[0]; i++)
        bytes_append_text(&job->log, pieces[i]);
}

static const char *value_of(const struct bytes *option)
{
    return strchr(option->data, '=') + 1;
}

/* Returns 0 or an errno value. The child gets none of the application's files or signal settings.
 */
static int spawn(char *const *argv, int input, int output, pid_t *child)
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

    int error = ENOMEM;
    if (posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0)
        error = posix_spawn(child, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* If the application ignores SIGCHLD or reaps children itself, the status is lost and this returns
 * zero. The binary, which is written whole or not at all, then tells how the build went. */
static int await_exit(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* The log names the job's files as the application knows them, without our folder. */
static void move_to_log(struct bytes *log, struct bytes *text, const struct bytes *folder)
{
    log->failed |= text->failed;
    for (size_t done = 0; done < text->size;) {
        const char *rest = text->data + done;
        const char *path =
            folder->size ? memmem(rest, text->size - done, folder->data, folder->size) : NULL;
        size_t size = path ? (size_t)(path - rest) : text->size - done;
        bytes_append(log, rest, size);
        done += size + folder->size;
    }
    bytes_free(text);
}

static cl_int collect_results(struct compilation *job, const struct command_line *line,
                              int exit_status)
{
    if (exit_status == 0 && bytes_read_file(&job->binary, value_of(&line->binary)))
        return CL_SUCCESS;
    bool is_out_of_memory = job->binary.failed || job->log.failed;
    bytes_free(&job->binary);
    if (is_out_of_memory)
        return CL_OUT_OF_HOST_MEMORY;
    if (WIFSIGNALED(exit_status))
        log_error(job, "the compiler was stopped by a signal", strsignal(WTERMSIG(exit_status)));
    if (bytes_contain(&job->log, "is not supported: -arch=list shows")) {
        bytes_free(&job->log);
        return CL_COMPILER_NOT_AVAILABLE;
    }
    return bytes_contain(&job->log, "Unrecognized build options") ? CL_INVALID_BUILD_OPTIONS
                                                                  : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int run_command(struct compilation *job, const struct command_line *line)
{
    pid_t child = 0;
    const struct bytes *given = job->input ? job->input : &(struct bytes){0};
    int input = memory_file_create("ioc-source", given->data, given->size);
    int output = input < 0 ? -1 : memory_file_create("ioc-log", NULL, 0);
    int error = output < 0 ? errno : spawn((char *const *)line->argv, input, output, &child);
    cl_int status = error == ENOMEM ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
    if (output < 0 || error) {
        log_error(job, "cannot start the compiler", strerror(error));
    } else {
        int exit_status = await_exit(child);
        struct bytes text = {0};
        bytes_read_descriptor(&text, output);
        move_to_log(&job->log, &text, &line->files);
        status = collect_results(job, line, exit_status);
    }
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    return status;
}

static cl_int run_or_recall(struct compilation *job)
{
    struct cache_slot slot;
    bool is_cacheable = cache_find_slot(job, compiler_path, &slot);
    if (is_cacheable && cache_load(&slot, job))
        return CL_SUCCESS;

    char folder[PATH_MAX];
    if (!folder_create(folder)) {
        log_error(job, "cannot create a temporary folder", strerror(errno));
        return CL_BUILD_PROGRAM_FAILURE;
    }
    struct command_line line;
    cl_int status = command_line_create(&line, job, compiler_path, folder);
    if (status == CL_SUCCESS)
        status = run_command(job, &line);
    if (status == CL_SUCCESS && is_cacheable)
        cache_store(&slot, job, value_of(&line.depfile));
    command_line_free(&line);
    folder_remove(folder);
    return status;
}

cl_int compiler_run(struct compilation *job)
{
    if (!compiler_is_available())
        return CL_COMPILER_NOT_AVAILABLE;
    /* This run's log is searched and cached by itself. */
    struct bytes earlier = job->log;
    job->log = (struct bytes){0};
    struct bytes options = {0}, folder = {0};
    const char *given = job->options;
    if (listed_keep_source(job, &options, &folder))
        job->options = options.data;
    cl_int status = run_or_recall(job);
    move_to_log(&earlier, &job->log, &folder);
    job->log = earlier;
    job->options = given;
    bytes_free(&options);
    bytes_free(&folder);
    return status;
}

void compiler_explain_absence(struct compilation *job)
{
    if (compiler_is_available())
        log_error(job, "there is no compiler", "ioc has no back end for this device");
    else
        log_error(job, "there is no compiler at", compiler_path);
}

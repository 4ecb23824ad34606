/* The compiler's input and output are files in memory, not pipes: neither side can block the other,
 * and a compiler that dies early raises no SIGPIPE in the application.
 */
#include "runtime-loader/source/compiler.h"

#include "runtime-loader/source/cache.h"

#include <dirent.h>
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

/* The folder in which the compiler writes its files. */
struct outputs {
    char folder[PATH_MAX];
    char binary_option[PATH_MAX + 32];
    char depfile_option[PATH_MAX + 32];
};

static char compiler_path[PATH_MAX + 16];

/* The library's name may be relative, so this runs before the application can change folder. */
__attribute__((constructor)) static void locate_compiler(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(compiler_path, &library) || !realpath(library.dli_fname, path))
        return;
    int folder_length = (int)(strrchr(path, '/') - path);
    (void)snprintf(compiler_path, sizeof compiler_path, "%.*s/../bin/ioc", folder_length, path);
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

static const char *value_of(const char *option)
{
    return strchr(option, '=') + 1;
}

static bool create_outputs(struct outputs *out)
{
    const char *const parents[] = {secure_getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t i = 0; i < sizeof parents / sizeof parents[0]; i++) {
        if (!parents[i] || parents[i][0] != '/')
            continue;
        (void)snprintf(out->folder, sizeof out->folder, "%s/ioc-XXXXXX", parents[i]);
        if (!mkdtemp(out->folder))
            continue;
        (void)snprintf(out->binary_option, sizeof out->binary_option, "-ir=%s/program.ir",
                       out->folder);
        (void)snprintf(out->depfile_option, sizeof out->depfile_option, "-depfile=%s/program.d",
                       out->folder);
        return true;
    }
    return false;
}

/* A compiler that was killed may have left files of its own naming. */
static void remove_outputs(const struct outputs *out)
{
    DIR *folder = opendir(out->folder);
    if (folder) {
        int descriptor = dirfd(folder);
        for (const struct dirent *entry; descriptor >= 0 && (entry = readdir(folder));)
            unlinkat(descriptor, entry->d_name, 0);
        closedir(folder);
    }
    rmdir(out->folder);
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

static cl_int collect_results(struct compilation *job, const struct outputs *out, int exit_status)
{
    if (exit_status == 0 && bytes_read_file(&job->binary, value_of(out->binary_option)))
        return CL_SUCCESS;
    bytes_free(&job->binary);
    if (WIFSIGNALED(exit_status))
        log_error(job, "the compiler was stopped by a signal", strsignal(WTERMSIG(exit_status)));
    if (bytes_contain(&job->log, "error: unknown architecture"))
        return CL_INVALID_DEVICE;
    return bytes_contain(&job->log, "Unrecognized build options") ? CL_INVALID_BUILD_OPTIONS
                                                                  : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int run_compiler(struct compilation *job, const struct outputs *out)
{
    char *options;
    if (asprintf(&options, "-bo=%s", job->options) < 0)
        return CL_OUT_OF_HOST_MEMORY;
    const char *argv[7 + TARGET_OPTION_COUNT] = {compiler_path, "-cmd=build", "-input=-",
                                                 out->binary_option, out->depfile_option};
    size_t count = 5;
    for (int i = 0; i < TARGET_OPTION_COUNT && job->target[i]; i++)
        argv[count++] = job->target[i];
    argv[count] = job->options[0] ? options : NULL;

    pid_t child = 0;
    int input = memory_file_create("ioc-source", job->source->data, job->source->size);
    int output = input < 0 ? -1 : memory_file_create("ioc-log", NULL, 0);
    int error = output < 0 ? errno : spawn((char *const *)argv, input, output, &child);
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    if (output < 0 || error) {
        log_error(job, "cannot start the compiler", strerror(error));
    } else {
        int exit_status = await_exit(child);
        bytes_read_descriptor(&job->log, output);
        status = collect_results(job, out, exit_status);
    }
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    free(options);
    return status;
}

cl_int compiler_build(struct compilation *job)
{
    if (!compiler_is_available()) {
        log_error(job, "there is no compiler at", compiler_path);
        return CL_COMPILER_NOT_AVAILABLE;
    }
    struct cache_slot slot;
    bool is_cacheable = cache_find_slot(job, compiler_path, &slot);
    if (is_cacheable && cache_load(&slot, job))
        return CL_SUCCESS;

    struct outputs out;
    if (!create_outputs(&out)) {
        log_error(job, "cannot create a temporary folder", strerror(errno));
        return CL_BUILD_PROGRAM_FAILURE;
    }
    cl_int status = run_compiler(job, &out);
    if (status == CL_SUCCESS && is_cacheable)
        cache_store(&slot, job, value_of(out.depfile_option));
    remove_outputs(&out);
    return status;
}

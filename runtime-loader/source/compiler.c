#include "runtime-loader/source/compiler.h"

#include "runtime-loader/source/cache.h"
#include "runtime-loader/source/child.h"
#include "runtime-loader/source/listed.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    NICER = 5 /* gives a quarter of a busy processor */
};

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

static cl_int status_of(struct compilation *job, const struct child_result *result)
{
    if (result->verdict == CALL_SUCCEEDED)
        return CL_SUCCESS;
    if (result->verdict == CALL_UNKNOWN_TARGET) {
        bytes_free(&job->log);
        return CL_COMPILER_NOT_AVAILABLE;
    }
    if (result->signal)
        log_error(job, "the compiler was stopped by a signal", strsignal(result->signal));
    if (result->binary.failed || job->log.failed)
        return CL_OUT_OF_HOST_MEMORY;
    return result->verdict == CALL_BAD_OPTIONS ? CL_INVALID_BUILD_OPTIONS
                                               : CL_BUILD_PROGRAM_FAILURE;
}

/* `slot` is NULL if the result is not to be cached. */
static cl_int take_result(struct compilation *job, struct child *child, const struct bytes *folder,
                          const struct cache_slot *slot)
{
    struct child_result result;
    child_finish(child, &result);
    move_to_log(&job->log, &result.log, folder);
    cl_int status = status_of(job, &result);
    if (status == CL_SUCCESS)
        job->binary = result.binary;
    else
        bytes_free(&result.binary);
    if (status == CL_SUCCESS && slot)
        cache_store(slot, job, &result.depfile);
    bytes_free(&result.depfile);
    return status;
}

static cl_int run_command(struct compilation *job, const struct command_line *line,
                          const struct cache_slot *slot)
{
    struct child child;
    int error = child_start(&child, line, job->file_count ? NULL : job->input);
    if (!error)
        return take_result(job, &child, &line->folder, slot);
    log_error(job, "cannot start the compiler", strerror(error));
    return error == ENOMEM ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int run_or_recall(struct compilation *job)
{
    struct cache_slot slot;
    bool is_cacheable = cache_find_slot(job, compiler_path, &slot);
    if (is_cacheable && cache_load(&slot, job))
        return CL_SUCCESS;

    struct command_line line;
    cl_int status = command_line_create(&line, job, compiler_path);
    if (status == CL_SUCCESS)
        status = run_command(job, &line, is_cacheable ? &slot : NULL);
    command_line_free(&line);
    return status;
}

cl_int compiler_run(struct compilation *job)
{
    if (!compiler_is_available())
        return CL_COMPILER_NOT_AVAILABLE;
    /* This run's log is cached by itself. */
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

bool compiler_recall(const struct compilation *job, struct bytes *binary)
{
    struct compilation copy = *job;
    struct cache_slot slot;
    bool is_found = cache_find_slot(job, compiler_path, &slot) && cache_load(&slot, &copy);
    bytes_free(&copy.log);
    *binary = copy.binary;
    return is_found;
}

struct background_build {
    struct compilation job;
    struct cache_slot slot;
    struct child child;
};

struct background_build *compiler_start(const struct compilation *job)
{
    struct background_build *build = malloc(sizeof *build);
    if (!build)
        return NULL;
    build->job = *job;
    struct command_line line = {0};
    bool has_started = cache_find_slot(job, compiler_path, &build->slot) &&
                       command_line_create(&line, &build->job, compiler_path) == CL_SUCCESS &&
                       child_start(&build->child, &line, job->input) == 0;
    command_line_free(&line);
    if (has_started) {
        (void)setpriority(PRIO_PROCESS, (id_t)build->child.id,
                          getpriority(PRIO_PROCESS, 0) + NICER);
        return build;
    }
    free(build);
    return NULL;
}

static void finish_in_background(struct background_build *build)
{
    take_result(&build->job, &build->child, &(struct bytes){0}, &build->slot);
    bytes_free(&build->job.binary);
    bytes_free(&build->job.log);
    free(build);
}

bool compiler_collect(struct background_build *build)
{
    bool has_ended = child_has_ended(&build->child);
    if (has_ended)
        finish_in_background(build);
    return has_ended;
}

void compiler_abandon(struct background_build *build)
{
    child_stop(&build->child);
    finish_in_background(build);
}

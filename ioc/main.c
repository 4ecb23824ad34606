/* The ioc command: where the log and the outputs go, and the exit status. */
#include "ioc/build.h"
#include "ioc/input.h"
#include "ioc/outputs.h"

#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As Intel's ioc has them. */
enum status {
    STATUS_OK = 0,
    STATUS_ERROR = 1, /* usage, input, output, or a failed compile */
    STATUS_BUILD_FAILED = 16
};

static bool wants_colour(int fd)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fd) && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static enum status print(int fd, const struct text *text, struct diag *usage)
{
    int error = output_write_all(fd, text);
    if (error)
        diag_error(usage, NOWHERE, "cannot write to the console: %s", strerror(error));
    return error ? STATUS_ERROR : STATUS_OK;
}

static enum status print_information(const struct command_line *line, struct diag *usage)
{
    struct text text = {0};
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    if (line->values[OPTION_HELP])
        command_line_help(&text);
    else
        text_format(&text, "ioc %s (LLVM %u.%u.%u)\n", IOC_VERSION, major, minor, patch);
    enum status status = print(STDOUT_FILENO, &text, usage);
    text_free(&text);
    return status;
}

/* The products, then the log. Returns NULL for one that is not wanted. */
static const char *output_path(const struct request *request, size_t index)
{
    return index < PRODUCT_COUNT ? request->paths[index] : request->log_path;
}

static bool spares_source(const struct request *request, const char *source, struct diag *usage)
{
    for (size_t i = 0; i <= PRODUCT_COUNT; i++) {
        const char *path = output_path(request, i);
        if (path && output_collides(path, source)) {
            diag_error(usage, NOWHERE, "output '%s' would overwrite the input", path);
            return false;
        }
    }
    return true;
}

static bool outputs_are_distinct(const struct request *request, struct diag *usage)
{
    for (size_t i = 0; i <= PRODUCT_COUNT; i++) {
        for (size_t k = 0; k < i; k++) {
            const char *path = output_path(request, i), *other = output_path(request, k);
            if (path && other &&
                (output_collides(path, other) ||
                 (output_is_stdout(path) && output_is_stdout(other)))) {
                diag_error(usage, NOWHERE, "two outputs would be written to '%s'", path);
                return false;
            }
        }
    }
    return true;
}

/* The log makes way for an output that goes to standard output. */
static int console_of(const struct request *request)
{
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        if (request->paths[i] && output_is_stdout(request->paths[i]))
            return STDERR_FILENO;
    return STDOUT_FILENO;
}

/* Writes the products together with the log's file, which says that they were written. */
static bool write_success(const struct request *request, const struct build_result *result,
                          struct log *log, struct diag *usage)
{
    struct output outputs[PRODUCT_COUNT + 1];
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        outputs[i] = (struct output){request->paths[i], &result->products[i]};
    outputs[PRODUCT_COUNT] = (struct output){request->log_path, &log->diag.text};

    size_t length = log->diag.text.length;
    log_closing(log, request->command, true);
    if (outputs_write(outputs, COUNT_OF(outputs), usage))
        return true;
    log->diag.text.length = length;
    return false;
}

static void write_failure(const struct request *request, struct log *log, struct diag *usage)
{
    log_closing(log, request->command, false);
    struct output file = {request->log_path, &log->diag.text};
    if (file.path && outputs_write(&file, 1, usage) && !output_is_stdout(file.path))
        diag_error(usage, NOWHERE, "the build failed; the log is in '%s'", file.path);
}

static enum status deliver(const struct request *request, bool built,
                           const struct build_result *result, struct log *log, struct diag *usage)
{
    for (unsigned i = 0; i < result->files.includes.count; i++)
        if (!spares_source(request, result->files.includes.items[i], usage))
            return STATUS_ERROR;
    if (built)
        return write_success(request, result, log, usage) ? STATUS_OK : STATUS_ERROR;
    write_failure(request, log, usage);
    return request->command == COMMAND_BUILD ? STATUS_BUILD_FAILED : STATUS_ERROR;
}

static enum status serve(const struct request *request, struct arena *arena, struct diag *usage)
{
    struct frontend_input input;
    const char *source = strcmp(request->input, "-") == 0 ? "/dev/stdin" : request->input;
    if (!input_read(request->input, arena, &input, usage) ||
        !spares_source(request, source, usage) || !outputs_are_distinct(request, usage))
        return STATUS_ERROR;

    int console = console_of(request);
    struct log log = {.diag.colour = !request->log_path && wants_colour(console),
                      .quiet = request->quiet,
                      .scholar = request->scholar};
    struct build_result result = {0};
    log_opening(&log, request, input.folder);
    bool built = build_run(request, &input, arena, &log, &result);
    enum status status = deliver(request, built, &result, &log, usage);
    /* The outputs stand even if nobody is reading the console. */
    if (!request->log_path)
        (void)output_write_all(console, &log.diag.text);
    build_result_free(&result);
    text_free(&log.diag.text);
    return status;
}

static enum status run(char **words, struct arena *arena, struct diag *usage)
{
    struct command_line line;
    struct request request;
    if (!command_line_parse(words, arena, &line, usage))
        return STATUS_ERROR;
    if (line.values[OPTION_HELP] || line.values[OPTION_VERSION])
        return print_information(&line, usage);
    if (!request_from_command_line(&line, arena, &request, usage))
        return STATUS_ERROR;
    return serve(&request, arena, usage);
}

/* LLVM cannot go on after this, and no output has been opened yet. */
static void on_llvm_failure(const char *reason)
{
    (void)fprintf(stderr, "ioc: fatal error: cannot compile this program: %s\n", reason);
    _exit(STATUS_BUILD_FAILED);
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit is then a failed write, which is cleaned up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    LLVMInstallFatalErrorHandler(on_llvm_failure);

    struct arena arena = {0};
    struct diag usage = {.colour = wants_colour(STDERR_FILENO)};
    enum status status = run(argc ? argv + 1 : argv, &arena, &usage);
    if (usage.text.length)
        (void)fprintf(stderr, "ioc: %s", usage.text.bytes);
    text_free(&usage.text);
    arena_free(&arena);
    return (int)status;
}

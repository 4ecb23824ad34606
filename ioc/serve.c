#include "ioc/serve.h"

#include "ioc/compare/compare.h"
#include "ioc/crash.h"
#include "ioc/inspect.h"
#include "ioc/merge.h"
#include "ioc/pack/pack.h"
#include "ioc/pipeline.h"
#include "portable/spirv/spirv.h"
#include "support/outputs.h"
#include "support/standard_files.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef LIST(struct output) output_list;

struct service {
    const struct request *request;
    struct input *inputs;
    struct arena *arena;
    struct diag *usage;
    struct log log;
    struct text log_text;
    struct result result;
};

bool serve_wants_colour(int fd)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fd) && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* The files that the options name, with no contents. */
static output_list named_outputs(const struct request *request, struct arena *arena)
{
    output_list outputs = {0};
    for (size_t i = 0; i <= PRODUCT_COUNT; i++) {
        const char *path = i < PRODUCT_COUNT ? request->paths[i] : request->log_path;
        if (path)
            LIST_PUSH(arena, outputs, (struct output){path, NULL});
    }
    return outputs;
}

/* Renders the log as it stands. Its path is NULL if this process does not write a file. */
static struct output log_file(struct service *service)
{
    const struct request *request = service->request;
    text_free(&service->log_text);
    diag_render(&service->log.diag, &service->log_text);
    return (struct output){request->log_is_gathered ? NULL : request->log_path, &service->log_text};
}

/* The last is the log's file, if there is one, still with no contents. */
static output_list finished_outputs(const struct service *service)
{
    output_list outputs = {0};
    for (unsigned i = 0; i < service->result.files.count; i++) {
        const struct result_file *file = service->result.files.items[i];
        LIST_PUSH(service->arena, outputs, (struct output){file->path, &file->contents});
    }
    if (service->request->log_path)
        LIST_PUSH(service->arena, outputs, (struct output){service->request->log_path, NULL});
    return outputs;
}

static bool spares(output_list outputs, option_words inputs, struct diag *usage)
{
    for (unsigned i = 0; i < outputs.count; i++) {
        for (unsigned k = 0; k < inputs.count; k++) {
            const char *input = strcmp(inputs.items[k], "-") == 0 ? "/dev/stdin" : inputs.items[k];
            if (output_collides(outputs.items[i].path, input)) {
                diag_error(usage, NOWHERE, "output '%s' would overwrite the input",
                           outputs.items[i].path);
                return false;
            }
        }
    }
    return true;
}

static bool are_distinct(output_list outputs, struct diag *usage)
{
    for (unsigned i = 0; i < outputs.count; i++) {
        for (unsigned k = 0; k < i; k++) {
            const char *path = outputs.items[i].path, *other = outputs.items[k].path;
            if (output_collides(path, other) ||
                (output_is_stdout(path) && output_is_stdout(other))) {
                diag_error(usage, NOWHERE, "two outputs would be written to '%s'", path);
                return false;
            }
        }
    }
    return true;
}

static bool can_write(const struct service *service, output_list outputs)
{
    return spares(outputs, service->request->inputs, service->usage) &&
           spares(outputs, service->request->batch_inputs, service->usage) &&
           spares(outputs, service->request->response_files, service->usage) &&
           spares(outputs, service->result.read.includes, service->usage) &&
           are_distinct(outputs, service->usage);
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
static bool write_success(struct service *service, output_list outputs)
{
    struct log *log = &service->log;
    unsigned count = log->diag.records.count;
    if (service->request->outputs_are_implied) {
        log_line(log, "\nNo output was named, so these were written:");
        for (unsigned i = 0; i < service->result.files.count; i++)
            log_line(log, "\t%s", service->result.files.items[i]->path);
    }
    log_closing(log, service->request->command, true);
    if (outputs.count && service->request->log_path)
        outputs.items[outputs.count - 1] = log_file(service);
    if (outputs_write(outputs.items, outputs.count, service->usage))
        return true;
    log->diag.records.count = count;
    return false;
}

enum status serve_failure_status(const struct request *request)
{
    bool builds = request->command == COMMAND_BUILD || request->command == COMMAND_LINK ||
                  request->command == COMMAND_PACK;
    return builds ? STATUS_BUILD_FAILED : STATUS_ERROR;
}

static enum status deliver(struct service *service, bool succeeded)
{
    const struct request *request = service->request;
    output_list outputs = finished_outputs(service);
    if (!can_write(service, outputs))
        return STATUS_ERROR;
    if (succeeded)
        return write_success(service, outputs) ? STATUS_OK : STATUS_ERROR;

    log_closing(&service->log, request->command, false);
    /* The log, the report and the diagnostics say why it failed. */
    struct output log = log_file(service);
    if (log.path && outputs_write(&log, 1, service->usage) && !output_is_stdout(log.path))
        diag_error(service->usage, NOWHERE, "the build failed; the log is in '%s'", log.path);
    static const enum product accounts[] = {PRODUCT_REPORT, PRODUCT_DIAGNOSTICS};
    for (size_t i = 0; i < COUNT_OF(accounts); i++) {
        struct output file = {request->paths[accounts[i]],
                              result_text(&service->result, request, accounts[i])};
        (void)outputs_write(&file, 1, service->usage);
    }
    return serve_failure_status(request);
}

/* The one thing to do with machine code, other than describing it, is to list it. */
static bool only_disassembles(const struct request *request)
{
    return request->command == COMMAND_BUILD && request->inputs.count == 1 &&
           request->paths[PRODUCT_ASM] && !request_wants_any(request, PRODUCT_IR, PRODUCT_EMBED) &&
           !request_wants_any(request, PRODUCT_LLVM, PRODUCT_DEPFILE);
}

static bool extracts(const struct request *request, const struct input *input)
{
    return request->command == COMMAND_BUILD && request->inputs.count == 1 &&
           input->kind == INPUT_PROGRAM && request->names_targets &&
           request_wants_any(request, PRODUCT_IR, PRODUCT_EMBED) &&
           !request_wants_any(request, PRODUCT_ASM, PRODUCT_DEPFILE);
}

static bool read_inputs(struct service *service)
{
    const struct request *request = service->request;
    bool describes = request->command == COMMAND_INFO, has_spirv = false;
    bool reads_own = request->command == COMMAND_PACK || request->command == COMMAND_COMPARE;
    for (unsigned i = 0; !reads_own && i < request->inputs.count; i++) {
        struct input *input = &service->inputs[i];
        if (!input_read(request->inputs.items[i], i < request->source_count, service->arena, input,
                        service->usage))
            return false;
        input->source.editor = request->editor;
        if (request->editor)
            input->source.name = request->edited_name;
        if (input_is_built(input) && request->only_hot_loops)
            diag_error(service->usage, NOWHERE, "'%s' is already built, and -hot needs its source",
                       input->name);
        else if (input_is_built(input) && !describes && request->command != COMMAND_MERGE &&
                 !only_disassembles(request) && !extracts(request, input))
            diag_error(service->usage, NOWHERE,
                       "'%s' is already built: only -cmd=info and -asm can read it, -cmd=merge can "
                       "join it, and -arch or -simd with -ir can take a part",
                       input->name);
        else if (input->kind == INPUT_SOURCE && describes)
            diag_error(service->usage, NOWHERE, "'%s' is not a compiled program", input->name);
        has_spirv |= ir_recognise(input->file.bytes, input->file.length) == IR_FORMAT_SPIRV;
    }
    if (request->constants.count && !has_spirv)
        diag_error(service->usage, NOWHERE, "-spec-const needs a SPIR-V input");
    return !service->usage->errors;
}

static bool produce(struct service *service)
{
    const struct request *request = service->request;
    const struct input *first = service->inputs;
    if (request->command == COMMAND_PACK)
        return pack_run(request, &service->log, &service->result);
    if (request->command == COMMAND_COMPARE)
        return compare_run(request, &service->log, &service->result);
    if (request->command == COMMAND_MERGE)
        return merge_run(request, service->inputs, &service->result, &service->log.diag);
    if (extracts(request, first))
        return merge_extract(request, first, &service->result, &service->log.diag);
    if (request->command == COMMAND_INFO || input_is_built(first))
        return inspect_run(request, service->inputs, &service->log, &service->result);
    log_opening(&service->log, request, first->kind == INPUT_SOURCE ? first->source.folder : NULL);
    return build_run(request, service->inputs, &service->log, &service->result);
}

enum status serve_with_cause(const struct request *request, struct arena *arena, struct diag *usage,
                             enum diag_stage *cause)
{
    int console = console_of(request);
    struct service service = {
        .request = request,
        .inputs = ARENA_NEW(arena, struct input, request->inputs.count),
        .arena = arena,
        .usage = usage,
        .log = {.diag.colour =
                    request->force_colour || (!request->log_path && serve_wants_colour(console)),
                .quiet = request->quiet,
                .scholar = request->scholar},
        .result.arena = arena,
    };
    crash_set_status((int)serve_failure_status(request));
    enum status status = STATUS_ERROR;
    if (read_inputs(&service) && can_write(&service, named_outputs(request, arena)))
        status = deliver(&service, produce(&service));
    /* The outputs stand even if nobody is reading the console. */
    if (!log_file(&service).path)
        (void)output_write_all(console, &service.log_text);
    const struct diag_record *error = diag_first_error(&service.log.diag);
    *cause = error ? error->stage : DIAG_IN_COMMAND;

    result_free(&service.result);
    diag_free(&service.log.diag);
    text_free(&service.log_text);
    for (unsigned i = 0; i < request->inputs.count; i++)
        input_free(&service.inputs[i]);
    return status;
}

enum status serve(const struct request *request, struct arena *arena, struct diag *usage)
{
    enum diag_stage cause;
    return serve_with_cause(request, arena, usage, &cause);
}

enum status serve_text(const struct text *text, struct diag *usage)
{
    int error = output_write_all(STDOUT_FILENO, text);
    if (error)
        diag_error(usage, NOWHERE, "cannot write to the console: %s", strerror(error));
    return error ? STATUS_ERROR : STATUS_OK;
}

void serve_print_usage(const char *name, const struct diag *usage)
{
    struct text text = {0};
    diag_render(usage, &text);
    if (text.length)
        (void)fprintf(stderr, "%s: %s", name, text.bytes);
    text_free(&text);
}

int serve_main(const char *name, char **argv,
               enum status (*run)(char **words, struct arena *arena, struct diag *usage))
{
    standard_files_reserve();
    ir_spirv_serve_if_asked(argv);
    /* A closed pipe or a file size limit is then a failed write, which is cleaned up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    crash_install_handlers();
    /* A thread's heap would otherwise grow by a page at a time, with a system call for each.
     * Setting that stops the threshold from rising by itself. */
    mallopt(M_TOP_PAD, 8 << 20);
    mallopt(M_MMAP_THRESHOLD, 8 << 20);

    struct arena arena = {0};
    struct diag usage = {.colour = serve_wants_colour(STDERR_FILENO)};
    enum status status = run(*argv ? argv + 1 : argv, &arena, &usage);
    serve_print_usage(name, &usage);
    diag_free(&usage);
    arena_free(&arena);
    return (int)status;
}

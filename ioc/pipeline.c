#include "ioc/pipeline.h"

#include "ioc/advice.h"
#include "ioc/binary.h"
#include "ioc/depfile.h"
#include "ioc/oddities.h"
#include "ioc/portable.h"
#include "ioc/report/report.h"
#include "ioc/thread.h"
#include "ir/llvm_helpers.h"
#include "ir/serialise.h"

#include <string.h>

static const struct portable_form {
    enum target_kind kind;
    bool is_64_bit;
    enum product binary, text;
} portable_forms[] = {
    {TARGET_SPIR, false, PRODUCT_SPIR32, PRODUCT_SPIR32_TEXT},
    {TARGET_SPIR, true, PRODUCT_SPIR64, PRODUCT_SPIR64_TEXT},
    {TARGET_SPIRV, false, PRODUCT_SPIRV32, PRODUCT_SPIRV32_TEXT},
    {TARGET_SPIRV, true, PRODUCT_SPIRV64, PRODUCT_SPIRV64_TEXT},
};

struct build {
    const struct request *request;
    struct log *log;
    struct diag *diag;
    struct result *result;

    struct build_options options;
    struct programs programs;
    unsigned target_programs; /* how many of them, from the first, are for the targets */
    struct slice *slices;
    unsigned slice_count;
    struct report report;
    bool ok;
};

static bool wants(const struct build *build, enum product product)
{
    return build->request->paths[product] != NULL;
}

static bool makes_object(const struct build *build)
{
    return build->request->command == COMMAND_COMPILE || build->options.create_library;
}

/* An object may leave its calls for a later link to resolve, but a syntax check reports them. */
static bool may_have_imports(const struct build *build)
{
    return build->options.create_library ||
           (makes_object(build) &&
            (request_wants_any(build->request, PRODUCT_IR, PRODUCT_LLVM) ||
             request_wants_any(build->request, PRODUCT_SPIR32, PRODUCT_SPIRV64_TEXT)));
}

static bool needs_machine_code(const struct build *build)
{
    if (!makes_object(build))
        return request_needs_targets(build->request);
    /* Advice needs it too, but must not make an object fail for its imports. */
    return wants(build, PRODUCT_ASM) || wants(build, PRODUCT_HTML) ||
           (build->request->scholar && !may_have_imports(build));
}

static enum completeness completeness_of(const struct build *build)
{
    if (needs_machine_code(build))
        return COMPLETE;
    return may_have_imports(build) ? MAY_HAVE_IMPORTS : COMPLETE_UNCHECKED;
}

/* Returns NULL for a form that is not wanted. */
static const struct target_device *device_of(const struct build *build,
                                             const struct portable_form *form)
{
    if (!wants(build, form->binary) && !wants(build, form->text))
        return NULL;
    return form->is_64_bit ? build->request->portable64 : build->request->portable32;
}

static bool read_options(struct build *build)
{
    if (!frontend_parse_options(build->request->build_options, build->result->arena,
                                &build->options, build->diag))
        return false;
    const struct targets *targets = &build->request->targets;
    unsigned dialects = 0;
    for (unsigned i = 0; i < targets->list.count; i++)
        dialects |= 1U << targets->list.items[i].device->dialect;
    frontend_check_dialects(&build->options, dialects, build->result->arena, build->diag);
    build->options.is_for_runtime = build->request->is_for_runtime;
    build->report.source_name = build->options.source_name;
    if (build->options.create_library && build->request->command != COMMAND_LINK)
        diag_error(build->diag, NOWHERE, "build option -create-library needs -cmd=link");
    else if (build->options.enable_link_options && !build->options.create_library)
        diag_error(build->diag, NOWHERE, "build option -enable-link-options needs -create-library");
    return !build->diag->errors;
}

static bool get_programs(struct build *build)
{
    const struct targets *targets = &build->request->targets;
    for (unsigned i = 0; request_needs_targets(build->request) && i < targets->list.count; i++)
        if (!programs_for_target(&build->programs, &targets->list.items[i]))
            return false;
    build->target_programs = build->programs.list.count;
    for (size_t i = 0; i < COUNT_OF(portable_forms); i++) {
        const struct target_device *device = device_of(build, &portable_forms[i]);
        if (device && !programs_get(&build->programs, device))
            return false;
    }
    return true;
}

static bool has_kernel(const struct programs *programs)
{
    for (unsigned i = 0; i < programs->list.count; i++)
        IR_EACH_FUNCTION (function, programs->list.items[i]->module)
            if (ir_is_kernel(function))
                return true;
    return false;
}

/* OpenCL lets such a program build, but it is seldom what was meant. */
static void warn_if_no_kernel(struct build *build)
{
    const struct input *input = build->programs.inputs;
    if (has_kernel(&build->programs))
        return;
    if (build->request->inputs.count == 1 && !input->file.bytes[strspn(input->file.bytes, " \t\n")])
        diag_warning(build->diag, NOWHERE, "'%s' is empty, so the program has no kernel",
                     input->name);
    else if (!makes_object(build))
        diag_warning(build->diag, NOWHERE,
                     "the program has no kernel: no function in '%s' is declared 'kernel'",
                     input->name);
}

static bool compile_and_link(struct build *build)
{
    bool compiles = build->programs.inputs->kind == INPUT_SOURCE;
    const char *stage = compiles ? "Compilation" : "Linking";
    log_line(build->log, "%s started", stage);
    build->programs.completeness = completeness_of(build);
    build->programs.are_objects = may_have_imports(build);
    bool ok = get_programs(build);
    if (ok)
        warn_if_no_kernel(build);
    log_line(build->log, "%s %s", stage, ok ? "done" : "failed");
    /* That included any linking, but readers of Intel's log expect the lines. */
    if (ok && compiles && needs_machine_code(build))
        log_line(build->log, "Linking started\nLinking done");
    return ok;
}

static bool plan_slices(struct build *build)
{
    if (!request_needs_targets(build->request))
        return true;
    const struct targets *targets = &build->request->targets;
    build->slice_count = targets->list.count;
    build->slices = ARENA_NEW(build->result->arena, struct slice, build->slice_count);
    for (unsigned i = 0; i < build->slice_count; i++) {
        struct slice *slice = &build->slices[i];
        slice->target = &targets->list.items[i];
        slice->program = programs_for_target(&build->programs, slice->target);
        if (wants(build, PRODUCT_REPORT) && !needs_machine_code(build))
            slice->kernels = ir_describe_kernels(slice->program->module, &slice->arena);
    }
    build->report.slices = build->slices;
    return true;
}

static bool build_for_targets(struct build *build)
{
    if (!needs_machine_code(build))
        return true;
    log_line(build->log, "Device build started");
    for (unsigned i = 0; i < build->target_programs; i++) {
        struct program *program = build->programs.list.items[i];
        ir_write_bitcode(program->module, &program->bitcode);
    }
    bool ok = slices_build(build->slices, build->slice_count, build->request, build->diag);
    log_line(build->log, "Device build %s", ok ? "done" : "failed");
    return ok;
}

static bool log_outcome(struct build *build)
{
    if (needs_machine_code(build))
        log_slices(build->log, build->slices, build->slice_count);
    if (request_wants_advice(build->request))
        build->report.advice =
            advice_gather(build->slices, build->slice_count, build->result->arena);
    log_advice(build->log, build->report.advice);
    return true;
}

static bool make_binary(struct build *build)
{
    if (!request_wants_any(build->request, PRODUCT_IR, PRODUCT_EMBED))
        return true;
    struct text file = {0};
    bool ok = makes_object(build)
                  ? binary_write_object(&build->programs, build->target_programs, &file)
                  : binary_write_executable(build->slices, build->slice_count,
                                            build->request->force_container, &file, build->diag);
    result_take_binary(build->result, build->request, &file);
    return ok;
}

static bool make_assembly(struct build *build)
{
    for (unsigned i = 0; i < build->slice_count; i++) {
        const struct slice *slice = &build->slices[i];
        if (slice->target->kind == TARGET_CPU)
            result_add_cpu_listing(build->result, build->request, slice->target->name,
                                   build->request->only_hot_loops ? &slice->hot_listing
                                                                  : &slice->listing);
        else
            result_add_gpu_listings(build->result, build->request, slice->target->name,
                                    &slice->gpu);
    }
    return true;
}

static void add_portable_llvm(struct build *build, const struct program *program)
{
    struct text ir = {0};
    ir_write_text(program->module, build->options.debug_info, &ir);
    result_add_llvm(build->result, build->request, "Device", program->device->name, &ir);
    text_free(&ir);
}

static bool make_llvm(struct build *build)
{
    if (!wants(build, PRODUCT_LLVM))
        return true;
    for (unsigned i = 0; makes_object(build) && i < build->target_programs; i++)
        add_portable_llvm(build, build->programs.list.items[i]);
    for (unsigned i = 0; !makes_object(build) && i < build->slice_count; i++) {
        const struct slice *slice = &build->slices[i];
        enum target_kind kind = slice->target->kind;
        result_add_llvm(build->result, build->request,
                        kind == TARGET_CPU ? "Instruction set" : "Architecture",
                        slice->target->name, kind == TARGET_GPU ? &slice->gpu.llvm : &slice->llvm);
    }
    return true;
}

static bool make_portable_forms(struct build *build)
{
    for (size_t i = 0; i < COUNT_OF(portable_forms); i++) {
        const struct portable_form *form = &portable_forms[i];
        const struct target_device *device = device_of(build, form);
        if (!device)
            continue;
        struct text *binary = result_text(build->result, build->request, form->binary);
        struct text *text = result_text(build->result, build->request, form->text);
        LLVMModuleRef module = programs_get(&build->programs, device)->module;
        if (!portable_write(form->kind, module, build->request, &build->options, binary, text,
                            build->diag)) {
            oddities_suggest(module, build->diag);
            return false;
        }
    }
    return true;
}

static bool make_page(struct build *build)
{
    if (wants(build, PRODUCT_HTML))
        report_write_page(&build->report, result_text(build->result, build->request, PRODUCT_HTML));
    return true;
}

static bool make_report(struct build *build)
{
    struct text *file = result_text(build->result, build->request, PRODUCT_REPORT);
    if (file) {
        text_truncate(file, 0);
        report_write_xml(&build->report, file);
    }
    return true;
}

static bool make_diagnostics(struct build *build)
{
    struct text *file = result_text(build->result, build->request, PRODUCT_DIAGNOSTICS);
    if (file) {
        text_truncate(file, 0);
        report_write_diagnostics(&build->report, file);
    }
    return true;
}

static bool make_depfile(struct build *build)
{
    return !wants(build, PRODUCT_DEPFILE) ||
           depfile_format(build->request, build->result, build->diag);
}

static const struct {
    bool (*run)(struct build *);
    enum diag_stage stage;
} pipeline[] = {
    {read_options, DIAG_IN_BUILD_OPTIONS}, {compile_and_link, DIAG_IN_CHECK},
    {plan_slices, DIAG_IN_BACK_END},       {build_for_targets, DIAG_IN_BACK_END},
    {log_outcome, DIAG_IN_BACK_END},       {make_page, DIAG_IN_OUTPUT},
    {make_binary, DIAG_IN_OUTPUT},         {make_assembly, DIAG_IN_OUTPUT},
    {make_llvm, DIAG_IN_OUTPUT},           {make_portable_forms, DIAG_IN_PORTABLE_FORM},
    {make_report, DIAG_IN_OUTPUT},         {make_diagnostics, DIAG_IN_OUTPUT},
    {make_depfile, DIAG_IN_OUTPUT},
};

static void *run_pipeline(void *argument)
{
    struct build *build = argument;
    build->programs.context = LLVMContextCreate();
    build->ok = true;
    for (size_t i = 0; build->ok && i < COUNT_OF(pipeline); i++) {
        build->diag->stage = pipeline[i].stage;
        build->ok = pipeline[i].run(build);
    }
    build->report.failed = !build->ok;
    if (!build->ok) {
        make_report(build);
        make_diagnostics(build);
    }
    return NULL;
}

bool build_run(const struct request *request, const struct input *inputs, struct log *log,
               struct result *result)
{
    struct build build = {.request = request, .log = log, .diag = &log->diag, .result = result};
    build.programs = (struct programs){.request = request,
                                       .inputs = inputs,
                                       .options = &build.options,
                                       .arena = result->arena,
                                       .read = &result->read,
                                       .diag = &log->diag};
    build.report = (struct report){.request = request,
                                   .arena = result->arena,
                                   .sources = &result->read.sources,
                                   .diag = &log->diag};
    log->diag.sources = &result->read.sources;
    threads_run(1, run_pipeline, &build);
    return build.ok;
}

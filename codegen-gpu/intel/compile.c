/* Portable IR to SPIR-V, and from there through Intel's compiler to a binary of its driver. */
#include "codegen-gpu/intel/intel.h"
#include "codegen-gpu/intel/listing.h"
#include "codegen-gpu/intel/ocloc.h"
#include "ir/describe.h"
#include "ir/llvm_helpers.h"
#include "ir/own_names.h"
#include "targets/intel.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_WIDTH = 16
};

struct build {
    LLVMModuleRef module;
    const struct gpu_job *job;
    struct gpu_result *result;
    struct intel_program program;
    intel_dumps dumps, dumps_with_lines;
    struct ir_spirv_files files;
    bool loses_pipes;
};

/* A driver takes a pipe argument for a buffer unless the zebin marks it, which older compilers do
 * not. */
static bool loses_pipes(const struct build *build, const struct text *binary)
{
    static const char mark[] = " is_pipe:";
    ir_kernels kernels = ir_describe_kernels(build->module, build->job->arena);
    for (unsigned i = 0; i < kernels.count; i++)
        for (unsigned k = 0; k < kernels.items[i].arg_count; k++)
            if (kernels.items[i].args[k].kind == CONTAINER_ARG_PIPE)
                return !memmem(binary->bytes, binary->length, mark, strlen(mark));
    return false;
}

static bool make_binary(struct build *build)
{
    const struct gpu_job *job = build->job;
    struct gpu_code *code = &build->result->codes[build->result->code_count++];
    code->kind = CONTAINER_SLICE_INTEL;
    bool debug_info = job->options->debug_info;
    struct ir_spirv_options options = {.optimise = job->options->optimise,
                                       .lines = debug_info,
                                       .llvm = job->wants_llvm ? &build->result->llvm : NULL};
    struct text spirv = {0};
    /* To dump code that has lines, the compiler opens the source files, and one may be a pipe. */
    enum intel_outcome outcome = INTEL_FAILED;
    if (ir_spirv_write(build->module, &options, &spirv, job->diag))
        outcome = intel_run_ocloc(job, &spirv, debug_info, &code->bytes,
                                  debug_info ? NULL : &build->dumps);
    build->loses_pipes = outcome == INTEL_BUILT && loses_pipes(build, &code->bytes);
    if (outcome == INTEL_LACKS_CHIP || build->loses_pipes) {
        text_free(&code->bytes);
        code->kind = CONTAINER_SLICE_SPIRV;
        text_append(&code->bytes, spirv.bytes, spirv.length);
    }
    text_free(&spirv);
    return outcome != INTEL_FAILED;
}

/* Every kernel's listing is of the whole module. */
static bool report_spirv(const struct build *build)
{
    const struct gpu_job *job = build->job;
    const struct intel_product *product = intel_product_of(job->arch);
    const char *package = "a current release of Intel's intel-ocloc";
    if (product->major < 12)
        package = build->loses_pipes
                      ? "Intel's intel-opencl-icd-legacy1"
                      : "Intel's intel-opencl-icd-legacy1, or Debian 12's intel-opencl-icd";
    diag_remark(
        &build->result->notes, NOWHERE,
        "the installed ocloc cannot build %sfor %s, so the output is SPIR-V, which the driver "
        "compiles when it loads it. For machine code, install %s.",
        build->loses_pipes ? "pipe arguments " : "", job->arch->name, package);
    const struct text *spirv = &build->result->codes[0].bytes;
    ir_kernels kernels = ir_describe_kernels(build->module, job->arena);
    for (unsigned i = 0; i < kernels.count; i++) {
        struct gpu_kernel_report report = {.name = kernels.items[i].name,
                                           .max_group_size = product->max_group_size,
                                           .simd_width = USUAL_WIDTH};
        if (job->wants_listing &&
            !ir_spirv_disassemble(spirv->bytes, spirv->length, &report.listing, job->diag))
            return false;
        LIST_PUSH(job->arena, build->result->kernels, report);
    }
    return true;
}

static bool read_binary(struct build *build)
{
    const struct text *binary = &build->result->codes[0].bytes;
    const char *fault = intel_read_zebin((struct intel_bytes){binary->bytes, binary->length},
                                         build->job->arena, &build->program);
    if (fault)
        diag_error(build->job->diag, NOWHERE, "cannot read the output of ocloc: %s", fault);
    return !fault;
}

/* Lines come from a second build, so that asking for a listing never changes the binary. They are
 * used only where that build has the same code, and its failure costs only them. */
static void find_lines(struct build *build)
{
    struct diag ignored = {0};
    struct gpu_job job = *build->job;
    job.diag = &ignored;
    struct ir_spirv_options options = {.optimise = job.options->optimise,
                                       .lines = true,
                                       .bitcode =
                                           job.wants_bitcode ? &build->result->bitcode : NULL,
                                       .files = &build->files};
    struct text spirv = {0}, binary = {0};
    if (ir_spirv_write(build->module, &options, &spirv, &ignored))
        (void)intel_run_ocloc(&job, &spirv, true, &binary, &build->dumps_with_lines);
    text_free(&spirv);
    text_free(&binary);
    diag_free(&ignored);
}

static uint64_t read_figure(const char *assembly, const char *label)
{
    const char *line = strstr(assembly, label);
    return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}

/* A dump counts bytes for a hardware thread, which runs simd_width work-items. */
static void take_exact_sizes(const struct build *build, struct intel_kernel *kernel)
{
    const char *assembly = intel_find_dump(
        build->job->options->debug_info ? &build->dumps_with_lines : &build->dumps, kernel);
    if (!assembly)
        return;
    kernel->report.spill_size = read_figure(assembly, "\n//.spill size ");
    if (kernel->has_mixed_scratch)
        kernel->report.private_size +=
            read_figure(assembly, "\n//.private memory size ") / kernel->report.simd_width;
}

static bool report_kernel(struct build *build, const char *name)
{
    const struct gpu_job *job = build->job;
    struct intel_kernel *kernel = NULL;
    for (unsigned i = 0; i < build->program.kernels.count; i++)
        if (strcmp(build->program.kernels.items[i].report.name, name) == 0)
            kernel = &build->program.kernels.items[i];
    if (!kernel) {
        diag_error(job->diag, NOWHERE, "Intel's compiler made no code for kernel '%s'", name);
        return false;
    }
    take_exact_sizes(build, kernel);
    if (job->wants_listing) {
        const char *assembly = intel_find_dump(&build->dumps_with_lines, kernel);
        intel_lines lines = intel_read_lines(assembly ? assembly : "", &build->files, job->arena);
        if (!intel_list(job, job->arch, &lines, kernel))
            return false;
    }
    LIST_PUSH(job->arena, build->result->kernels, kernel->report);
    return true;
}

bool intel_compile(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result)
{
    struct build build = {module, job, result, .files.arena = job->arena};
    ir_hide_reserved_names(module);
    if (!make_binary(&build))
        return false;
    if (result->codes[0].kind == CONTAINER_SLICE_SPIRV)
        return report_spirv(&build);
    if (!read_binary(&build))
        return false;
    if (job->wants_listing || job->options->debug_info)
        find_lines(&build);
    IR_EACH_FUNCTION (function, module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function) &&
            !report_kernel(&build, ir_name(function)))
            return false;
    return true;
}

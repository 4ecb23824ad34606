/* From portable IR to a code object: the passes in order, then LLVM's code generator and LLD. */
#include "codegen-gpu/amd/amd.h"
#include "codegen-gpu/amd/llvm_bridge.h"
#include "codegen-gpu/amd/passes.h"
#include "ir/elf/link.h"
#include "ir/generate.h"
#include "ir/passes.h"
#include "ir/serialise.h"
#include "targets/amd.h"

#include <assert.h>
#include <llvm-c/Analysis.h>
#include <pthread.h>
#include <string.h>

static void optimise(struct amd_build *build)
{
    ir_run_on_module(build->module, "always-inline,globaldce,function(sroa,infer-address-spaces)",
                     build->machine);
    ir_run_on_module(build->module,
                     build->optimises
                         ? "default<O3>"
                         : "function(instsimplify,simplifycfg,dce),globaldce,amdgpu-attributor",
                     build->machine);
}

/* The code generator takes it on trust that the IR is valid. */
static void verify(struct amd_build *build)
{
    char *why = NULL;
    if (LLVMVerifyModule(build->module, LLVMReturnStatusAction, &why))
        diag_error(build->diag, NOWHERE, "cannot express the program for %s: %.*s", build->arch,
                   (int)strcspn(why, "\n"), why);
    LLVMDisposeMessage(why);
}

static void (*const passes[])(struct amd_build *) = {
    amd_link_portable_builtins,
    amd_inline_calls,
    amd_retarget,
    amd_lower_printf,
    amd_lower_clang_builtins,
    amd_link_own_builtins,
    amd_set_kernel_attributes,
    verify,
    optimise,
    amd_check_limits,
    amd_allow_short_rows,
};

static bool run_passes(struct amd_build *build)
{
    LLVMDiagnosticHandler old_handler = LLVMContextGetDiagnosticHandler(build->context);
    void *old_user = LLVMContextGetDiagnosticContext(build->context);
    LLVMContextSetDiagnosticHandler(build->context, ir_report_llvm_error, build->diag);
    unsigned errors = build->diag->errors;
    for (size_t i = 0; i < COUNT_OF(passes) && build->diag->errors == errors; i++)
        passes[i](build);
    LLVMContextSetDiagnosticHandler(build->context, old_handler, old_user);
    return build->diag->errors == errors;
}

static bool link_object(LLVMMemoryBufferRef object, bool debug_info, struct text *result,
                        struct diag *diag)
{
    const char *const options[] = {"--no-undefined", debug_info ? NULL : "--strip-debug", NULL};
    struct elf_input input = {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
    return elf_link_shared(options, &input, 1, result, diag);
}

struct line_reader {
    struct arena *arena;
    amd_lines lines;
};

static void on_line(void *user, uint64_t address, const char *file, unsigned line)
{
    struct line_reader *reader = user;
    LIST_PUSH(reader->arena, reader->lines,
              (struct amd_line){address, arena_strdup(reader->arena, file), line});
}

/* Debug sections are not loaded, so leaving them in moves no instruction. */
static bool read_lines(LLVMMemoryBufferRef object, struct line_reader *reader, struct diag *diag)
{
    struct text unstripped = {0};
    bool ok = link_object(object, true, &unstripped, diag);
    if (ok)
        llvm_bridge_read_lines(unstripped.bytes, unstripped.length, on_line, reader);
    text_free(&unstripped);
    return ok;
}

static bool emit(struct amd_build *build, const struct gpu_job *job, struct gpu_result *result)
{
    LLVMMemoryBufferRef file =
        ir_generate(build->module, build->machine, LLVMObjectFile, job->diag);
    if (!file)
        return false;

    result->codes[0].kind = CONTAINER_SLICE_AMD;
    result->code_count = 1;
    struct text *code = &result->codes[0].bytes;
    struct line_reader reader = {.arena = build->arena};
    struct amd_code_object object;
    bool ok = link_object(file, job->options->debug_info, code, job->diag) &&
              (!job->wants_listing || read_lines(file, &reader, job->diag)) &&
              amd_read_code_object((struct amd_bytes){(uint8_t *)code->bytes, code->length},
                                   job->arena, &object, job->diag);
    if (ok)
        amd_report_kernels(&object, &reader.lines, job, result);
    LLVMDisposeMemoryBuffer(file);
    return ok;
}

static void register_once(void)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
}

void amd_register_target(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_once);
}

/* XNACK and ECC are left unstated, which gives code that loads with either setting. */
static LLVMTargetMachineRef create_machine(const struct amd_build *build)
{
    amd_register_target();
    LLVMTargetRef target = LLVMGetTargetFromName("amdgcn");
    assert(target);
    return LLVMCreateTargetMachine(
        target, AMD_TRIPLE, build->arch,
        build->generation >= 10 ? "+wavefrontsize32" : "+wavefrontsize64",
        build->optimises ? LLVMCodeGenLevelAggressive : LLVMCodeGenLevelNone, LLVMRelocPIC,
        LLVMCodeModelDefault);
}

bool amd_compile(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result)
{
    struct arena arena = {0};
    struct amd_build build = {.arch = job->arch->name,
                              .generation = amd_product_named(job->arch->name)->generation,
                              /* Version 4 loads in more releases of ROCm than any other. */
                              .object_version = strstr(job->arch->name, "generic") ? 6 : 4,
                              .optimises = job->options->optimise && job->options->amd_level != 0,
                              .options = job->options,
                              .arena = &arena,
                              .diag = job->diag,
                              .kernels = ir_describe_kernels(module, &arena),
                              .context = LLVMGetModuleContext(module),
                              .module = module};
    build.machine = create_machine(&build);
    build.builder = LLVMCreateBuilderInContext(build.context);

    bool ok = run_passes(&build) && emit(&build, job, result);
    if (ok && job->wants_llvm)
        ir_write_text(module, job->options->debug_info, &result->llvm);
    if (ok && job->wants_bitcode)
        ir_write_bitcode(module, &result->bitcode);

    LLVMDisposeModule(build.library);
    LLVMDisposeBuilder(build.builder);
    LLVMDisposeTargetMachine(build.machine);
    arena_free(&arena);
    return ok;
}

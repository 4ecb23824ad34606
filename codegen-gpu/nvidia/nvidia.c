/* The NVIDIA back end: LLVM writes PTX, and ptxas, where it is installed, makes a cubin of it. */
#include "targets/nvidia.h"
#include "codegen-gpu/nvidia/cubin.h"
#include "codegen-gpu/nvidia/passes.h"
#include "codegen-gpu/nvidia/ptx.h"
#include "codegen-gpu/nvidia/tools.h"
#include "ir/generate.h"
#include "ir/serialise.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

enum {
    LOCAL_LIMIT = 48 * 1024
};

static void register_nvptx(void)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
}

/* The PTX version is the oldest that will do, so that old drivers load it. LLVM picks the one that
 * introduced the architecture, but `activemask` needs 6.2, and LLVM asks 6.3 for half. */
static LLVMTargetMachineRef create_machine(const struct gpu_arch *arch)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_nvptx);
    LLVMTargetRef target = LLVMGetTargetFromName("nvptx64");
    assert(target);
    return LLVMCreateTargetMachine(
        target, NVIDIA_TRIPLE, arch->name, nvidia_level_of(arch) < 75 ? "+ptx63" : "",
        LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
}

/* The code generator's output. */
struct program {
    nvidia_lines lines;
    ir_kernels kernels;
};

static bool generate(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result,
                     struct program *program)
{
    struct nvidia_build build = {.module = module,
                                 .machine = create_machine(job->arch),
                                 .level = nvidia_level_of(job->arch),
                                 .options = job->options,
                                 .arena = job->arena,
                                 .diag = job->diag};
    LLVMMemoryBufferRef file = nvidia_lower(&build)
                                   ? ir_generate(module, build.machine, LLVMAssemblyFile, job->diag)
                                   : NULL;
    LLVMDisposeTargetMachine(build.machine);
    if (!file)
        return false;
    if (job->wants_llvm)
        ir_write_text(module, job->options->debug_info, &result->llvm);
    if (job->wants_bitcode)
        ir_write_bitcode(module, &result->bitcode);
    program->kernels = build.kernels;
    program->lines =
        nvidia_split_lines(job->arena, LLVMGetBufferStart(file), LLVMGetBufferSize(file));
    LLVMDisposeMemoryBuffer(file);
    return true;
}

static bool report_from_ptx(const struct program *program, const struct gpu_job *job,
                            struct gpu_result *result)
{
    struct text ptx = {0};
    const char *arch;
    ptx_write(program->lines, program->kernels, PTX_POSITIONS, &ptx);
    bool fits = ptx_read(nvidia_split_lines(job->arena, ptx.bytes, ptx.length), job, &arch, result);
    text_free(&ptx);
    for (unsigned i = 0; i < result->kernels.count; i++) {
        const struct gpu_kernel_report *kernel = &result->kernels.items[i];
        if (kernel->local_size <= LOCAL_LIMIT)
            continue;
        diag_error(job->diag, NOWHERE,
                   "kernel '%s' has %" PRIu64 " bytes of local variables, but NVIDIA GPUs allow %d",
                   kernel->name, kernel->local_size, LOCAL_LIMIT);
        fits = false;
    }
    return fits;
}

/* The listing comes from a second cubin that has line tables. ptxas makes the same code for both,
 * and the binary stays the same whether or not a listing is asked for. */
static bool list_machine_code(const struct program *program, const struct gpu_job *job,
                              struct gpu_result *result)
{
    struct listing listing = {job->arena, job->diag->sources, .comment = "//"};
    for (unsigned i = 0; i < program->lines.count; i++)
        if (nvidia_after(program->lines.items[i], ".file"))
            listing_file_directive(&listing, nvidia_after(program->lines.items[i], ".file"));
    struct text ptx = {0}, cubin = {0};
    ptx_write(program->lines, program->kernels, PTX_NUMBERED_POSITIONS, &ptx);
    enum tool_outcome outcome = nvidia_assemble(&ptx, true, job, result, &cubin);
    if (outcome == TOOL_DONE)
        outcome = nvidia_disassemble(cubin.bytes, cubin.length, &listing, job, result);
    text_free(&ptx);
    text_free(&cubin);
    return outcome != TOOL_FAILED;
}

static bool compile(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result)
{
    struct program program;
    if (!generate(module, job, result, &program) || !report_from_ptx(&program, job, result))
        return false;

    bool debug = job->options->debug_info;
    struct gpu_code ptx = {.kind = CONTAINER_SLICE_PTX}, cubin = {.kind = CONTAINER_SLICE_CUBIN};
    ptx_write(program.lines, program.kernels, debug ? PTX_POSITIONS : PTX_NO_POSITIONS, &ptx.bytes);
    enum tool_outcome outcome = nvidia_assemble(&ptx.bytes, debug, job, result, &cubin.bytes);
    const char *arch;
    bool readable = outcome == TOOL_DONE &&
                    cubin_read(cubin.bytes.bytes, cubin.bytes.length, job, &arch, result);
    if (readable)
        result->codes[result->code_count++] = cubin;
    else
        text_free(&cubin.bytes);
    result->codes[result->code_count++] = ptx;
    if (!readable)
        return outcome == TOOL_UNAVAILABLE;
    return !job->wants_listing || !nvidia_can_disassemble(job, result) ||
           list_machine_code(&program, job, result);
}

static bool recognise(const void *bytes, size_t size, enum container_slice_kind *kind)
{
    bool is_cubin = cubin_recognise(bytes, size);
    if (!is_cubin && !ptx_recognise(bytes, size))
        return false;
    *kind = is_cubin ? CONTAINER_SLICE_CUBIN : CONTAINER_SLICE_PTX;
    return true;
}

static bool inspect(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                    struct gpu_result *result)
{
    if (!cubin_recognise(bytes, size))
        return ptx_read(nvidia_split_lines(job->arena, bytes, size), job, arch, result);
    if (!cubin_read(bytes, size, job, arch, result))
        return false;
    struct listing listing = {job->arena, .comment = "//"};
    if (!job->wants_listing ||
        (nvidia_can_disassemble(job, result) &&
         nvidia_disassemble(bytes, size, &listing, job, result) == TOOL_DONE))
        return true;
    /* With no PTX to show instead, the notes are the reason for an error. */
    if (result->notes.records.count)
        diag_error(job->diag, NOWHERE, "%s", result->notes.records.items[0].text);
    diag_free(&result->notes);
    return false;
}

/* From the table of compute capabilities in CUDA's programming guide. */
static struct gpu_core core_of(const struct gpu_arch *arch)
{
    static const struct {
        unsigned level, warps, groups, shared_kib; /* each row holds until the next */
    } rows[] = {{50, 64, 32, 64},   {52, 64, 32, 96},  {53, 64, 32, 64},  {61, 64, 32, 96},
                {62, 64, 32, 64},   {70, 64, 32, 96},  {75, 32, 16, 64},  {80, 64, 32, 164},
                {86, 48, 16, 100},  {87, 48, 16, 164}, {89, 48, 24, 100}, {90, 64, 32, 228},
                {110, 48, 24, 228}, {120, 48, 24, 100}};
    size_t i = COUNT_OF(rows) - 1;
    while (i && rows[i].level > nvidia_level_of(arch))
        i--;
    return (struct gpu_core){4, rows[i].warps / 4, 512, 8, rows[i].groups, rows[i].shared_kib, 32};
}

const struct gpu_vendor gpu_nvidia = {
    .name = "NVIDIA",
    .archs = nvidia_archs,
    .arch_count = NVIDIA_ARCH_COUNT,
    .core_of = core_of,
    .compile = compile,
    .recognise = recognise,
    .inspect = inspect,
};

/* Each target has an LLVM context of its own, and gets the program as bitcode. A single target
 * takes the same route, so that its bytes do not depend on what is built beside it. */
#include "ioc/slices.h"

#include "codegen-cpu/emit/emit.h"
#include "codegen-gpu/vendors.h"
#include "container/cpu_abi.h"
#include "ioc/portable.h"
#include "ioc/thread.h"
#include "ir/serialise.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdatomic.h>
#include <string.h>

struct work {
    const struct request *request;
    const struct build_options *options;
    struct slice *slices;
    unsigned count;
    atomic_uint next;
};

static void describe_cpu_kernel(struct container_kernel *kernel, const struct cpu_report *report)
{
    kernel->max_group_size = CPU_MAX_GROUP_SIZE;
    for (unsigned i = 0; i < report->kernels.count; i++) {
        const struct cpu_kernel_report *result = &report->kernels.items[i];
        if (strcmp(result->name, kernel->name) == 0) {
            kernel->simd_width = result->width;
            kernel->local_size = result->local_size;
            kernel->private_size = result->private_size;
        }
    }
}

static bool emit_for_cpu(const struct work *work, LLVMModuleRef module,
                         LLVMTargetMachineRef machine, struct slice *slice)
{
    struct diag *diag = &slice->diag;
    bool debug_info = work->options->debug_info;
    if (!cpu_emit_shared_object(module, machine, debug_info, &slice->code, diag))
        return false;
    if (work->request->paths[PRODUCT_LLVM])
        ir_write_text(module, debug_info, &slice->llvm);
    return !work->request->paths[PRODUCT_ASM] ||
           cpu_emit_listing(module, machine, diag->sources, &slice->listing, diag);
}

static bool build_for_cpu(const struct work *work, LLVMModuleRef module, struct slice *slice)
{
    struct cpu_options options = {.isa = slice->target->isa,
                                  .optimise = work->options->optimise,
                                  .vectorise = work->request->vectorise,
                                  .lanes = work->request->lanes,
                                  .debug_info = work->options->debug_info,
                                  .flush_denormals = work->options->denorms_are_zero};
    LLVMTargetMachineRef machine = cpu_create_target(&options);
    bool ok =
        cpu_lower_module(module, machine, &options, &slice->arena, &slice->report, &slice->diag) &&
        emit_for_cpu(work, module, machine, slice);
    LLVMDisposeTargetMachine(machine);
    for (unsigned i = 0; ok && i < slice->kernels.count; i++)
        describe_cpu_kernel(&slice->kernels.items[i], &slice->report);
    return ok;
}

const struct gpu_kernel_report *slice_gpu_report(const struct slice *slice, const char *kernel)
{
    for (unsigned i = 0; i < slice->gpu.kernels.count; i++)
        if (strcmp(slice->gpu.kernels.items[i].name, kernel) == 0)
            return &slice->gpu.kernels.items[i];
    return NULL;
}

void slice_take_resources(struct container_kernel *kernel, const struct gpu_kernel_report *report)
{
    kernel->max_group_size = report->max_group_size;
    kernel->simd_width = report->simd_width;
    kernel->local_size = report->local_size;
    kernel->private_size = report->private_size;
    kernel->spill_size = report->spill_size;
}

static bool build_for_gpu(const struct work *work, LLVMModuleRef module, struct slice *slice)
{
    struct gpu_job job = {.arch = slice->target->arch,
                          .options = work->options,
                          .wants_listing = work->request->paths[PRODUCT_ASM] != NULL,
                          .wants_llvm = work->request->paths[PRODUCT_LLVM] != NULL,
                          .arena = &slice->arena,
                          .diag = &slice->diag};
    if (!slice->target->vendor->compile(module, &job, &slice->gpu))
        return false;
    for (unsigned i = 0; i < slice->kernels.count; i++) {
        struct container_kernel *kernel = &slice->kernels.items[i];
        const struct gpu_kernel_report *report = slice_gpu_report(slice, kernel->name);
        if (report)
            slice_take_resources(kernel, report);
    }
    return true;
}

static bool build_portable(const struct work *work, LLVMModuleRef module, struct slice *slice)
{
    if (work->request->paths[PRODUCT_LLVM])
        ir_write_text(module, work->options->debug_info, &slice->llvm);
    return portable_write(slice->target->kind, module, work->request, work->options, &slice->code,
                          NULL, &slice->diag);
}

static bool (*const back_ends[])(const struct work *, LLVMModuleRef, struct slice *) = {
    [TARGET_CPU] = build_for_cpu,
    [TARGET_GPU] = build_for_gpu,
    [TARGET_SPIRV] = build_portable,
    [TARGET_SPIR] = build_portable,
};

static void *take_slices(void *argument)
{
    struct work *work = argument;
    for (unsigned i; (i = atomic_fetch_add(&work->next, 1)) < work->count;) {
        struct slice *slice = &work->slices[i];
        LLVMContextRef context = LLVMContextCreate();
        LLVMModuleRef module = ir_read_bitcode(slice->bitcode, context);
        if (slice->target->kind == TARGET_CPU)
            cpu_adopt_constructors(module);
        slice->kernels = ir_describe_kernels(module, &slice->arena);
        slice->ok = back_ends[slice->target->kind](work, module, slice);
        LLVMDisposeModule(module);
        LLVMContextDispose(context);
    }
    return NULL;
}

/* Most problems are the same for several targets, and are worth reading once. */
static bool gather_diagnostics(const struct slice *slices, unsigned count, struct diag *diag)
{
    unsigned failures = 0;
    struct text names = {0};
    for (unsigned i = 0; i < count; i++) {
        const struct diag *own = &slices[i].diag;
        unsigned first = 0;
        while (!text_equal(&own->text, &slices[first].diag.text))
            first++;
        if (first == i)
            text_append(&diag->text, own->text.bytes, own->text.length);
        diag->errors += own->errors;
        if (!slices[i].ok)
            text_format(&names, "%s%s", failures++ ? ", " : "", slices[i].target->name);
    }
    if (failures && failures < count)
        diag_remark(diag, NOWHERE, "note", "the build failed only for %s", names.bytes);
    text_free(&names);
    return !failures;
}

bool slices_build(struct slice *slices, unsigned count, const struct request *request,
                  const struct build_options *options, struct diag *diag)
{
    for (unsigned i = 0; i < count; i++)
        slices[i].diag = (struct diag){.colour = diag->colour, .sources = diag->sources};
    struct work work = {request, options, slices, count, 0};
    /* LLVM keeps its targets in a list with no lock. */
    LLVMInitializeAllTargetInfos();
    threads_run(count, take_slices, &work);
    return gather_diagnostics(slices, count, diag);
}

void slice_free(struct slice *slice)
{
    gpu_result_free(&slice->gpu);
    text_free(&slice->code);
    text_free(&slice->listing);
    text_free(&slice->llvm);
    text_free(&slice->diag.text);
    arena_free(&slice->arena);
}

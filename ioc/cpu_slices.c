/* Each set has a thread and an LLVM context of its own, and gets the program as bitcode. A single
 * set takes the same route, so that its bytes do not depend on what is built beside it. */
#include "ioc/cpu_slices.h"

#include "codegen-cpu/emit/emit.h"
#include "container/cpu_abi.h"
#include "ioc/thread.h"
#include "ir/serialise.h"

#include <llvm-c/Core.h>
#include <string.h>

struct job {
    const struct request *request;
    const struct text *bitcode;
    struct cpu_slice *slice;
    struct thread thread;
    bool ok;
};

static void complete_description(struct container_kernel *kernel, const struct cpu_report *report)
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

static bool build_slice(LLVMModuleRef module, LLVMTargetMachineRef target,
                        const struct request *request, struct cpu_slice *slice)
{
    struct diag *diag = &slice->diag;
    slice->kernels = ir_describe_kernels(module, &slice->arena);
    if (!cpu_lower_module(module, target, &slice->options, &slice->arena, &slice->report, diag))
        return false;
    for (unsigned i = 0; i < slice->kernels.count; i++)
        complete_description(&slice->kernels.items[i], &slice->report);

    if (!cpu_emit_shared_object(module, target, slice->options.debug_info, &slice->code, diag))
        return false;
    if (request->paths[PRODUCT_LLVM])
        ir_write_text(module, slice->options.debug_info, &slice->llvm);
    return !request->paths[PRODUCT_ASM] ||
           cpu_emit_listing(module, target, diag->sources, &slice->listing, diag);
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = ir_read_bitcode(job->bitcode, context);
    LLVMTargetMachineRef target = cpu_create_target(&job->slice->options);
    job->ok = build_slice(module, target, job->request, job->slice);
    LLVMDisposeModule(module);
    LLVMDisposeTargetMachine(target);
    LLVMContextDispose(context);
    return NULL;
}

static bool same_text(const struct text *a, const struct text *b)
{
    return a->length == b->length && (!a->length || memcmp(a->bytes, b->bytes, a->length) == 0);
}

/* Most problems are the same for every set, and are worth reading once. */
static void gather_diagnostics(const struct cpu_slices *slices, struct diag *diag)
{
    for (unsigned i = 0; i < slices->count; i++) {
        const struct diag *own = &slices->items[i].diag;
        if (i == 0 || !same_text(&own->text, &slices->items[i - 1].diag.text)) {
            text_append(&diag->text, own->text.bytes, own->text.length);
            diag->errors += own->errors;
        }
    }
}

bool cpu_slices_build(LLVMModuleRef module, const struct request *request,
                      const struct build_options *options, struct cpu_slices *slices,
                      struct diag *diag)
{
    struct text bitcode = {0};
    ir_write_bitcode(module, &bitcode);

    struct job jobs[CPU_ISA_COUNT];
    unsigned count = 0;
    for (enum cpu_isa isa = CPU_ISA_SSE42; isa < CPU_ISA_COUNT; isa++) {
        if (!request->isas[isa])
            continue;
        slices->items[count] = (struct cpu_slice){
            .options = {.isa = isa,
                        .optimise = options->optimise,
                        .vectorise = request->vectorise,
                        .lanes = request->lanes,
                        .debug_info = options->debug_info,
                        .flush_denormals = options->denorms_are_zero},
            .diag = {.colour = diag->colour, .sources = diag->sources},
        };
        struct job *job = &jobs[count];
        *job =
            (struct job){.request = request, .bitcode = &bitcode, .slice = &slices->items[count]};
        thread_start(&job->thread, run_job, job);
        count++;
    }

    bool ok = true;
    for (unsigned i = 0; i < count; i++) {
        thread_join(&jobs[i].thread);
        ok &= jobs[i].ok;
    }
    slices->count = count;
    gather_diagnostics(slices, diag);
    text_free(&bitcode);
    return ok;
}

void cpu_slices_free(struct cpu_slices *slices)
{
    for (struct cpu_slice *slice = slices->items; slice < slices->items + slices->count; slice++) {
        text_free(&slice->code);
        text_free(&slice->listing);
        text_free(&slice->llvm);
        text_free(&slice->diag.text);
        arena_free(&slice->arena);
    }
    slices->count = 0;
}

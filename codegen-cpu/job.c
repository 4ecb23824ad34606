#include "codegen-cpu/advice/advice.h"
#include "codegen-cpu/debug/records.h"
#include "codegen-cpu/emit/emit.h"
#include "container/cpu_abi.h"
#include "ir/generate.h"
#include "ir/serialise.h"

#include <llvm-c/Linker.h>

/* What one batch gives. */
struct piece {
    struct arena arena;
    struct diag diag;
    struct cpu_report report;
    LLVMMemoryBufferRef object;
    struct text listing, bitcode;
};

struct cpu_job {
    struct cpu_options options;
    LLVMModuleRef module; /* goes to the first batch */
    struct text bitcode;  /* of the same, for the others */
    ir_kernels kernels;
    cpu_batches batches;
    struct piece *pieces;
};

struct cpu_job *cpu_job_start(const struct text *bitcode, const struct cpu_options *options,
                              struct arena *arena, const struct diag *diag)
{
    struct cpu_job *job = ARENA_NEW(arena, struct cpu_job, 1);
    job->options = *options;
    job->module = ir_read_bitcode(bitcode, LLVMContextCreate());
    job->kernels = ir_describe_kernels(job->module, arena);
    if (cpu_is_debuggable(options))
        cpu_keep_variables(job->module);
    if (options->wants_advice)
        job->options.sites = ir_find_sites(arena, job->module);
    job->batches = cpu_plan_batches(job->module, arena);
    if (job->batches.count > 1)
        ir_write_bitcode(job->module, &job->bitcode);
    job->pieces = ARENA_NEW(arena, struct piece, job->batches.count);
    for (unsigned i = 0; i < job->batches.count; i++)
        job->pieces[i].diag = diag_branch(diag);
    return job;
}

unsigned cpu_job_batch_count(const struct cpu_job *job)
{
    return job->batches.count;
}

static void dispose_with_context(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

static void use_assembly(const struct cpu_job *job, unsigned number, LLVMModuleRef module,
                         LLVMTargetMachineRef machine)
{
    struct piece *piece = &job->pieces[number];
    LLVMMemoryBufferRef file = ir_generate(module, machine, LLVMAssemblyFile, &piece->diag);
    if (!file)
        return;
    struct text assembly = {0};
    text_append(&assembly, LLVMGetBufferStart(file), LLVMGetBufferSize(file));
    LLVMDisposeMemoryBuffer(file);
    text_append(&piece->listing, piece->report.schedules.bytes, piece->report.schedules.length);
    if (job->options.wants_listing)
        cpu_emit_listing(assembly.bytes, number, piece->diag.sources, &piece->listing);
    if (job->options.wants_advice)
        cpu_advise_on_assembly(assembly.bytes, &job->options, piece->diag.sources, &piece->arena,
                               &piece->report);
    text_free(&assembly);
}

void cpu_job_run_batch(struct cpu_job *job, unsigned number)
{
    struct piece *piece = &job->pieces[number];
    LLVMModuleRef module =
        number ? ir_read_bitcode(&job->bitcode, LLVMContextCreate()) : job->module;
    LLVMTargetMachineRef machine = cpu_create_target(&job->options);
    if (cpu_lower_module(module, &job->batches.items[number], machine, &job->options, &piece->arena,
                         &piece->report, &piece->diag))
        piece->object = ir_generate(module, machine, LLVMObjectFile, &piece->diag);
    if (piece->object && (job->options.wants_listing || job->options.wants_advice))
        use_assembly(job, number, module, machine);
    if (piece->object && (job->options.wants_llvm || job->options.wants_bitcode))
        ir_write_bitcode(module, &piece->bitcode);
    LLVMDisposeTargetMachine(machine);
    dispose_with_context(module);
}

static void write_llvm(const struct cpu_job *job, struct cpu_result *result)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef whole = ir_read_bitcode(&job->pieces[0].bitcode, context);
    /* The batches export different names, so this cannot fail. */
    for (unsigned i = 1; i < job->batches.count; i++)
        (void)LLVMLinkModules2(whole, ir_read_bitcode(&job->pieces[i].bitcode, context));
    if (job->options.wants_llvm)
        ir_write_text(whole, job->options.debug_info, &result->llvm);
    if (job->options.wants_bitcode)
        ir_write_bitcode(whole, &result->bitcode);
    dispose_with_context(whole);
}

static void gather_reports(const struct cpu_job *job, struct arena *arena,
                           struct cpu_result *result)
{
    result->kernels = job->kernels;
    for (unsigned i = 0; i < job->batches.count; i++) {
        const struct cpu_report *part = &job->pieces[i].report;
        for (unsigned k = 0; k < part->kernels.count; k++) {
            const struct cpu_kernel_report *report = &part->kernels.items[k];
            struct container_kernel *kernel = &result->kernels.items[result->report.kernels.count];
            kernel->max_group_size = CPU_MAX_GROUP_SIZE;
            kernel->simd_width = report->width;
            kernel->local_size = report->local_size;
            kernel->private_size = report->private_size;
            LIST_PUSH(arena, result->report.kernels, *report);
        }
    }
}

bool cpu_job_finish(struct cpu_job *job, struct arena *arena, struct cpu_result *result,
                    struct diag *diag)
{
    unsigned count = job->batches.count;
    LLVMMemoryBufferRef *objects = ARENA_NEW(arena, LLVMMemoryBufferRef, count);
    bool ok = true;
    for (unsigned i = 0; i < count; i++) {
        struct piece *piece = &job->pieces[i];
        diag_merge(diag, &piece->diag, i && diag_equal(&piece->diag, &job->pieces[i - 1].diag));
        text_append(&result->listing, piece->listing.bytes, piece->listing.length);
        ok &= !piece->diag.errors;
        objects[i] = piece->object;
    }
    ok = ok && cpu_link_objects(objects, count, &job->options, &result->code, diag);
    if (ok)
        gather_reports(job, arena, result);
    if (ok && job->pieces[0].bitcode.length)
        write_llvm(job, result);
    return ok;
}

void cpu_job_destroy(struct cpu_job *job)
{
    for (unsigned i = 0; job && i < job->batches.count; i++) {
        struct piece *piece = &job->pieces[i];
        LLVMDisposeMemoryBuffer(piece->object);
        text_free(&piece->listing);
        text_free(&piece->report.schedules);
        text_free(&piece->bitcode);
        diag_free(&piece->diag);
        arena_free(&piece->arena);
    }
    if (job)
        text_free(&job->bitcode);
}

#include "codegen-cpu/advice/advice.h"
#include "codegen-cpu/debug/records.h"
#include "codegen-cpu/emit/emit.h"
#include "codegen-cpu/listing/listing.h"
#include "container/cpu_abi.h"
#include "ir/features.h"
#include "ir/generate.h"
#include "ir/serialise.h"
#include "ir/share.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <string.h>

/* One run of the code generator, for some of a batch's functions or for the assembly of all. */
struct share {
    bool is_assembly;
    struct diag diag;
    LLVMTargetMachineRef machine; /* the batch's own, which is set up already; or NULL */
    LLVMMemoryBufferRef object;
};

/* What one batch gives. */
struct piece {
    struct arena arena;
    struct diag diag;
    struct cpu_report report;
    struct text bitcode;             /* for people and tools */
    struct text lowered, with_lines; /* bitcode for the objects, and for the assembly */
    struct cpu_shares division;
    LIST(struct share) shares;
    struct text listing, hot_listing;
};

struct cpu_job {
    struct cpu_options options;
    LLVMModuleRef module; /* goes to the first batch */
    struct text bitcode;  /* of the same, for the others */
    ir_kernels kernels;
    cpu_batches batches;
    struct piece *pieces;
};

/* The kernel keeps its neighbours, which have a say in what is inlined. */
static void keep_only_batch_of(struct cpu_job *job, const char *kernel)
{
    for (struct cpu_batch *batch = job->batches.items;
         batch < job->batches.items + job->batches.count; batch++) {
        for (unsigned k = batch->first_kernel; k < batch->end_kernel; k++) {
            if (strcmp(job->kernels.items[k].name, kernel) != 0)
                continue;
            job->kernels.items += batch->first_kernel;
            job->kernels.count = batch->end_kernel - batch->first_kernel;
            job->batches.items = batch;
            job->batches.count = 1;
            return;
        }
    }
}

struct cpu_job *cpu_job_start(const struct text *bitcode, const struct cpu_options *options,
                              struct arena *arena, const struct diag *diag)
{
    struct cpu_job *job = ARENA_NEW(arena, struct cpu_job, 1);
    job->options = *options;
    job->module = ir_read_bitcode(bitcode, LLVMContextCreate());
    job->kernels = ir_describe_kernels(job->module, arena);
    /* Fibres cannot rejoin. */
    job->options.optimise |= cpu_is_debuggable(options) && (ir_calls_lane_functions(job->module) ||
                                                            ir_calls_intel_sub_groups(job->module));
    if (cpu_is_debuggable(&job->options))
        cpu_keep_variables(job->module);
    if (cpu_is_described(options))
        job->options.sites = ir_find_sites(arena, job->module);
    job->batches = cpu_plan_batches(job->module, arena);
    if (options->known)
        keep_only_batch_of(job, options->known->kernel);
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

static bool wants_assembly(const struct cpu_options *options)
{
    return options->wants_listing || options->wants_hot_listing || options->wants_advice;
}

/* Source positions take a tenth of the code generator's time. */
static void hand_over(const struct cpu_job *job, unsigned number, LLVMModuleRef module)
{
    struct piece *piece = &job->pieces[number];
    if (job->options.wants_llvm || job->options.wants_hot_llvm || job->options.wants_bitcode)
        ir_write_bitcode(module, &piece->bitcode);
    /* Debuggers know some functions by names that each batch has. */
    bool stays_whole = job->options.debug_info || job->options.check_bounds;
    piece->division =
        cpu_divide_into_shares(module, number, stays_whole ? 1 : CPU_MOST_SHARES, &piece->arena);
    if (wants_assembly(&job->options))
        ir_write_bitcode(module, &piece->with_lines);
    if (!job->options.debug_info)
        LLVMStripModuleDebugInfo(module);
    ir_write_bitcode(module, &piece->lowered);
    for (unsigned i = 0; i < piece->division.count + wants_assembly(&job->options); i++)
        LIST_PUSH(&piece->arena, piece->shares,
                  (struct share){i == piece->division.count, .diag = diag_branch(&piece->diag)});
}

unsigned cpu_job_run_batch(struct cpu_job *job, unsigned number)
{
    struct piece *piece = &job->pieces[number];
    LLVMModuleRef module =
        number ? ir_read_bitcode(&job->bitcode, LLVMContextCreate()) : job->module;
    LLVMTargetMachineRef machine = cpu_create_target(&job->options);
    if (cpu_lower_module(module, &job->batches.items[number], machine, &job->options, &piece->arena,
                         &piece->report, &piece->diag))
        hand_over(job, number, module);
    if (piece->shares.count)
        piece->shares.items[0].machine = machine;
    else
        LLVMDisposeTargetMachine(machine);
    dispose_with_context(module);
    return piece->shares.count;
}

uint64_t cpu_job_batch_size(const struct cpu_job *job, unsigned number)
{
    return job->batches.items[number].size;
}

uint64_t cpu_job_share_size(const struct cpu_job *job, unsigned batch, unsigned number)
{
    const struct cpu_shares *all = &job->pieces[batch].division;
    return number < all->count ? all->sizes[number] : all->sizes[0] * all->count;
}

static void use_assembly(const struct cpu_job *job, unsigned number, LLVMMemoryBufferRef file)
{
    struct piece *piece = &job->pieces[number];
    const struct cpu_options *options = &job->options;
    struct arena arena = {0};
    struct code_assembly assembly =
        code_read_assembly(arena_strndup(&arena, LLVMGetBufferStart(file), LLVMGetBufferSize(file)),
                           number, &piece->report, piece->diag.sources, &arena);
    LLVMDisposeMemoryBuffer(file);
    cpu_advise_on_assembly(assembly.functions, options, &piece->arena, &piece->report);
    struct cpu_lister lister = {options, &piece->report, piece->diag.sources,
                                options->wants_listing ? &piece->listing : NULL,
                                options->wants_hot_listing ? &piece->hot_listing : NULL};
    if (lister.whole || lister.hot)
        cpu_list_assembly(&lister, &assembly);
    arena_free(&arena);
}

/* The order of a value's uses can change the code, so both kinds come from bitcode. */
void cpu_job_run_share(struct cpu_job *job, unsigned batch, unsigned number)
{
    const struct piece *piece = &job->pieces[batch];
    struct share *share = &piece->shares.items[number];
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, !share->is_assembly);
    LLVMModuleRef module = share->is_assembly
                               ? ir_read_bitcode(&piece->with_lines, context)
                               : ir_read_share(piece->lowered.bytes, piece->lowered.length, context,
                                               piece->division.of_function, number);
    if (share->is_assembly)
        cpu_order_functions(module, &piece->report);
    LLVMTargetMachineRef machine =
        share->machine ? share->machine : cpu_create_target(&job->options);
    LLVMMemoryBufferRef file = ir_generate_for_cpu(
        module, machine, share->is_assembly ? LLVMAssemblyFile : LLVMObjectFile, &share->diag);
    if (file && share->is_assembly)
        use_assembly(job, batch, file);
    else
        share->object = file;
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
    const struct cpu_options *options = &job->options;
    struct cpu_lister lister = {options, &result->report, job->pieces[0].diag.sources,
                                options->wants_llvm ? &result->llvm : NULL,
                                options->wants_hot_llvm ? &result->llvm : NULL};
    cpu_list_ir(&lister, whole);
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
    LIST(LLVMMemoryBufferRef) objects = {0};
    bool ok = true;
    for (unsigned i = 0; i < count; i++) {
        struct piece *piece = &job->pieces[i];
        for (unsigned k = 0; k < piece->shares.count; k++) {
            struct share *share = &piece->shares.items[k];
            diag_merge(&piece->diag, &share->diag, share->is_assembly);
            if (share->object)
                LIST_PUSH(arena, objects, share->object);
        }
        diag_merge(diag, &piece->diag, i && diag_equal(&piece->diag, &job->pieces[i - 1].diag));
        text_append(&result->listing, piece->listing.bytes, piece->listing.length);
        text_append(&result->hot_listing, piece->hot_listing.bytes, piece->hot_listing.length);
        ok &= !piece->diag.errors;
    }
    ok = ok && cpu_link_objects(objects.items, objects.count, &job->options, &result->code, diag);
    if (ok)
        gather_reports(job, arena, result);
    if (ok && job->pieces[0].bitcode.length)
        write_llvm(job, result);
    return ok;
}

/* Each target has an LLVM context of its own, and gets the program as bitcode. A single target
 * takes the same route, so that its bytes do not depend on what is built beside it. */
#include "ioc/slices.h"

#include "codegen-gpu/advice.h"
#include "codegen-gpu/vendors.h"
#include "ioc/agenda.h"
#include "ioc/forms.h"
#include "ioc/oddities.h"
#include "ioc/portable.h"
#include "ir/serialise.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

struct work {
    const struct request *request;
    struct gpu_wishes wishes;
    bool is_bare;
};

static bool wants_listing(const struct request *request)
{
    return request->paths[PRODUCT_ASM] || request->paths[PRODUCT_HTML];
}

static void start_for_cpu(const struct work *work, struct slice *slice)
{
    const char *const *paths = work->request->paths;
    bool is_hot = work->request->only_hot_loops;
    struct cpu_options options = {
        .isa = slice->target->isa,
        .optimise = slice->program->options->optimise,
        .vectorise = work->request->vectorise,
        .lanes = work->request->lanes,
        .known = work->request->is_known_sure ? work->request->known.items : NULL,
        .debug_info = slice->program->options->debug_info,
        .check_bounds = slice->program->options->check_bounds,
        .flush_denormals = slice->program->options->denorms_are_zero,
        .wants_listing = (paths[PRODUCT_ASM] && !is_hot) || paths[PRODUCT_HTML],
        .wants_llvm = paths[PRODUCT_LLVM] && !is_hot,
        .wants_hot_listing = paths[PRODUCT_ASM] && is_hot,
        .wants_hot_llvm = paths[PRODUCT_LLVM] && is_hot,
        .wants_bitcode = paths[PRODUCT_HTML] != NULL,
        .wants_advice = request_wants_advice(work->request)};
    slice->job = cpu_job_start(&slice->program->bitcode, &options, &slice->arena, &slice->diag);
}

static void finish_for_cpu(struct slice *slice)
{
    struct cpu_result result = {0};
    slice->ok = cpu_job_finish(slice->job, &slice->arena, &result, &slice->diag);
    slice->kernels = result.kernels;
    slice->report = result.report;
    slice->code = result.code;
    slice->listing = result.listing;
    slice->hot_listing = result.hot_listing;
    slice->llvm = result.llvm;
    slice->bitcode = result.bitcode;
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
    bool is_shown = !slice->holds_forms;
    struct gpu_job job = {.arch = slice->target->arch,
                          .options = slice->program->options,
                          .wants_listing = is_shown && wants_listing(work->request),
                          .wants_llvm = is_shown && work->request->paths[PRODUCT_LLVM],
                          .wants_bitcode = is_shown && work->request->paths[PRODUCT_HTML],
                          .arena = &slice->arena,
                          .diag = &slice->diag};
    if (!slice->target->vendor->compile(module, &job, &slice->gpu))
        return false;
    struct gpu_core core = slice->target->vendor->core_of(job.arch);
    for (unsigned i = 0; i < slice->kernels.count; i++) {
        struct container_kernel *kernel = &slice->kernels.items[i];
        const struct gpu_kernel_report *report = slice_gpu_report(slice, kernel->name);
        if (!report)
            continue;
        slice_take_resources(kernel, report);
        unsigned largest = gpu_largest_group_of(&kernel->form);
        if (largest && largest < kernel->max_group_size)
            kernel->max_group_size = largest;
        gpu_find_occupancy(&core, kernel->required_group_size, (struct gpu_kernel_report *)report);
    }
    if (is_shown && request_wants_advice(work->request) && slice->program->options->optimise) {
        LLVMModuleRef copy =
            ir_read_bitcode(&slice->program->bitcode, LLVMGetModuleContext(module));
        gpu_advise(copy, &core, &slice->arena, &slice->gpu);
        LLVMDisposeModule(copy);
    }
    return true;
}

static bool build_portable(const struct work *work, LLVMModuleRef module, struct slice *slice)
{
    if (work->request->paths[PRODUCT_LLVM])
        ir_write_text(module, slice->program->options->debug_info, &slice->llvm);
    return portable_write(slice->target->kind, module, work->request, slice->program->options,
                          &slice->code, NULL, &slice->diag);
}

static void build_whole(struct agenda *agenda, const struct agenda_task *task)
{
    const struct work *work = agenda->user;
    struct slice *slice = task->subject;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = ir_read_bitcode(&slice->program->bitcode, context);
    struct gpu_forms_job job = forms_job(slice, &work->wishes, work->request->known);
    slice->kernels = slice->holds_forms ? gpu_make_forms(module, &job)
                                        : ir_describe_kernels(module, &slice->arena);
    slice->variable_size = ir_variable_size(module);
    if (forms_place_of(slice, &work->wishes, work->is_bare) == FORMS_IN_KERNELS)
        module = gpu_coarsen_in_place(module, &job);
    if (slice->kernels.count || !slice->holds_forms)
        slice->ok = slice->target->kind == TARGET_GPU ? build_for_gpu(work, module, slice)
                                                      : build_portable(work, module, slice);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

static void run_share(struct agenda *agenda, const struct agenda_task *task)
{
    (void)agenda;
    cpu_job_run_share(task->subject, task->number, task->part);
}

static void run_batch(struct agenda *agenda, const struct agenda_task *task)
{
    unsigned shares = cpu_job_run_batch(task->subject, task->number);
    for (unsigned i = 0; i < shares; i++)
        agenda_add(agenda,
                   (struct agenda_task){run_share, task->subject, task->number, i,
                                        cpu_job_share_size(task->subject, task->number, i)});
}

/* Returns how many threads its tasks can use. Batches go before shares, whose sizes are known, and
 * which can so be dealt out evenly at the end. */
static unsigned add_tasks(struct agenda *agenda, struct slice *slice)
{
    if (!slice->job) {
        agenda_add(agenda, (struct agenda_task){build_whole, slice, .size = UINT64_MAX});
        return 1;
    }
    unsigned batches = cpu_job_batch_count(slice->job);
    for (unsigned i = 0; i < batches; i++)
        agenda_add(agenda,
                   (struct agenda_task){run_batch, slice->job, i,
                                        .size = UINT32_MAX + cpu_job_batch_size(slice->job, i)});
    return batches * CPU_MOST_SHARES;
}

/* Most problems are the same for several targets, and are worth reading once. */
static bool gather_diagnostics(const struct slice *slices, unsigned count, struct diag *diag)
{
    unsigned failures = 0;
    struct text names = {0};
    for (unsigned i = 0; i < count; i++) {
        const struct diag *own = &slices[i].diag;
        unsigned first = 0;
        while (!diag_equal(own, &slices[first].diag))
            first++;
        diag_merge(diag, own, first != i);
        if (!slices[i].ok)
            text_format(&names, "%s%s", failures++ ? ", " : "", slices[i].target->name);
    }
    if (failures && failures < count)
        diag_remark(diag, NOWHERE, "the build failed only for %s", names.bytes);
    text_free(&names);
    return !failures;
}

/* If they fail to build, as they may at one of the vendor's limits, the slice does without. */
static void start_forms(const struct work *work, struct slice *slice)
{
    if (!request_wants_any(work->request, PRODUCT_IR, PRODUCT_EMBED) ||
        forms_place_of(slice, &work->wishes, work->is_bare) != FORMS_IN_SLICE)
        return;
    slice->forms = ARENA_NEW(&slice->arena, struct slice, 1);
    *slice->forms = (struct slice){slice->target, slice->program, .holds_forms = true,
                                   .diag = diag_branch(&slice->diag)};
}

bool slices_build(struct slice *slices, unsigned count, const struct request *request,
                  struct diag *diag)
{
    struct arena arena = {0};
    struct work work = {.request = request,
                        .is_bare = slices_are_bare(slices, count, request->force_container)};
    if (!gpu_read_wishes(&arena, &work.wishes, diag)) {
        arena_free(&arena);
        return false;
    }
    struct agenda agenda = AGENDA_INIT(&work);
    unsigned threads = 0;
    for (struct slice *slice = slices; slice < slices + count; slice++) {
        slice->diag = diag_branch(diag);
        if (slice->target->kind == TARGET_CPU)
            start_for_cpu(&work, slice);
        start_forms(&work, slice);
        threads += add_tasks(&agenda, slice);
        if (slice->forms)
            threads += add_tasks(&agenda, slice->forms);
    }
    /* LLVM keeps its targets in a list with no lock. */
    LLVMInitializeAllTargetInfos();
    agenda_finish(&agenda, threads);
    for (struct slice *slice = slices; slice < slices + count; slice++) {
        if (slice->job)
            finish_for_cpu(slice);
        if (!slice->ok)
            oddities_suggest(slice->program->module, &slice->diag);
        if (slice->forms && work.wishes.forms.count)
            diag_merge(&slice->diag, &slice->forms->diag, false);
    }
    arena_free(&arena);
    return gather_diagnostics(slices, count, diag);
}

bool slices_are_bare(const struct slice *slices, unsigned count, bool force_container)
{
    return count == 1 && slices->target->kind == TARGET_GPU && !force_container;
}

bool slices_has_new_notes(const struct slice *slices, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (diag_equal(&slices[index].gpu.notes, &slices[i].gpu.notes))
            return false;
    return slices[index].gpu.notes.records.count > 0;
}

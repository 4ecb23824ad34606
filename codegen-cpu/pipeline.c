/* The CPU back end's passes, in order.
 *
 * IOC_DUMP=NAME[,NAME...] or IOC_DUMP=all prints the module to standard error after those passes,
 * with what each pass noted. IOC_VERIFY=1 checks the module after every pass, and what each
 * expects before it.
 */
#include "codegen-cpu/advice/advice.h"
#include "codegen-cpu/analysis/expectations.h"
#include "codegen-cpu/bounds/check.h"
#include "codegen-cpu/debug/debug.h"
#include "codegen-cpu/entry/entry.h"
#include "codegen-cpu/finish/finish.h"
#include "codegen-cpu/listing/listing.h"
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/plan/linearise.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/regions/regions.h"
#include "codegen-cpu/transform/ranges/ranges.h"
#include "codegen-cpu/transform/transform.h"
#include "codegen-cpu/widen/widen.h"
#include "ir/passes.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum forms {
    NEITHER = 0,
    ONE_LANE = 1,
    VECTOR = 2,
    BOTH = ONE_LANE | VECTOR
};

/* What the passes expect. */
enum {
    LOWERED = CPU_WHOLE | CPU_LOWERED,
    PLACED = LOWERED | CPU_LOCALS_PLACED,
    FINAL = PLACED | CPU_BARRIERS_FINAL,
    REGIONS = CPU_SPLIT | CPU_ARRAYS_PLACED | CPU_CANONICAL,
    LOCKSTEP = REGIONS | CPU_NEVER_WAITS
};

static bool is_ordinary(const struct cpu_options *options)
{
    return !cpu_is_debuggable(options);
}

static bool optimises(const struct cpu_options *options)
{
    return options->optimise;
}

/* Checks of bounds follow pointers within one function, to the buffers that were given. */
static bool is_for_speed(const struct cpu_options *options)
{
    return options->optimise && !options->check_bounds;
}

static bool checks_bounds(const struct cpu_options *options)
{
    return options->check_bounds;
}

/* Always with -g, so that asking for a listing changes no byte of debug information. */
static bool keeps_lines(const struct cpu_options *options)
{
    return (options->debug_info || cpu_is_described(options)) && is_ordinary(options);
}

static bool advises(const struct cpu_options *options)
{
    return options->wants_advice && options->optimise;
}

static void keep_lines(struct cpu_build *build)
{
    ir_keep_lines(build->module);
}

static void note_shapes(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; build->notes && r < form->regions.count; r++)
        ir_describe_shapes(ir_shapes_of(&build->facts, form->regions.items[r].scalar, IR_ALONG_X),
                           build->notes);
}

static void note_linear_order(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; build->notes && r < form->regions.count; r++)
        cpu_describe_linear_order(
            build->target->costs,
            ir_shapes_of(&build->facts, form->regions.items[r].scalar, IR_ALONG_X), build->notes);
}

static void note_schedule(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    if (build->notes)
        cpu_describe_schedule(kernel, build->notes);
}

static const struct pass {
    const char *name;
    enum forms forms;
    unsigned expects;
    void (*on_module)(struct cpu_build *);
    void (*on_kernel)(struct cpu_build *, struct cpu_kernel_state *);
    void (*on_form)(struct cpu_build *, struct cpu_form *);
    void (*on_function)(struct cpu_build *, const struct cpu_form *, LLVMValueRef);
    bool (*only_if)(const struct cpu_options *);
} passes[] = {
    {"read-wishes", .on_module = cpu_read_wishes},
    {"keep-lines", .on_module = keep_lines, .only_if = keeps_lines},
    {"name-handle-functions", .on_module = cpu_name_handle_functions},
    {"keep-batch", .on_module = cpu_keep_batch},
    {"guard-division", .on_module = cpu_guard_division},
    {"name-image-functions", .on_module = cpu_name_image_functions},
    {"link-builtins", .on_module = cpu_link_builtins},
    {"images", .on_module = cpu_lower_images},
    {"keep-frames", .on_module = cpu_keep_frames},
    {"prepare-functions", .on_module = cpu_prepare_functions},
    {"plan-calls", .on_module = cpu_plan_calls, .only_if = is_for_speed},
    {"inline-calls", .on_module = cpu_inline_calls},
    {"host-call", .on_module = cpu_define_host_call},
    {"item-functions", .on_module = cpu_make_item_functions},
    {"sub-groups", ONE_LANE, CPU_WHOLE, .on_form = cpu_lower_sub_groups},
    {"lanes", ONE_LANE, CPU_WHOLE, .on_form = cpu_lower_lanes},
    {"queries", ONE_LANE, CPU_WHOLE, .on_form = cpu_answer_queries},
    {"collectives", ONE_LANE, CPU_WHOLE, .on_form = cpu_lower_collectives},
    {"generic-pointers", ONE_LANE, CPU_WHOLE, .on_form = cpu_lower_generic_pointers},
    {"check-calls", ONE_LANE, CPU_WHOLE, .on_form = cpu_check_calls},
    {"check-bounds", ONE_LANE, LOWERED, .on_form = cpu_check_bounds, .only_if = checks_bounds},
    {"printf", ONE_LANE, LOWERED, .on_form = cpu_lower_printf},
    {"scopes", ONE_LANE, LOWERED, .on_form = cpu_mark_scopes},
    {"fork-bundle", .on_kernel = cpu_fork_bundle},
    {"local-variables", ONE_LANE, LOWERED, .on_form = cpu_place_local_variables},
    {"volatile-indices", ONE_LANE, PLACED, .on_form = cpu_relax_volatile_indices},
    {"simplify", ONE_LANE, PLACED, .on_form = cpu_simplify, .only_if = is_ordinary},
    {"global-ids", ONE_LANE, PLACED, .on_form = cpu_recognise_global_ids, .only_if = optimises},
    {"reciprocal-roots", ONE_LANE, PLACED, .on_form = cpu_fuse_reciprocal_roots},
    {"truncations", ONE_LANE, PLACED, .on_form = cpu_fuse_truncations, .only_if = optimises},
    {"fusing", ONE_LANE, PLACED, .on_form = cpu_settle_fusing, .only_if = optimises},
    {"known-values", .on_kernel = cpu_use_known_values},
    {"tallies", ONE_LANE, PLACED, .on_form = cpu_find_tallies, .only_if = is_for_speed},
    {"relax-alignment", .on_module = cpu_relax_alignment},

    {"variants", .on_module = cpu_fork_variants},
    {"plan-forms", .on_kernel = cpu_plan_forms},
    {"fork-forms", .on_kernel = cpu_fork_forms},
    {"settle-lanes", BOTH, PLACED, .on_form = cpu_settle_lanes},
    {"volatile-counters", VECTOR, PLACED, .on_form = cpu_relax_volatile_counters},
    {"expand-copies", VECTOR, PLACED, .on_form = cpu_expand_copies},
    {"scalarise", VECTOR, PLACED, .on_form = cpu_scalarise},
    {"add-barriers", BOTH, PLACED, .on_form = cpu_add_barriers, .only_if = is_ordinary},
    {"private-arrays", BOTH, FINAL, .on_form = cpu_place_private_arrays, .only_if = is_ordinary},
    {"plan-tiles", VECTOR, FINAL, .on_form = cpu_plan_tiles},
    {"prefetch-tiles", VECTOR, FINAL, .on_form = cpu_prefetch},
    {"split-regions", BOTH, FINAL, .on_form = cpu_split_regions, .only_if = is_ordinary},
    {"fibres", ONE_LANE, PLACED, .on_form = cpu_make_fibres, .only_if = cpu_is_debuggable},

    {"trim", VECTOR, REGIONS, .on_form = cpu_split_at_guards},
    {"plan-strips", VECTOR, REGIONS, .on_form = cpu_plan_strips},
    {"strips", VECTOR, REGIONS, .on_form = cpu_cut_into_strips},
    {"obstacles", VECTOR, REGIONS, .on_form = cpu_find_obstacles},
    {"retry-loops", VECTOR, LOCKSTEP, .on_form = cpu_outline_retry_loops},
    {"pointer-walks", VECTOR, LOCKSTEP, .on_form = cpu_count_pointer_walks},
    {"merge-stores", VECTOR, LOCKSTEP, .on_form = cpu_merge_stores},
    {"merge-loads", VECTOR, LOCKSTEP, .on_form = cpu_merge_loads},
    {"interior", VECTOR, LOCKSTEP, .on_form = cpu_split_at_edges},
    {"share-counters", VECTOR, LOCKSTEP, .on_form = cpu_share_counters},
    {"shapes", VECTOR, LOCKSTEP, .on_form = note_shapes},
    {"linearise", VECTOR, LOCKSTEP, .on_form = note_linear_order},

    {"plan-regions", VECTOR, LOCKSTEP, .on_form = cpu_plan_regions},
    {"plan-tuning", .on_kernel = cpu_plan_worth_knowing},
    {"plan-one-lane", .on_kernel = cpu_plan_one_lane},
    {"schedule", .on_kernel = note_schedule},
    {"tune-one-lane", .on_kernel = cpu_tune_one_lane},
    {"line-starts", VECTOR, LOCKSTEP, .on_form = cpu_find_line_starts},
    {"order-chains", VECTOR, LOCKSTEP, .on_form = cpu_order_chains},
    {"prefetch", VECTOR, LOCKSTEP, .on_form = cpu_prefetch},
    {"widen", VECTOR, LOCKSTEP, .on_form = cpu_widen},
    {"entry-points", BOTH, CPU_SPLIT, .on_form = cpu_make_entry},
    {"advise", .on_module = cpu_advise, .only_if = advises},
    {"mark-versions", BOTH, CPU_SPLIT, .on_form = cpu_mark_versions, .only_if = keeps_lines},
    {"report-forms", .on_module = cpu_report_forms, .only_if = cpu_is_described},
    {"export", .on_module = cpu_export_kernels},

    {"inline-regions", .on_module = cpu_inline_regions},
    {"local-atomics", BOTH, CPU_JOINED, .on_function = cpu_lower_local_atomics},
    {"lower-maths", .on_module = cpu_lower_maths},
    {"clean-up", BOTH, CPU_JOINED, .on_function = cpu_clean_up},
    {"streaming", VECTOR, CPU_JOINED, .on_function = cpu_stream_stores},
    {"flush-denormals", BOTH, CPU_JOINED, .on_form = cpu_flush_denormals},
    {"signalling-nans", .on_module = cpu_guard_signalling_nans},
    {"single-lane-stores", VECTOR, CPU_JOINED, .on_function = cpu_lower_single_lane_stores},
    {"widen-masks", VECTOR, CPU_JOINED, .on_function = cpu_widen_masks},
    {"order-sums", BOTH, CPU_JOINED, .on_function = cpu_order_sums, .only_if = is_ordinary},
    {"unsigned-comparisons", .on_module = cpu_fence_unsigned_comparisons},
};

static bool is_dumped(struct arena *arena, const char *name)
{
    const char *list = getenv("IOC_DUMP");
    return list && (strcmp(list, "all") == 0 ||
                    strstr(arena_format(arena, ",%s,", list), arena_format(arena, ",%s,", name)));
}

static void verify(struct cpu_build *build, const char *after)
{
    char *problem = NULL;
    if (LLVMVerifyModule(build->module, LLVMReturnStatusAction, &problem))
        diag_error(build->diag, NOWHERE, "internal fault: invalid IR after pass '%s': %s", after,
                   problem);
    LLVMDisposeMessage(problem);
}

static void run_on_form(struct cpu_build *build, const struct pass *pass, struct cpu_form *form)
{
    const char *problem =
        getenv("IOC_VERIFY") ? cpu_check_expectations(build->scratch, form, pass->expects) : NULL;
    if (problem) {
        diag_error(build->diag, NOWHERE, "internal fault: pass '%s' cannot take '%s': %s",
                   pass->name, form->name, problem);
        return;
    }
    if (pass->on_form)
        pass->on_form(build, form);
    for (unsigned i = 0; pass->on_function && i < form->functions.count; i++)
        pass->on_function(build, form, form->functions.items[i]);
}

static void run_pass(struct cpu_build *build, const struct pass *pass)
{
    struct text notes = {0};
    build->notes = is_dumped(build->scratch, pass->name) ? &notes : NULL;
    if (pass->on_module)
        pass->on_module(build);
    for (unsigned i = 0; i < build->kernels.count; i++) {
        struct cpu_kernel_state *kernel = build->kernels.items[i];
        if (pass->on_kernel)
            pass->on_kernel(build, kernel);
        for (unsigned kind = 0; kind < CPU_FORM_COUNT; kind++)
            if ((pass->forms & (kind == CPU_ONE_LANE ? ONE_LANE : VECTOR)) &&
                kernel->schedule.forms[kind].is_used)
                run_on_form(build, pass, &kernel->forms[kind]);
        cpu_clear_scratch(build);
    }
    if (build->notes) {
        char *ir = LLVMPrintModuleToString(build->module);
        (void)fprintf(stderr, "; after %s\n%s%s", pass->name, notes.bytes ? notes.bytes : "", ir);
        LLVMDisposeMessage(ir);
    }
    build->notes = NULL;
    text_free(&notes);
}

bool cpu_lower_module(LLVMModuleRef module, const struct cpu_batch *batch,
                      LLVMTargetMachineRef target, const struct cpu_options *options,
                      struct arena *arena, struct cpu_report *report, struct diag *diag)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct arena scratch = {0};
    struct cpu_build build = {
        .options = options,
        .batch = batch,
        .target = cpu_target_of(options->isa),
        .machine = target,
        .module = module,
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
        .arena = arena,
        .scratch = &scratch,
        .facts = {&scratch, cpu_find_id, .overrun = CPU_MAX_STEP},
        .diag = diag,
        .report = report,
        .variable_size = ir_variable_size(module),
    };
    *report = (struct cpu_report){0};
    unsigned errors = diag->errors;
    for (unsigned i = 0; i < COUNT_OF(passes) && diag->errors == errors; i++) {
        if (passes[i].only_if && !passes[i].only_if(options))
            continue;
        run_pass(&build, &passes[i]);
        if (diag->errors == errors && (getenv("IOC_VERIFY") || i + 1 == COUNT_OF(passes)))
            verify(&build, passes[i].name);
    }
    if (build.debug) {
        LLVMDIBuilderFinalize(build.debug);
        LLVMDisposeDIBuilder(build.debug);
    }
    LLVMDisposeBuilder(build.builder);
    arena_free(&scratch);
    return diag->errors == errors;
}

/* The steps that are LLVM's own passes. */
#include "codegen-cpu/finish/finish.h"
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/regions/regions.h"
#include "codegen-cpu/transform/transform.h"
#include "ir/machine_passes.h"
#include "ir/metadata.h"
#include "ir/passes.h"

enum {
    MOST_IN_ROW_LOOP = 24, /* instructions */
    LONG_ROW = 32          /* a shorter one would lose more by a second mispredicted branch */
};

/* Unrolling comes early because it turns most private arrays into values. `indvars` is left out:
 * it would widen counters to 64 bits, which doubles their registers once they are vectors. */
void cpu_simplify_function(struct cpu_build *build, LLVMValueRef function)
{
    static const char passes[] =
        "sroa,early-cse<memssa>,simplifycfg," IR_INSTCOMBINE ",loop-mssa(loop-rotate,licm),"
        "simplifycfg," IR_FULL_UNROLL ",sroa,early-cse<memssa>," IR_INSTCOMBINE
        ",simplifycfg," IR_FULL_UNROLL ",sroa,correlated-propagation,gvn<no-pre;no-load-pre>,"
        "dse,adce," IR_INSTCOMBINE ",simplifycfg";
    ir_run_on_function(function, build->options->optimise ? passes : "sroa", build->machine);
    /* Pointers that were in arrays or structs are values by now. */
    cpu_infer_address_spaces(build, function);
}

void cpu_simplify(struct cpu_build *build, struct cpu_form *form)
{
    cpu_simplify_function(build, form->item);
}

/* For code that is simplified, but whose accesses have since been found not to overlap. */
void cpu_simplify_memory(struct cpu_build *build, struct cpu_form *form)
{
    ir_run_on_function(form->item,
                       "loop-mssa(licm),gvn<no-pre;no-load-pre>,dse," IR_INSTCOMBINE ",simplifycfg",
                       build->machine);
}

/* Loads and stores of vectors stay whole, so that widening sees each as one access. */
void cpu_scalarise(struct cpu_build *build, struct cpu_form *form)
{
    ir_run_on_function(form->item,
                       "scalarizer,early-cse," IR_INSTCOMBINE ",loop-mssa(licm),adce,simplifycfg",
                       build->machine);
}

void cpu_inline_regions(struct cpu_build *build)
{
    ir_run_on_module(build->module, "always-inline,globaldce", build->machine);
}

/* Programs put memory to use for another type after a barrier, which the regions no longer have. */
static void forget_types(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_set_metadata(instruction, "tbaa", NULL);
            ir_set_metadata(instruction, "tbaa.struct", NULL);
        }
    }
}

/* Given leave to change the blocks, `sroa` would turn each access that widen_divert() chose back
 * into a branch. */
void cpu_clean_up(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef function)
{
    static const char thorough[] =
        "sroa<preserve-cfg>,early-cse<memssa>," IR_INSTCOMBINE ",simplifycfg,jump-threading,"
        "loop-mssa(licm),early-cse<memssa>,adce," IR_INSTCOMBINE ",simplifycfg";
    if (form->regions.count > 1)
        forget_types(function);
    /* The one-lane form of a vectorised kernel runs only for launches of unusual size, and its own
     * loops have been optimised already. */
    bool seldom_run = !cpu_is_vector(form) && form->kernel->schedule.forms[CPU_ROWS].is_used &&
                      !form->kernel->schedule.has_rival;
    /* A few work-items with long loops are such a launch, and spend all their time there. */
    bool may_run_long = !cpu_is_vector(form) && form->kernel->schedule.takes_any_groups;
    if ((seldom_run || form->kernel->is_seldom_run) && !may_run_long)
        ir_set_text_attribute(function, IR_SELDOM_RUN, "");
    bool quick = seldom_run || !build->options->optimise;
    ir_run_on_function(function, quick ? "sroa,simplifycfg" : thorough, build->machine);
}

static void ask_to_unroll_rows(LLVMValueRef region)
{
    IR_EACH_BLOCK (block, region) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        unsigned size = 0;
        IR_EACH_INSTRUCTION (instruction, block)
            size++;
        for (unsigned i = 0; size <= MOST_IN_ROW_LOOP && i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == block)
                ir_ask_to_unroll(branch, LONG_ROW);
    }
}

void cpu_tune_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel)
{
    /* A run of its own, so that the next sees its masked loads: see ir/masked_loads.h. */
    static const char loop_vectoriser[] =
        "loop-mssa(licm,simple-loop-unswitch<nontrivial>),simplifycfg,loop(indvars),loop-vectorize";
    static const char *const passes[] = {
        [CPU_REGROUP_SCALARS] =
            "simplifycfg<bonus-inst-threshold=4>,slp-vectorizer,vector-combine," IR_INSTCOMBINE,
        [CPU_VECTORISE_LOOPS] =
            "loop-load-elim," IR_INSTCOMBINE
            ",simplifycfg,slp-vectorizer,vector-combine," IR_INSTCOMBINE ",loop-unroll<O2>",
        [CPU_UNROLL_ROWS] = "loop(indvars),loop-unroll<O2>"};
    const struct cpu_form *form = &kernel->forms[CPU_ONE_LANE];
    for (unsigned r = 0; kernel->schedule.tuning && r < form->regions.count; r++) {
        if (kernel->schedule.tuning == CPU_UNROLL_ROWS)
            ask_to_unroll_rows(form->regions.items[r].scalar);
        cpu_avoid_gathers(form->regions.items[r].scalar, build->target);
        if (kernel->schedule.tuning == CPU_VECTORISE_LOOPS)
            ir_run_on_function(form->regions.items[r].scalar, loop_vectoriser, build->machine);
        ir_run_on_function(form->regions.items[r].scalar, passes[kernel->schedule.tuning],
                           build->machine);
    }
}

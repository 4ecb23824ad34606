#include "codegen-cpu/one_lane.h"

#include "codegen-cpu/cost.h"
#include "ir/passes.h"

/* Whether most arithmetic in the source fills a whole register already. */
static bool is_written_in_vectors(const struct cpu_build *build, const struct cpu_path *one_lane)
{
    int balance = 0;
    for (unsigned r = 0; r < one_lane->regions.count; r++) {
        ir_values all = ir_instructions(build->scratch, one_lane->regions.items[r].scalar);
        for (unsigned i = 0; i < all.count; i++) {
            LLVMTypeRef type = LLVMTypeOf(all.items[i]);
            if (!LLVMIsABinaryOperator(all.items[i]) && !ir_calls(all.items[i], "llvm.fm"))
                continue;
            balance +=
                LLVMSizeOfTypeInBits(build->layout, type) >= 32ULL * build->target->lanes ? 1 : -1;
        }
    }
    return balance > 0;
}

/* LLVM's vectorisers then work within each work-item. Built-ins go element by element, and so do
 * tests such as `a.s0 == b.s0 || a.s1 == b.s1`, so there is work for them even in vector types. */
static bool keep_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel, const char *why,
                          LLVMValueRef cause, const char *passes)
{
    cpu_keep_one_lane(build, kernel,
                      arena_format(build->arena, "%s, so it is faster as it is", why), cause);
    for (unsigned r = 0; passes && r < kernel->one_lane.regions.count; r++)
        ir_run_on_function(kernel->one_lane.regions.items[r].scalar, passes, build->machine);
    return true;
}

bool cpu_choose_one_lane(struct cpu_build *build, const struct cpu_path *path,
                         const struct cpu_region *region, struct cpu_estimate estimate)
{
    static const char regroup[] =
        "simplifycfg<bonus-inst-threshold=4>,slp-vectorizer,vector-combine," IR_INSTCOMBINE;
    static const char vectorise_loops[] = "loop(indvars),loop-vectorize," IR_INSTCOMBINE;
    struct cpu_kernel_state *kernel = path->kernel;
    if (estimate.has_loop && estimate.pressure >= 2 * build->target->registers &&
        is_written_in_vectors(build, &kernel->one_lane))
        return keep_one_lane(build, kernel, "its own vector types fill the registers",
                             LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(region->scalar)),
                             regroup);
    if (path->regions.count > 1 || kernel->columns.vectorised)
        return false;

    /* A gather loads no faster than scalar code, and in sparse rows many lanes are idle. */
    if (estimate.ragged_walk && 5 * estimate.gathering >= 4 * estimate.cost)
        return keep_one_lane(
            build, kernel, "a divergent loop does little but gather along each work-item's own row",
            estimate.ragged_walk, NULL);
    if (estimate.walking_store && 3 * estimate.walking >= 2 * estimate.cost)
        return keep_one_lane(build, kernel,
                             "a loop does little but load and store along each work-item's own row",
                             estimate.walking_store, vectorise_loops);
    if (!estimate.has_loop && estimate.field_store && estimate.fields > 2 * CPU_COST_GATHER &&
        4 * estimate.fields >= 3 * estimate.cost)
        return keep_one_lane(
            build, kernel,
            "it does little but load and store the fields of each work-item's own record",
            estimate.field_store, regroup);
    return false;
}

/* LLVM's optimiser, with unrolling of our own choice and without its vectorisers. */
#include "codegen-gpu/clearing.h"
#include "codegen-gpu/forms/forms.h"
#include "codegen-gpu/nvidia/passes.h"
#include "codegen-gpu/sums.h"
#include "codegen-gpu/unroll.h"
#include "codegen-gpu/wide_loads.h"
#include "ir/passes.h"

#include <string.h>

enum {
    /* With few warps, only a work-item's own loads can hide each other's latency. */
    FEW_THREADS_DEPTH = 4
};

/* LLVM leaves no remainder in a loop with a convergent call, so it must not see one meanwhile. */
static void unroll_round_barriers(struct nvidia_build *build, LLVMValueRef function)
{
    LLVMValueRef barrier =
        LLVMGetNamedFunction(build->module, "llvm.nvvm.barrier.cta.sync.aligned.all");
    if (!barrier || !gpu_mark_loops(function, GPU_BARRIER_LOOPS))
        return;
    unsigned convergent = LLVMGetEnumAttributeKindForName("convergent", strlen("convergent"));
    IR_EACH_USE (use, barrier)
        LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), IR_FUNCTION, convergent);
    ir_remove_attribute(barrier, IR_FUNCTION, "convergent");
    ir_run_on_function(function, IR_FULL_UNROLL, build->machine);
    ir_add_attribute(barrier, IR_FUNCTION, "convergent", 0);
}

static void unroll(struct nvidia_build *build, LLVMValueRef function)
{
    unsigned depth = LLVMGetStringAttributeAtIndex(function, IR_FUNCTION, GPU_FOR_FEW_THREADS,
                                                   strlen(GPU_FOR_FEW_THREADS))
                         ? FEW_THREADS_DEPTH
                         : 1;
    nvidia_hoist_short_sides(build, function);
    ir_run_on_function(function, "simplifycfg", build->machine);
    gpu_unroll_fully(function, build->machine);
    unroll_round_barriers(build, function);
    ir_run_on_function(function, "loop-simplify,lcssa", build->machine);
    gpu_separate_sums(function);
    ir_run_on_function(function, "loop-mssa(licm),instsimplify,loop-simplify,lcssa",
                       build->machine);
    gpu_mark_loops(function, depth);
    gpu_widen_loads(function, depth * GPU_WIDE_BUDGET, true);
    ir_run_on_function(function,
                       "loop-unroll<O3>," GPU_TIDY ",infer-alignment,loop-mssa(licm),div-rem-pairs,"
                       "adce,simplifycfg",
                       build->machine);
}

/* The optimiser would unroll such a loop, or make a call of it. */
static void share_clearing(struct nvidia_build *build)
{
    IR_EACH_FUNCTION (kernel, build->module) {
        if (!ir_is_kernel(kernel) || !nvidia_synchronises(kernel))
            continue;
        ir_run_on_function(
            kernel, IR_INSTCOMBINE ",simplifycfg,loop(loop-rotate),simplifycfg,loop-simplify",
            build->machine);
        gpu_share_clearing(kernel);
    }
}

void nvidia_optimise(struct nvidia_build *build)
{
    if (build->options->optimise) {
        share_clearing(build);
        /* This is -O3 up to the point where it vectorises and unrolls. */
        ir_run_on_module(build->module, "thinlto-pre-link<O3>,function(loop(loop-rotate))",
                         build->machine);
        IR_EACH_FUNCTION (function, build->module)
            if (!LLVMIsDeclaration(function))
                unroll(build, function);
    }
    ir_run_on_module(build->module, "globaldce,constmerge", build->machine);
}

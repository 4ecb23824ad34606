#include "codegen-gpu/unroll.h"
#include "ir/passes.h"

enum {
    DEEPEST_NEST = 3
};

void gpu_unroll_fully(LLVMValueRef function, LLVMTargetMachineRef machine)
{
    for (int i = 0; i < DEEPEST_NEST && gpu_mark_loops(function, 0); i++)
        ir_run_on_function(function,
                           "loop-unroll<O3;no-partial;no-runtime>," GPU_TIDY ",gvn,loop-mssa(licm)",
                           machine);
}

/* LLVM's optimiser, with unrolling of our own choice and without its vectorisers. */
#include "codegen-gpu/nvidia/passes.h"
#include "codegen-gpu/nvidia/unroll.h"
#include "ir/passes.h"

enum {
    DEEPEST_NEST = 3 /* of loops that are unrolled fully */
};

#define TIDY "sroa,early-cse<memssa>," IR_INSTCOMBINE ",simplifycfg"

static void unroll(struct nvidia_build *build, LLVMValueRef function)
{
    for (int i = 0; i < DEEPEST_NEST && nvidia_mark_loops(function, true); i++)
        ir_run_on_function(function,
                           "loop-unroll<O3;no-partial;no-runtime>," TIDY ",gvn,loop-mssa(licm)",
                           build->machine);
    nvidia_mark_loops(function, false);
    ir_run_on_function(function,
                       "loop-unroll<O3>," TIDY ",infer-alignment,loop-mssa(licm),div-rem-pairs,"
                       "adce,simplifycfg",
                       build->machine);
}

void nvidia_optimise(struct nvidia_build *build)
{
    if (build->options->optimise) {
        /* This is -O3 up to the point where it vectorises and unrolls. */
        ir_run_on_module(build->module, "thinlto-pre-link<O3>,function(loop(loop-rotate))",
                         build->machine);
        IR_EACH_FUNCTION (function, build->module)
            if (!LLVMIsDeclaration(function))
                unroll(build, function);
    }
    ir_run_on_module(build->module, "globaldce,constmerge", build->machine);
}

/* Make each kernel one function.
 *
 * A call on these processors needs a stack in memory and raises the register count of the whole
 * kernel, so even the library's cold paths are inlined.
 */
#include "ir/inline.h"
#include "codegen-gpu/amd/passes.h"
#include "ir/passes.h"

void amd_inline_calls(struct amd_build *build)
{
    IR_EACH_FUNCTION (function, build->module)
        if (!LLVMIsDeclaration(function))
            ir_mark_for_inlining(function, false);
    ir_internalise_variables(build->module);

    ir_run_on_module(build->module,
                     "globaldce,function(lower-expect,sroa),always-inline,"
                     "function(sroa,instsimplify,dce),globaldce",
                     NULL);
}

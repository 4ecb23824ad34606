/* Keep the frames and variables of the source for a debugger.
 *
 * A function that needs nothing from the item function's parameters stays a call, so the debugger
 * can call it and show what it returns. The others are inlined, and still appear as frames.
 */
#include "codegen-cpu/calls.h"
#include "codegen-cpu/debug/debug.h"
#include "codegen-cpu/debug/records.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>

void cpu_keep_frames(struct cpu_build *build)
{
    if (build->options->debug_info)
        cpu_make_records_plain(build->module);
    if (!cpu_is_debuggable(build->options))
        return;
    cpu_describe_local_variables(build->module);
    cpu_merge_kernel_bodies(build->module);
    /* Checks of bounds follow pointers within one function. */
    if (build->options->check_bounds)
        return;
    struct map known = {.arena = build->scratch};
    IR_EACH_FUNCTION (function, build->module) {
        if (!LLVMGetSubprogram(function) || ir_is_kernel(function) ||
            cpu_reach_of(&known, function) == CPU_NEEDS_THE_ITEM)
            continue;
        cpu_keep_as_call(build, function);
        /* Without one, gdb's `step` stops before the arguments have been stored. */
        LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
    }
}

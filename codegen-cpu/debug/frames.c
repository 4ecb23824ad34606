/* Keep the frames and variables of the source for a debugger.
 *
 * A function that needs nothing from the item function's parameters stays a call, so the debugger
 * can call it and show what it returns. The others are inlined, and still appear as frames.
 */
#include "codegen-cpu/debug/debug.h"
#include "codegen-cpu/debug/records.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char stays[] = "ioc.stays_a_call";

/* `known` has the answer for each function that has been searched. */
static bool needs_item(struct map *known, LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == IR_LOCAL;
    if (!LLVMIsAFunction(value)) {
        bool found = LLVMIsAInlineAsm(value);
        for (int k = 0; LLVMIsAConstantExpr(value) && k < LLVMGetNumOperands(value); k++)
            found |= needs_item(known, LLVMGetOperand(value, k));
        return found;
    }
    if (LLVMIsDeclaration(value))
        return !LLVMGetIntrinsicID(value) && !ir_name_starts_with(value, "__ioc_");

    bool *found = map_get(known, value);
    if (found)
        return *found;
    found = ARENA_NEW(known->arena, bool, 1);
    map_put(known, value, found);
    IR_EACH_BLOCK (block, value)
        IR_EACH_INSTRUCTION (instruction, block)
            for (int k = 0; !*found && k < LLVMGetNumOperands(instruction); k++)
                *found = needs_item(known, LLVMGetOperand(instruction, k));
    return *found;
}

static void keep_call(struct cpu_build *build, LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, stays, "");
    /* Without one, gdb's `step` stops before the arguments have been stored. */
    LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
    /* Under its own name it could be taken for one of the C library's, or another batch's copy. */
    const char *name =
        arena_format(build->scratch, "%s.batch%u", ir_name(function), build->batch->number);
    LLVMSetValueName2(function, name, strlen(name));
}

bool cpu_stays_a_call(LLVMValueRef function)
{
    return LLVMGetStringAttributeAtIndex(function, IR_FUNCTION, stays, sizeof stays - 1);
}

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
    IR_EACH_FUNCTION (function, build->module)
        if (LLVMGetSubprogram(function) && !ir_is_kernel(function) && !needs_item(&known, function))
            keep_call(build, function);
}

/* The generic address space.
 *
 * All spaces share the host's addresses, so a cast changes no bit. Even so, knowing a pointer's
 * space keeps its strides visible and its private array out of memory, and makes local atomics
 * cheap. Where the space cannot be inferred, to_global() and its kin look at the address: local
 * and private memory lie in the thread's workspace, and all else is global.
 */
#include "codegen-cpu/lower/lower.h"
#include "ir/passes.h"

#include <string.h>

enum {
    LOCAL_MEM_FENCE = 1,
    GLOBAL_MEM_FENCE = 2
};

static LLVMValueRef offset_from(struct cpu_build *build, LLVMValueRef pointer, LLVMValueRef start)
{
    LLVMBuilderRef builder = build->builder;
    return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer, build->i64, ""),
                        LLVMBuildPtrToInt(builder, start, build->i64, ""), "");
}

static LLVMValueRef points_into(struct cpu_build *build, LLVMValueRef item, LLVMValueRef pointer,
                                unsigned space)
{
    LLVMBuilderRef builder = build->builder;
    if (LLVMIsAAddrSpaceCastInst(pointer))
        return ir_int(build->i1,
                      LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(pointer, 0))) == space);
    LLVMValueRef start = LLVMGetParam(item, CPU_LOCAL_MEMORY);
    LLVMValueRef offset = offset_from(build, pointer, start);
    LLVMValueRef is_local =
        LLVMBuildICmp(builder, LLVMIntULT, offset,
                      offset_from(build, LLVMGetParam(item, CPU_CONTEXT), start), "");
    LLVMValueRef is_global =
        LLVMBuildICmp(builder, LLVMIntUGE, offset, LLVMGetParam(item, CPU_WORKSPACE_SIZE), "");
    if (space == IR_PRIVATE)
        return LLVMBuildNot(builder, LLVMBuildOr(builder, is_local, is_global, ""), "");
    return space == IR_LOCAL ? is_local : is_global;
}

static void lower_call(struct cpu_build *build, LLVMValueRef item, LLVMValueRef call)
{
    LLVMBuilderRef builder = build->builder;
    const char *name = ir_callee_name(call);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    ir_position_before(builder, call);
    if (ir_calls(call, "_Z9get_fenceP")) {
        ir_replace(call, LLVMBuildSelect(builder, points_into(build, item, pointer, IR_LOCAL),
                                         ir_int(type, LOCAL_MEM_FENCE),
                                         ir_int(type, GLOBAL_MEM_FENCE), ""));
    } else if (strcmp(name, "__to_global") == 0 || strcmp(name, "__to_local") == 0 ||
               strcmp(name, "__to_private") == 0) {
        LLVMValueRef is_there = points_into(build, item, pointer, LLVMGetPointerAddressSpace(type));
        ir_replace(call, LLVMBuildSelect(builder, is_there,
                                         LLVMBuildAddrSpaceCast(builder, pointer, type, ""),
                                         LLVMConstNull(type), ""));
    }
}

static bool uses_generic_pointers(LLVMValueRef function)
{
    LLVMTypeRef generic = LLVMPointerTypeInContext(ir_context(function), CPU_GENERIC);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            for (int k = 0; k < LLVMGetNumOperands(instruction); k++)
                if (LLVMTypeOf(LLVMGetOperand(instruction, k)) == generic)
                    return true;
    return false;
}

void cpu_infer_address_spaces(struct cpu_build *build, LLVMValueRef function)
{
    if (!build->options->optimise || !uses_generic_pointers(function))
        return;
    /* The pass asks the target which space is generic, and x86 has none. */
    LLVMTargetMachineRef spirv =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("spirv64"), "spirv64-unknown-unknown", "", "",
                                LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
    ir_run_on_function(function, "sroa,infer-address-spaces", spirv);
    LLVMDisposeTargetMachine(spirv);
}

void cpu_lower_generic_pointers(struct cpu_build *build, struct cpu_form *form)
{
    cpu_infer_address_spaces(build, form->item);
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++)
        if (LLVMIsACallInst(all.items[i]))
            lower_call(build, form->item, all.items[i]);
}

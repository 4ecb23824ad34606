#include "ir/extent.h"

double ir_size_of_type(LLVMModuleRef module, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return (double)LLVMGetArrayLength2(type) *
               ir_size_of_type(module, LLVMGetElementType(type));
    return LLVMTypeIsSized(type) ? (double)LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type)
                                 : 0;
}

static double size_of_variable(LLVMModuleRef module, LLVMValueRef alloca)
{
    int64_t count = 1;
    (void)ir_constant_int(LLVMGetOperand(alloca, 0), &count);
    return (double)(uint64_t)count * ir_size_of_type(module, LLVMGetAllocatedType(alloca));
}

const struct ir_extent *ir_measure(struct map *known, LLVMValueRef function)
{
    struct ir_extent *extent = map_get(known, function);
    if (extent)
        return extent;
    extent = ARENA_NEW(known->arena, struct ir_extent, 1);
    map_put(known, function, extent);
    double callees_bytes = 0;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            extent->instructions++;
            if (LLVMIsAAllocaInst(instruction))
                extent->private_bytes +=
                    size_of_variable(LLVMGetGlobalParent(function), instruction);
            if (!LLVMIsACallInst(instruction))
                continue;
            LLVMValueRef called = LLVMIsAFunction(LLVMGetCalledValue(instruction));
            if ((!called || LLVMIsDeclaration(called)) && !ir_calls(instruction, "llvm."))
                extent->outside_calls++;
            if (!called)
                continue;
            const struct ir_extent *callee = ir_measure(known, called);
            extent->outside_calls += callee->outside_calls;
            extent->instructions += callee->instructions;
            extent->calls += callee->calls + (callee->instructions > 0);
            if (callee->private_bytes > callees_bytes)
                callees_bytes = callee->private_bytes;
            if (callee->depth >= extent->depth)
                extent->depth = callee->depth + 1;
        }
    }
    extent->private_bytes += callees_bytes;
    return extent;
}

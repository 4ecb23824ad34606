#include "ioc/oddities.h"

#include "ir/llvm_helpers.h"

/* Clang makes these of plain OpenCL C, or of what every device has. */
static const char *const ordinary_intrinsics[] = {
    "llvm.assume", "llvm.ctlz.",    "llvm.ctpop.",    "llvm.cttz.",   "llvm.expect.",
    "llvm.fabs.",  "llvm.fmuladd.", "llvm.lifetime.", "llvm.memcpy.", "llvm.memset.",
};

/* Each of these two returns a name for what it finds in `instruction`, or NULL. */

static const char *impossible(LLVMValueRef instruction)
{
    if (LLVMIsACallBrInst(instruction))
        return "'asm goto'";
    if (ir_calls(instruction, "llvm.eh.") || ir_calls(instruction, "llvm.clear_cache"))
        return "this built-in function of Clang's";
    for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        while (LLVMIsAConstantExpr(operand))
            operand = LLVMGetOperand(operand, 0);
        if (LLVMIsABlockAddress(operand))
            return "the address of a label";
    }
    return NULL;
}

static const char *doubtful(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return "assembly";
    if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstant(LLVMGetOperand(instruction, 0)))
        return "allocation";
    if (LLVMIsAAtomicRMWInst(instruction))
        return "atomic operation";
    if (LLVMGetTypeKind(ir_scalar_type(LLVMTypeOf(instruction))) == LLVMBFloatTypeKind)
        return "use of '__bf16'";
    for (size_t i = 0; i < COUNT_OF(ordinary_intrinsics); i++)
        if (ir_calls(instruction, ordinary_intrinsics[i]))
            return NULL;
    return ir_calls(instruction, "llvm.") ? "built-in function of Clang's" : NULL;
}

static LLVMValueRef find_first(LLVMModuleRef module, const char *(*name)(LLVMValueRef))
{
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                if (name(instruction))
                    return instruction;
    return NULL;
}

bool oddities_check(LLVMModuleRef module, struct diag *diag)
{
    struct arena arena = {0};
    LLVMValueRef found = find_first(module, impossible);
    if (found)
        diag_error(diag, ir_location(&arena, found), "no device supports %s", impossible(found));
    arena_free(&arena);
    return !found;
}

void oddities_suggest(LLVMModuleRef module, struct diag *diag)
{
    struct arena arena = {0};
    LLVMValueRef found = diag_has_placed_error(diag) ? NULL : find_first(module, doubtful);
    if (found)
        diag_error(diag, ir_location(&arena, found), "the target may not support this %s",
                   doubtful(found));
    arena_free(&arena);
}

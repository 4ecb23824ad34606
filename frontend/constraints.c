#include "frontend/constraints.h"

#include "ir/llvm_helpers.h"

#include <string.h>

static void restore(struct arena *arena, LLVMValueRef call)
{
    LLVMValueRef old = LLVMGetCalledValue(call);
    size_t length, code_length, kept = 0;
    const char *given = LLVMGetInlineAsmConstraintString(old, &length);
    const char *code = LLVMGetInlineAsmAsmString(old, &code_length);
    char *constraints = ARENA_NEW(arena, char, length + 1);
    for (size_t i = 0; i < length; i++)
        if (i == 0 || i + 1 == length || given[i] != 'r' || !strchr("=&", given[i - 1]) ||
            !strchr(FRONTEND_VENDOR_REGISTERS, given[i + 1]))
            constraints[kept++] = given[i];
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1,
                   LLVMGetInlineAsm(LLVMGetInlineAsmFunctionType(old), code, code_length,
                                    constraints, kept, LLVMGetInlineAsmHasSideEffects(old),
                                    LLVMGetInlineAsmNeedsAlignedStack(old),
                                    LLVMGetInlineAsmDialect(old), LLVMGetInlineAsmCanUnwind(old)));
}

void frontend_restore_constraints(LLVMModuleRef module)
{
    struct arena arena = {0};
    IR_EACH_FUNCTION (function, module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (call, block)
                if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                    restore(&arena, call);
    arena_free(&arena);
}

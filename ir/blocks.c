#include "ir/blocks.h"

#include "ir/describe.h"
#include "ir/llvm_helpers.h"

static void forget_address(LLVMValueRef function, struct arena *arena)
{
    ir_values users = ir_users(arena, function);
    for (unsigned i = 0; i < users.count; i++) {
        LLVMValueRef user = users.items[i];
        if (LLVMIsAConstantExpr(user))
            LLVMReplaceAllUsesWith(user, LLVMConstNull(LLVMTypeOf(user)));
        else if (LLVMIsACastInst(user))
            ir_replace(user, LLVMConstNull(LLVMTypeOf(user)));
    }
}

void ir_forget_block_addresses(LLVMModuleRef module, struct arena *arena)
{
    IR_EACH_FUNCTION (function, module)
        if (ir_is_block(function))
            forget_address(function, arena);
}

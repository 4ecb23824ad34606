#include "ir/masked_loads.h"

#include "ir/llvm_helpers.h"

#define PIN "ioc.pin"

enum {
    WRITES_HIDDEN_MEMORY = 2 << 2 /* the value of memory(inaccessiblemem: write) */
};

/* It takes any type. Its one effect keeps it in place, and is in the way of no access. */
static LLVMValueRef declare_pin(LLVMModuleRef module)
{
    LLVMValueRef pin = LLVMGetNamedFunction(module, PIN);
    if (pin)
        return pin;
    LLVMTypeRef nothing = LLVMVoidTypeInContext(LLVMGetModuleContext(module));
    pin = LLVMAddFunction(module, PIN, LLVMFunctionType(nothing, NULL, 0, true));
    ir_add_attribute(pin, IR_FUNCTION, "memory", WRITES_HIDDEN_MEMORY);
    ir_add_attribute(pin, IR_FUNCTION, "nounwind", 0);
    ir_add_attribute(pin, IR_FUNCTION, "willreturn", 0);
    return pin;
}

void ir_pin_masked_loads(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(function));
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (load, block) {
            if (!ir_calls(load, "llvm.masked.load."))
                continue;
            LLVMValueRef argument = load;
            ir_position_before(builder, LLVMGetNextInstruction(load));
            ir_call(builder, declare_pin(LLVMGetGlobalParent(function)), &argument, 1);
        }
    }
    LLVMDisposeBuilder(builder);
}

void ir_unpin_masked_loads(LLVMModuleRef module)
{
    LLVMValueRef pin = LLVMGetNamedFunction(module, PIN);
    if (!pin)
        return;
    while (LLVMGetFirstUse(pin))
        LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(pin)));
    LLVMDeleteFunction(pin);
}

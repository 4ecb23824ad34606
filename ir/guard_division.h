#ifndef IOC_IR_GUARD_DIVISION_H
#define IOC_IR_GUARD_DIVISION_H

#include "ir/llvm_helpers.h"

bool ir_is_division(LLVMValueRef instruction);
/* Whether a division has a constant divisor with which it cannot trap. */
bool ir_has_safe_divisor(LLVMValueRef division);

LLVMValueRef ir_build_safe_division(LLVMBuilderRef builder, LLVMOpcode opcode,
                                    LLVMValueRef dividend, LLVMValueRef divisor);

/* Makes each integer division in `function` unable to trap, after ir_pin_unspecified. */
void ir_guard_division(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function);

#endif

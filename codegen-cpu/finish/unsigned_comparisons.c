/* Keep LLVM 22 from going round for ever on an unsigned comparison of 64-bit lanes.
 *
 *   before:  umin(shuffle(a), shuffle(b))      after:  umin(fence(shuffle(a)), fence(shuffle(b)))
 *
 * AVX has registers of 256 bits, but compares only 128 at a time, and only with a sign. Where the
 * operands come from shuffles, instruction selection may never settle on how to cut them up.
 */
#include "codegen-cpu/finish/finish.h"

static bool compares_without_sign(LLVMValueRef instruction)
{
    if (LLVMIsAICmpInst(instruction))
        return LLVMGetICmpPredicate(instruction) >= LLVMIntUGT &&
               LLVMGetICmpPredicate(instruction) <= LLVMIntULE;
    return ir_calls(instruction, "llvm.umin.") || ir_calls(instruction, "llvm.umax.") ||
           ir_calls(instruction, "llvm.uadd.") || ir_calls(instruction, "llvm.usub.") ||
           ir_calls(instruction, "llvm.ucmp.");
}

static void fence_operands(const struct cpu_build *build, LLVMValueRef instruction)
{
    for (unsigned k = 0; k < 2; k++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, k);
        LLVMTypeRef type = LLVMTypeOf(operand);
        if (LLVMIsConstant(operand) || ir_scalar_type(type) != build->i64 ||
            !cpu_can_fence(build, type))
            continue;
        ir_position_before(build->builder, instruction);
        LLVMSetOperand(instruction, k, cpu_fence(build, operand));
    }
}

void cpu_fence_unsigned_comparisons(struct cpu_build *build)
{
    bool is_avx = build->target->lanes > 4 && !build->target->has_gather;
    if (!is_avx)
        return;
    IR_EACH_FUNCTION (function, build->module)
        IR_EACH_BLOCK (block, function)
            IR_EACH_INSTRUCTION (instruction, block)
                if (compares_without_sign(instruction))
                    fence_operands(build, instruction);
}

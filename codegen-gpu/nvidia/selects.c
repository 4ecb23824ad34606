/* Lanes that part at a branch run both of its sides anyway. If those are short, it is cheaper for
 * all lanes to do so and choose afterwards. LLVM does that only for the very shortest. */
#include "codegen-gpu/nvidia/passes.h"

enum {
    LONGEST_SIDE = 3
};

static bool is_arithmetic(LLVMValueRef instruction)
{
    static const LLVMOpcode opcodes[] = {LLVMAdd, LLVMSub, LLVMMul, LLVMShl,  LLVMLShr, LLVMAShr,
                                         LLVMAnd, LLVMOr,  LLVMXor, LLVMFAdd, LLVMFSub, LLVMFMul};
    bool is = false;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        is |= ir_opcode(instruction) == opcodes[i];
    return is && LLVMTypeOf(instruction) == ir_scalar_type(LLVMTypeOf(instruction));
}

/* Returns where a short side leads, or NULL for any other block. */
static LLVMBasicBlockRef end_of(LLVMBasicBlockRef side)
{
    LLVMValueRef each = LLVMGetFirstInstruction(side);
    for (unsigned count = 0; count < LONGEST_SIDE && is_arithmetic(each); count++)
        each = LLVMGetNextInstruction(each);
    bool is_short = ir_only_user(LLVMBasicBlockAsValue(side)) && LLVMIsABranchInst(each) &&
                    !LLVMIsConditional(each);
    return is_short ? LLVMGetSuccessor(each, 0) : NULL;
}

void nvidia_hoist_short_sides(struct nvidia_build *build, LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
            !end_of(LLVMGetSuccessor(branch, 0)) ||
            end_of(LLVMGetSuccessor(branch, 0)) != end_of(LLVMGetSuccessor(branch, 1)))
            continue;
        for (unsigned s = 0; s < 2; s++) {
            for (LLVMValueRef first;
                 is_arithmetic(first = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, s)));) {
                ir_position_before(build->builder, first);
                LLVMPositionBuilderBefore(build->builder, branch);
                LLVMInstructionRemoveFromParent(first);
                LLVMInsertIntoBuilder(build->builder, first);
            }
        }
    }
}

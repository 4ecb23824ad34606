#include "codegen-gpu/lanes.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 8
};

bool gpu_find_id(LLVMValueRef value, struct ir_id *id)
{
    int64_t dimension = 0;
    bool is_global = ir_calls(value, "_Z13get_global_idj");
    if (is_global || ir_calls(value, "_Z12get_local_idj")) {
        bool is_known = ir_constant_int(LLVMGetOperand(value, 0), &dimension);
        *id = (struct ir_id){is_known ? IR_COUNTS : IR_UNPREDICTABLE, is_global ? INT32_MAX : 1023,
                             (unsigned)dimension};
        return true;
    }
    *id = (struct ir_id){IR_COUNTS_THROUGH_ROWS, INT32_MAX, 0};
    if (ir_calls(value, "_Z20get_global_linear_id") || ir_calls(value, "_Z19get_local_linear_id") ||
        ir_calls(value, "_Z22get_sub_group_local_id"))
        return true;
    id->kind = IR_SAME_IN_SUB_GROUP;
    return ir_calls(value, "_Z16get_sub_group_id");
}

int64_t gpu_stride_of(const struct ir_shapes *shapes, LLVMValueRef value)
{
    struct ir_shape shape = ir_shape_of(shapes, value);
    return shape.kind == IR_STRIDED || shape.kind == IR_LIKELY ? llabs(shape.stride) : 0;
}
static LLVMValueRef find_cause(const struct ir_shapes *shapes, LLVMValueRef value, unsigned depth)
{
    if (depth == MAX_DEPTH || !LLVMIsAInstruction(value) || LLVMIsACallInst(value) ||
        ir_shape_of(shapes, value).kind != IR_VARYING)
        return NULL;
    if (LLVMIsALoadInst(value))
        return value;
    LLVMValueRef cause = NULL;
    for (int i = 0; i < LLVMGetNumOperands(value) && i < MAX_DEPTH && !cause; i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        cause = ir_opcode(value) == LLVMMul && gpu_stride_of(shapes, operand)
                    ? value
                    : find_cause(shapes, operand, depth + 1);
    }
    return cause;
}

LLVMValueRef gpu_find_cause(const struct ir_shapes *shapes, LLVMValueRef value)
{
    return find_cause(shapes, value, 0);
}

#include "codegen-cpu/analysis/forecast.h"

#include "ir/clone.h"
#include "ir/guard_division.h"

enum {
    MAX_DEPTH = 10,
    MAX_OPERANDS = 3
};

struct forecaster {
    LLVMBuilderRef builder;
    cpu_known_future *known;
    const void *data;
};

static bool is_simple(LLVMValueRef value)
{
    return (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
            LLVMIsAGetElementPtrInst(value)) &&
           !ir_is_division(value) && LLVMGetNumOperands(value) <= MAX_OPERANDS;
}

static LLVMValueRef predict(const struct forecaster *self, LLVMValueRef value, unsigned depth)
{
    LLVMValueRef known = self->known(self->data, value), operands[MAX_OPERANDS];
    if (known || depth == MAX_DEPTH || !is_simple(value))
        return known;
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = predict(self, LLVMGetOperand(value, i), depth + 1);
        if (!operands[i])
            return NULL;
    }
    LLVMValueRef copy = ir_clone_instruction(self->builder, value);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    return copy;
}

LLVMValueRef cpu_forecast(LLVMBuilderRef builder, LLVMValueRef value, cpu_known_future *known,
                          const void *data)
{
    return predict(&(struct forecaster){builder, known, data}, value, 0);
}

void cpu_prefetch_ahead(struct cpu_build *build, LLVMValueRef address, int64_t lead)
{
    if (lead)
        address = ir_byte_offset(build->builder, address, ir_int(build->i64, lead));
    /* For reading, into every cache level, as data. */
    LLVMTypeRef type = LLVMTypeOf(address);
    LLVMValueRef args[] = {address, ir_int(build->i32, 0), ir_int(build->i32, 3),
                           ir_int(build->i32, 1)};
    ir_intrinsic(build->builder, "llvm.prefetch", &type, 1, args, COUNT_OF(args));
}

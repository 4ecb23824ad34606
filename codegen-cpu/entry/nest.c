#include "codegen-cpu/entry/nest.h"

#include "codegen-cpu/debug/describe.h"

void nest_start(struct nest *self, LLVMValueRef function)
{
    self->function = function;
    LIST_PUSH(self->build->arena, self->form->functions, function);
    LLVMPositionBuilderAtEnd(self->builder, nest_new_block(self, ""));
    LLVMSetCurrentDebugLocation2(self->builder,
                                 cpu_describe_loops(self->build, self->form->kernel, function));
}

LLVMBasicBlockRef nest_new_block(const struct nest *self, const char *name)
{
    return LLVMAppendBasicBlockInContext(self->build->context, self->function, name);
}

void nest_continue_in(const struct nest *self, LLVMBasicBlockRef block)
{
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(self->builder));
    LLVMPositionBuilderAtEnd(self->builder, block);
}

LLVMValueRef nest_read(const struct nest *self, LLVMValueRef variable)
{
    return LLVMBuildLoad2(self->builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMValueRef nest_new_variable(const struct nest *self, LLVMValueRef value, const char *name)
{
    LLVMValueRef variable = ir_variable(self->builder, LLVMTypeOf(value), name);
    LLVMBuildStore(self->builder, value, variable);
    return variable;
}

LLVMValueRef nest_compute(const struct nest *self, LLVMOpcode opcode, LLVMValueRef left,
                          LLVMValueRef right)
{
    LLVMValueRef result = LLVMBuildBinOp(self->builder, opcode, left, right, "");
    if (LLVMIsAInstruction(result) && cpu_is_vector(self->form)) {
        LLVMSetNSW(result, true);
        LLVMSetNUW(result, true);
    }
    return result;
}

LLVMValueRef nest_as_id(const struct nest *self, LLVMValueRef value)
{
    return LLVMBuildTruncOrBitCast(self->builder, value, self->id, "");
}

void nest_pass_id(const struct nest *self, unsigned param, LLVMValueRef id)
{
    self->args[param] = LLVMBuildZExtOrBitCast(self->builder, id, self->build->i64, "");
    if (self->args[param] != id && LLVMIsAZExtInst(self->args[param]))
        LLVMSetNNeg(self->args[param], true);
}

LLVMValueRef nest_is_below(const struct nest *self, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildICmp(self->builder, cpu_is_vector(self->form) ? LLVMIntSLT : LLVMIntULT, left,
                         right, "");
}

struct nest_loop nest_open_loop(const struct nest *self, LLVMValueRef counter, LLVMValueRef end,
                                const char *name)
{
    struct nest_loop loop = {counter, NULL, nest_new_block(self, name), nest_new_block(self, "")};
    if (end)
        LLVMBuildCondBr(self->builder, nest_is_below(self, nest_read(self, counter), end),
                        loop.body, loop.after);
    else
        LLVMBuildBr(self->builder, loop.body);
    nest_continue_in(self, loop.body);
    loop.value = nest_read(self, counter);
    return loop;
}

void nest_close_loop(const struct nest *self, const struct nest_loop *loop, LLVMValueRef step,
                     LLVMValueRef end)
{
    LLVMValueRef next = nest_compute(self, LLVMAdd, loop->value, step);
    LLVMBuildStore(self->builder, next, loop->counter);
    LLVMBuildCondBr(self->builder, nest_is_below(self, next, end), loop->body, loop->after);
    nest_continue_in(self, loop->after);
}

void nest_enter_group(struct nest *self, unsigned dimension, LLVMValueRef in_block)
{
    LLVMValueRef id =
        nest_compute(self, LLVMAdd, nest_as_id(self, in_block), self->first_group[dimension]);
    LLVMValueRef full_size = nest_as_id(self, self->args[CPU_ENQUEUED_SIZE + dimension]);
    nest_pass_id(self, CPU_GROUP_ID + dimension, id);
    self->first_id[dimension] =
        nest_compute(self, LLVMAdd, nest_compute(self, LLVMMul, id, full_size),
                     nest_as_id(self, self->args[CPU_GLOBAL_OFFSET + dimension]));
}

void nest_call_entry(const struct nest *self, const struct cpu_form *other, LLVMValueRef first,
                     LLVMValueRef end)
{
    LLVMValueRef params[CPU_ENTRY_PARAM_COUNT];
    LLVMGetParams(self->form->entry, params);
    params[CPU_ENTRY_FIRST_GROUP] = first;
    params[CPU_ENTRY_END_GROUP] = end;
    ir_call(self->builder, other->entry, params, CPU_ENTRY_PARAM_COUNT);
}

void nest_hand_over_if(const struct nest *self, LLVMValueRef condition, const char *name,
                       const struct cpu_form *other)
{
    LLVMBasicBlockRef hand_over = nest_new_block(self, name), rest = nest_new_block(self, "");
    LLVMBuildCondBr(self->builder, condition, hand_over, rest);
    nest_continue_in(self, hand_over);
    nest_call_entry(self, other, LLVMGetParam(self->form->entry, CPU_ENTRY_FIRST_GROUP),
                    LLVMGetParam(self->form->entry, CPU_ENTRY_END_GROUP));
    LLVMBuildRetVoid(self->builder);
    nest_continue_in(self, rest);
}

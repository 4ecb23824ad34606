/* Run each work-item of a debuggable kernel on a stack of its own, in scratch memory.
 *
 * The item function stays whole, and a barrier switches back to the thread's stack. To a debugger
 * that is a call like any other: `next` steps over it, stays with the work-item, and finds its
 * variables where they were.
 *
 * The usual loops do the rest. Region 0 starts a work-item, and there is a region for each kind of
 * barrier, which resumes those that wait at one.
 */
#include "codegen-cpu/calls.h"
#include "codegen-cpu/debug/chosen.h"
#include "codegen-cpu/debug/debug.h"
#include "codegen-cpu/debug/describe.h"
#include "codegen-cpu/debug/stacks.h"
#include "codegen-cpu/regions/barriers.h"
#include "container/cpu_abi.h"
#include "ir/clone.h"

#include <llvm-c/DebugInfo.h>

/* A work-item's message on leaving its stack is the number of the region that it waits for, or
 * ENDED. */
enum region_number {
    START,
    AFTER_BARRIER /* plus its kind */
};

enum {
    ENDED = 0,
    REGION_COUNT = AFTER_BARRIER + CPU_YIELD + 1,
    /* For printf, signal handlers and the debugger's calls. Untouched pages cost nothing. */
    STACK_RESERVE = 96 * 1024,
    /* Above a stack are its saved pointer and the work-item's last message. */
    MESSAGE_OFFSET = 8,
    ABOVE_STACK = 16
};

struct fibres {
    struct cpu_build *build;
    struct cpu_form *form;
    bool has_barriers; /* otherwise one stack serves all */
    uint64_t stack_size;
    LLVMTypeRef params; /* a struct of the item function's */
};

struct frame_size {
    uint64_t variables, spills;
};

/* Unoptimised code may give each value a slot of its own, and a second for a copy. */
static void add_frame(const struct cpu_build *build, LLVMValueRef function, struct frame_size *size)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (value, block) {
            int64_t count;
            if (LLVMIsAAllocaInst(value) && ir_constant_int(LLVMGetOperand(value, 0), &count)) {
                size->variables +=
                    LLVMABISizeOfType(build->layout, LLVMGetAllocatedType(value)) * (uint64_t)count;
                size->spills += 2UL * LLVMGetAlignment(value);
            } else if (LLVMIsAAllocaInst(value)) {
                diag_error(build->diag, ir_location(build->scratch, value), CPU_VARIABLE_SIZE);
            } else if (LLVMTypeIsSized(LLVMTypeOf(value))) {
                size->spills +=
                    2 * cpu_round_up(LLVMABISizeOfType(build->layout, LLVMTypeOf(value)), 8);
            }
        }
    }
}

/* Nothing is recursive, so the stack holds at most one frame of each function. */
static void plan_stacks(struct fibres *self)
{
    struct frame_size size = {0};
    add_frame(self->build, self->form->item, &size);
    self->form->kernel->report->private_size = size.variables;
    IR_EACH_FUNCTION (function, self->build->module)
        if (cpu_stays_a_call(function))
            add_frame(self->build, function, &size);
    self->stack_size = cpu_round_up(size.variables + size.spills + STACK_RESERVE, CPU_ALIGNMENT);
    *(self->has_barriers ? &self->form->item_memory : &self->form->lane_memory) = self->stack_size;
}

static LLVMValueRef stack_top(const struct fibres *self, const LLVMValueRef *params)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMValueRef size = ir_int(self->build->i64, (int64_t)self->stack_size);
    LLVMValueRef bottom = self->has_barriers
                              ? ir_byte_offset(builder, params[CPU_ITEM_MEMORY],
                                               LLVMBuildMul(builder, params[CPU_ITEM], size, ""))
                              : params[CPU_LANE_MEMORY];
    return ir_byte_offset(builder, bottom,
                          ir_int(self->build->i64, (int64_t)self->stack_size - ABOVE_STACK));
}

static LLVMValueRef *params_of(const struct fibres *self, LLVMValueRef function)
{
    LLVMValueRef *params = ARENA_NEW(self->build->scratch, LLVMValueRef, LLVMCountParams(function));
    LLVMGetParams(function, params);
    return params;
}

static void lower_barriers(const struct fibres *self, cpu_block_list barriers)
{
    const LLVMValueRef *params = params_of(self, self->form->item);
    for (unsigned i = 0; i < barriers.count; i++) {
        LLVMValueRef barrier = LLVMGetFirstInstruction(barriers.items[i]);
        ir_position_before(self->build->builder, barrier);
        cpu_switch_stacks(self->build, stack_top(self, params),
                          AFTER_BARRIER + cpu_barrier_kind(barrier));
        LLVMInstructionEraseFromParent(barrier);
    }
}

static LLVMBasicBlockRef new_block(const struct fibres *self, LLVMValueRef function)
{
    return LLVMAppendBasicBlockInContext(self->build->context, function, "");
}

static void start_body(const struct fibres *self, LLVMValueRef function)
{
    LLVMPositionBuilderAtEnd(self->build->builder, new_block(self, function));
    LLVMSetCurrentDebugLocation2(self->build->builder, NULL);
}

/* The first function on a stack. It takes the address of the parameters. */
static LLVMValueRef write_outermost(const struct fibres *self)
{
    struct cpu_build *build = self->build;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef function = LLVMAddFunction(
        build->module, arena_format(build->scratch, "%s.work_item", self->form->name),
        LLVMFunctionType(LLVMVoidTypeInContext(build->context), &build->pointer, 1, false));
    cpu_set_function_target(function, build->target);
    start_body(self, function);
    LLVMValueRef copy = LLVMBuildAlloca(builder, self->params, "params");
    LLVMBuildMemCpy(builder, copy, 1, LLVMGetParam(function, 0), 1, LLVMSizeOf(self->params));
    LLVMSetCurrentDebugLocation2(builder,
                                 cpu_describe_work_item(build, self->form->kernel, function, copy));

    unsigned count = LLVMCountStructElementTypes(self->params);
    LLVMValueRef *args = ARENA_NEW(build->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        args[i] = LLVMBuildLoad2(builder, LLVMStructGetTypeAtIndex(self->params, i),
                                 LLVMBuildStructGEP2(builder, self->params, copy, i, ""), "");
    bool is_described = LLVMGetSubprogram(function);
    if (is_described)
        cpu_call_if_chosen(build, &args[CPU_GLOBAL_ID], CPU_CHOSEN_STARTS);
    ir_call(builder, self->form->item, args, count);
    if (is_described)
        cpu_call_if_chosen(build, &args[CPU_GLOBAL_ID], CPU_CHOSEN_ENDS);
    cpu_switch_stacks(build, stack_top(self, args), ENDED);
    LLVMBuildUnreachable(builder);
    return function;
}

static LLVMValueRef start_item(const struct fibres *self, const LLVMValueRef *params,
                               LLVMValueRef top, LLVMValueRef outermost)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMValueRef block = ir_variable(builder, self->params, "params");
    for (unsigned i = 0; i < LLVMCountStructElementTypes(self->params); i++)
        LLVMBuildStore(builder, params[i],
                       LLVMBuildStructGEP2(builder, self->params, block, i, ""));
    return cpu_enter_stack(self->build, top, outermost, block);
}

static void return_unless(const struct fibres *self, LLVMValueRef function, LLVMValueRef condition)
{
    LLVMBuilderRef builder = self->build->builder;
    LLVMBasicBlockRef leave = new_block(self, function), rest = new_block(self, function);
    LLVMBuildCondBr(builder, condition, rest, leave);
    LLVMPositionBuilderAtEnd(builder, leave);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, rest);
}

static LLVMValueRef write_region(const struct fibres *self, unsigned number, LLVMValueRef outermost)
{
    struct cpu_build *build = self->build;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef function = ir_add_function_like(
        self->form->item, arena_format(build->scratch, "%s.region%u", self->form->name, number),
        LLVMVoidTypeInContext(build->context));
    start_body(self, function);
    const LLVMValueRef *params = params_of(self, function);
    LLVMValueRef top = stack_top(self, params);
    LLVMValueRef last = ir_byte_offset(builder, top, ir_int(build->i64, MESSAGE_OFFSET));
    if (number != START) {
        LLVMValueRef wanted = LLVMBuildLoad2(builder, build->i32, last, "");
        LLVMValueRef own = ir_int(build->i32, number);
        LLVMValueRef is_here = LLVMBuildICmp(builder, LLVMIntEQ, wanted, own, "");
        if (self->form->kernel->may_part)
            cpu_announce(build, self->form, function,
                         LLVMBuildSelect(builder, is_here, ir_int(build->i32, ENDED), wanted, ""));
        return_unless(self, function, is_here);
    }
    LLVMValueRef message = number == START ? start_item(self, params, top, outermost)
                                           : cpu_switch_stacks(build, top, 0);
    LLVMBuildStore(builder, message, last);
    return_unless(self, function, LLVMBuildIsNotNull(builder, message, ""));
    cpu_announce(build, self->form, function, message);
    LLVMBuildRetVoid(builder);
    return function;
}

static LLVMTypeRef struct_of_params(struct cpu_build *build, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef *types = ARENA_NEW(build->scratch, LLVMTypeRef, count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(function), types);
    return LLVMStructTypeInContext(build->context, types, count, false);
}

void cpu_make_fibres(struct cpu_build *build, struct cpu_form *form)
{
    cpu_block_list barriers = cpu_isolate_barriers(build, form->item);
    struct fibres self = {.build = build,
                          .form = form,
                          .has_barriers = barriers.count > 0,
                          .params = struct_of_params(build, form->item)};
    plan_stacks(&self);
    lower_barriers(&self, barriers);

    LLVMValueRef outermost = write_outermost(&self);
    unsigned count = self.has_barriers ? REGION_COUNT : 1;
    for (unsigned number = 0; number < count; number++) {
        struct cpu_region region = {.scalar = write_region(&self, number, outermost),
                                    .follows = number ? number - AFTER_BARRIER : CPU_GROUP_BARRIER};
        for (unsigned next = 0; next < count; next++)
            LIST_PUSH(build->arena, region.successors, next);
        LIST_PUSH(build->arena, form->regions, region);
    }
    LLVMSetSubprogram(form->item, form->kernel->subprogram);
    form->item = NULL;
    form->shared_size = sizeof(int32_t);
}

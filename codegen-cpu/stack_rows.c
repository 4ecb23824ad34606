/* Run several rows of a tile together (unroll-and-jam along y).
 *
 * A tile's rows are a vector or two long, which is too few to hide the latency of a work-item's
 * chain of operations. This writes a widened region again with each instruction that depends on y
 * repeated for every row, in lockstep. The others, such as the loads of a matrix's column, serve
 * all the rows. It needs every branch to be the same for all of them.
 */
#include "codegen-cpu/stack_rows.h"

#include "ir/clone.h"

struct stacker {
    struct cpu_build *build;
    unsigned rows;
    struct map copies; /* a value that depends on y, to an array with its form in each row */
    ir_values dependent;
};

static void add_dependent(struct stacker *self, LLVMValueRef value)
{
    if (map_get(&self->copies, value))
        return;
    LLVMValueRef *copies = ARENA_NEW(self->build->scratch, LLVMValueRef, self->rows);
    copies[0] = value;
    map_put(&self->copies, value, (void *)copies);
    LIST_PUSH(self->build->scratch, self->dependent, value);
}

static bool find_dependent(struct stacker *self, LLVMValueRef function)
{
    add_dependent(self, LLVMGetParam(function, CPU_LOCAL_ID + 1));
    add_dependent(self, LLVMGetParam(function, CPU_GLOBAL_ID + 1));
    add_dependent(self, LLVMGetParam(function, CPU_ITEM));
    for (unsigned i = 0; i < self->dependent.count; i++) {
        if (LLVMIsATerminatorInst(self->dependent.items[i]))
            return false;
        IR_EACH_USE (use, self->dependent.items[i])
            add_dependent(self, LLVMGetUser(use));
    }
    return true;
}

static bool is_plain_operation(LLVMValueRef call)
{
    return ir_calls(call, "llvm.") ||
           (ir_calls(call, "__ioc_") && LLVMIsDeclaration(LLVMGetCalledValue(call)));
}

/* The rows would share lane memory, and an effect that does not depend on y would happen once. */
static bool has_only_plain_effects(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            bool is_call = LLVMIsACallInst(instruction) && !is_plain_operation(instruction);
            if (is_call || LLVMIsAAllocaInst(instruction) ||
                (ir_address_of(instruction) && !ir_is_plain_access(instruction)))
                return false;
        }
    }
    return !LLVMGetFirstUse(LLVMGetParam(function, CPU_LANE));
}

static LLVMValueRef in_row(const struct stacker *self, LLVMValueRef value, unsigned row)
{
    const LLVMValueRef *copies = (const LLVMValueRef *)map_get(&self->copies, value);
    return copies ? copies[row] : value;
}

static LLVMValueRef copy_for_row(const struct stacker *self, LLVMValueRef function,
                                 LLVMValueRef value, unsigned row)
{
    LLVMBuilderRef builder = self->build->builder;
    if (LLVMIsAInstruction(value)) {
        ir_position_before(builder, LLVMGetNextInstruction(in_row(self, value, row - 1)));
        return ir_clone_instruction(builder, value);
    }
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef distance = ir_int(self->build->i64, row);
    if (value == LLVMGetParam(function, CPU_ITEM))
        distance = LLVMBuildNUWMul(builder, LLVMGetParam(function, CPU_LOCAL_SIZE), distance, "");
    return LLVMBuildNUWAdd(builder, value, distance, "");
}

bool cpu_stack_rows(struct cpu_build *build, LLVMValueRef function, unsigned rows)
{
    struct stacker self = {.build = build, .rows = rows, .copies.arena = build->scratch};
    if (!has_only_plain_effects(function) || !find_dependent(&self, function))
        return false;
    for (unsigned i = 0; i < self.dependent.count; i++) {
        LLVMValueRef *copies = (LLVMValueRef *)map_get(&self.copies, self.dependent.items[i]);
        for (unsigned row = 1; row < rows; row++)
            copies[row] = copy_for_row(&self, function, copies[0], row);
    }
    for (unsigned i = 0; i < self.dependent.count; i++) {
        LLVMValueRef original = self.dependent.items[i];
        for (unsigned row = 1; row < rows && LLVMIsAInstruction(original); row++)
            for (int k = 0; k < LLVMGetNumOperands(original); k++)
                LLVMSetOperand(in_row(&self, original, row), k,
                               in_row(&self, LLVMGetOperand(original, k), row));
    }
    return true;
}

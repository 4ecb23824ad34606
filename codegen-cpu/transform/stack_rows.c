/* Run several rows of a group together: see jam.h.
 *
 * A tile's rows are a vector or two long, which is too few to hide the latency of a work-item's
 * chain of operations. Stacked rows also share what does not depend on y, such as the loads of a
 * matrix's column.
 */
#include "codegen-cpu/transform/stack_rows.h"

#include "codegen-cpu/transform/jam.h"

static const enum cpu_param along_y[] = {CPU_LOCAL_ID + 1, CPU_GLOBAL_ID + 1, CPU_ITEM};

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
    return !cpu_reads(function, CPU_LANE);
}

/* Rows that would take a loop, or much of their work, one after another gain nothing. */
static bool stays_in_lockstep(const struct cpu_jam *jam)
{
    unsigned serial = 0;
    for (unsigned i = 0; i < jam->differs.cfg->blocks.count; i++) {
        if (!jam->differs.guarded[i])
            continue;
        if (ir_is_loop_header(jam->differs.cfg->blocks.items[i]))
            return false;
        IR_EACH_INSTRUCTION (instruction, jam->differs.cfg->blocks.items[i]->ref)
            serial++;
    }
    return !jam->differs.may_not_join && 2 * serial < jam->differs.dependent.count;
}

static void add_row(struct cpu_build *build, struct cpu_jam *jam, unsigned row)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef function = jam->differs.cfg->function;
    struct ir_cloner cloner = ir_cloner_start(build->scratch, builder, function, function);
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    for (unsigned i = 0; i < COUNT_OF(along_y); i++) {
        LLVMValueRef param = LLVMGetParam(function, along_y[i]), distance = ir_int(build->i64, row);
        if (along_y[i] == CPU_ITEM)
            distance =
                LLVMBuildNUWMul(builder, LLVMGetParam(function, CPU_LOCAL_SIZE), distance, "");
        map_put(&cloner.values, param, LLVMBuildNUWAdd(builder, param, distance, ""));
    }
    cpu_jam_add_copy(jam, &cloner);
}

bool cpu_stack_rows(struct cpu_build *build, LLVMValueRef function, unsigned rows)
{
    if (!has_only_plain_effects(function))
        return false;
    ir_canonicalise(function, build->machine);
    struct cpu_jam jam = cpu_jam_start(build->scratch, function);
    for (unsigned i = 0; i < COUNT_OF(along_y); i++)
        ir_depend(&jam.differs, LLVMGetParam(function, along_y[i]));
    if (!stays_in_lockstep(&jam))
        return false;
    for (unsigned row = rows - 1; row > 0; row--)
        add_row(build, &jam, row);
    return true;
}

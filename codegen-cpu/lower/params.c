#include "codegen-cpu/lower/params.h"

#include "container/cpu_abi.h"

#include <assert.h>

#define IN_GROUP CPU_MAX_GROUP_SIZE
#define IN_LAUNCH CPU_VECTOR_ID_LIMIT

/* A parameter with dimensions has one row for all three. */
static const struct cpu_param_facts table[CPU_FIRST_ARGUMENT] = {
    [CPU_LOCAL_ID] = {"local_id", {IR_COUNTS, .most = IN_GROUP - 1}, .has_dimensions = true},
    [CPU_GLOBAL_ID] = {"global_id", {IR_COUNTS, .most = IN_LAUNCH}, .has_dimensions = true},
    [CPU_GROUP_ID] = {"group_id", {IR_SAME_IN_GROUP, .most = IN_LAUNCH}, .has_dimensions = true},
    [CPU_LOCAL_SIZE] = {"local_size", {IR_SAME_IN_GROUP, .most = IN_GROUP}, .has_dimensions = true},
    [CPU_GLOBAL_SIZE] = {"global_size",
                         {IR_SAME_IN_GROUP, .most = IN_LAUNCH},
                         .has_dimensions = true},
    [CPU_GROUP_COUNT] = {"group_count",
                         {IR_SAME_IN_GROUP, .most = IN_LAUNCH},
                         .has_dimensions = true},
    [CPU_GLOBAL_OFFSET] = {"global_offset",
                           {IR_SAME_IN_GROUP, .most = IN_LAUNCH},
                           .has_dimensions = true},
    [CPU_ENQUEUED_SIZE] = {"enqueued_size",
                           {IR_SAME_IN_GROUP, .most = IN_GROUP},
                           .has_dimensions = true},
    [CPU_WORK_DIM] = {"work_dim", {IR_SAME_IN_GROUP, .most = 3}},
    [CPU_ITEM] = {"item", {IR_COUNTS_THROUGH_ROWS, .most = IN_GROUP - 1}},
    [CPU_ITEM_COUNT] = {"item_count", {IR_SAME_IN_GROUP, .most = IN_GROUP}},
    [CPU_LANE] = {"lane", {IR_COUNTS, .most = CPU_MAX_STEP - 1}},
    [CPU_LANE_COUNT] = {"lane_count", {IR_SAME_IN_GROUP, .most = CPU_MAX_STEP}},
    [CPU_REMAINING] = {"remaining", {IR_UNPREDICTABLE, .most = IN_LAUNCH}},
    [CPU_RUN_START] = {"run_start", {IR_SAME_IN_GROUP, .most = IN_LAUNCH}},
    [CPU_SUB_GROUP_ID] = {"sub_group_id", {IR_SAME_IN_SUB_GROUP, .most = IN_GROUP - 1}},
    [CPU_SUB_GROUP_START] = {"sub_group_start", {IR_SAME_IN_SUB_GROUP, .most = IN_GROUP - 1}},
    [CPU_WORKSPACE_SIZE] = {"workspace_size", {IR_SAME_IN_GROUP, .most = INT64_MAX}},
    [CPU_OWNS_TALLIES] = {"owns_tallies", {IR_SAME_IN_GROUP, .most = CPU_LAUNCH_OWNS_TALLIES}},
    [CPU_LOCAL_MEMORY] = {"local_memory", .type = CPU_LOCAL_POINTER},
    [CPU_CONTEXT] = {"context", .type = CPU_POINTER},
    [CPU_ITEM_MEMORY] = {"item_memory", .type = CPU_POINTER},
    [CPU_LANE_MEMORY] = {"lane_memory", .type = CPU_POINTER},
    [CPU_SHARED_IN] = {"shared_in", .type = CPU_POINTER},
    [CPU_SHARED_OUT] = {"shared_out", .type = CPU_POINTER},
};

struct cpu_param_facts cpu_param_facts(unsigned param)
{
    assert(param < CPU_FIRST_ARGUMENT);
    unsigned row = param;
    while (row > 0 && !table[row].name)
        row--;
    struct cpu_param_facts facts = table[row];
    facts.id.dimension = param - row;
    assert(facts.id.dimension < (facts.has_dimensions ? 3 : 1));
    return facts;
}

bool cpu_find_id(LLVMValueRef value, struct ir_id *id)
{
    if (!LLVMIsAArgument(value))
        return false;
    unsigned param = 0;
    while (param < CPU_FIRST_ARGUMENT && (value = LLVMGetPreviousParam(value)))
        param++;
    if (param < CPU_FIRST_ARGUMENT)
        *id = cpu_param_facts(param).id;
    return param < CPU_FIRST_ARGUMENT;
}

bool cpu_reads_row(LLVMValueRef function)
{
    for (unsigned d = 1; function && d < 3; d++)
        if (cpu_reads(function, CPU_LOCAL_ID + d) || cpu_reads(function, CPU_GLOBAL_ID + d))
            return true;
    return false;
}

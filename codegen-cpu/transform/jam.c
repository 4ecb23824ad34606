/* Make a function do the work of neighbouring rows or groups, as well as its own. */
#include "ir/jam.h"
#include "codegen-cpu/analysis/neighbours.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/transform/transform.h"
#include "container/cpu_abi.h"

/* An axis: the ids that a step along it adds one to, and the one that it adds a row's length to. */
struct axis {
    unsigned by_one[2], by_row;
    unsigned count;
    uint64_t local_size; /* if not 0, each neighbour has so many bytes of local memory of its own */
    bool stops_at_last_group;
};

static void move_ids(struct cpu_build *build, struct ir_cloner *cloner, const struct axis *axis,
                     unsigned steps)
{
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef function = cloner->target, distance = ir_int(build->i64, steps);
    ir_position_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    if (axis->stops_at_last_group && steps + 1 == axis->count) {
        LLVMValueRef left = LLVMBuildSub(builder, LLVMGetParam(function, CPU_GROUP_COUNT),
                                         LLVMGetParam(function, CPU_GROUP_ID), "");
        distance = ir_binary_intrinsic(builder, "llvm.umin", distance,
                                       LLVMBuildSub(builder, left, ir_int(build->i64, 1), ""));
    }
    for (unsigned i = 0; i < COUNT_OF(axis->by_one); i++) {
        LLVMValueRef id = LLVMGetParam(function, axis->by_one[i]);
        map_put(&cloner->values, id, LLVMBuildNUWAdd(builder, id, distance, ""));
    }
    LLVMValueRef id = LLVMGetParam(function, axis->by_row),
                 memory = LLVMGetParam(function, CPU_LOCAL_MEMORY);
    distance = LLVMBuildNUWMul(builder, LLVMGetParam(function, CPU_LOCAL_SIZE), distance, "");
    map_put(&cloner->values, id, LLVMBuildNUWAdd(builder, id, distance, ""));
    LLVMValueRef bytes = ir_int(build->i64, (int64_t)(steps * axis->local_size));
    if (axis->local_size)
        map_put(&cloner->values, memory,
                LLVMBuildInBoundsGEP2(builder, build->i8, memory, &bytes, 1, ""));
}

static void jam_along(struct cpu_build *build, struct ir_jam *jam, struct axis axis)
{
    LLVMValueRef function = jam->differs.cfg->function;
    ir_jam_start(jam, build->builder);
    for (unsigned steps = axis.count - 1; steps > 0; steps--) {
        struct ir_cloner cloner =
            ir_cloner_start(build->scratch, build->builder, function, function);
        move_ids(build, &cloner, &axis, steps);
        ir_jam_add_copy(jam, &cloner);
    }
}

bool cpu_jam_rows(struct cpu_build *build, LLVMValueRef function, unsigned rows)
{
    struct ir_jam jam = {0};
    ir_canonicalise(function, build->machine);
    bool jams =
        cpu_compare_rows(&build->facts, function, &jam.differs) && cpu_rows_gain(&jam.differs);
    if (jams)
        jam_along(build, &jam,
                  (struct axis){{CPU_LOCAL_ID + 1, CPU_GLOBAL_ID + 1}, CPU_ITEM, .count = rows});
    ir_forget(&build->facts, function);
    return jams;
}

void cpu_jam_groups(struct cpu_build *build, struct cpu_form *bundle)
{
    const struct cpu_schedule *schedule = &bundle->kernel->schedule;
    struct ir_jam jam = {0};
    cpu_compare_groups(&build->facts, bundle->item, &jam.differs);
    uint64_t local_size = cpu_round_up(bundle->local_size, CPU_ALIGNMENT);
    jam_along(build, &jam,
              (struct axis){{CPU_GROUP_ID, CPU_GROUP_ID},
                            CPU_GLOBAL_ID,
                            schedule->groups,
                            local_size,
                            schedule->repeats_group});
    bundle->local_size = local_size * schedule->groups;
}

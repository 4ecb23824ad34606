/* Unroll-and-jam: make a function do the work of its neighbours along an axis, as well as its own.
 *
 * Each instruction that differs between them is repeated beside the original, and the rest serve
 * them all. Where a branch differs, each gets a copy of its whole span, and the copies run in turn.
 */
#include "codegen-cpu/analysis/neighbours.h"
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/transform/transform.h"
#include "container/cpu_abi.h"
#include "ir/clone.h"

struct guarded_span {
    ir_blocks blocks;        /* the first holds only its branch */
    LLVMValueRef gate;       /* the branch that leads in */
    LLVMBasicBlockRef after; /* where it leads out */
};

struct jam {
    struct ir_dependence differs;
    LIST(struct guarded_span) spans;
};

/* An axis: the ids that a step along it adds one to, and the one that it adds a row's length to. */
struct axis {
    unsigned by_one[2], by_row;
    unsigned count;
    uint64_t local_size; /* if not 0, each neighbour has so many bytes of local memory of its own */
    bool stops_at_last_group;
};

/* Works from the end, since splitting a span's first block renames the exit of the one before.
 */
static void find_spans(struct jam *jam, LLVMBuilderRef builder)
{
    const ir_blocks *blocks = &jam->differs.cfg->blocks;
    LLVMBasicBlockRef after = NULL;
    for (unsigned i = blocks->count, end = i; i-- > 0;) {
        const struct ir_block *first = blocks->items[i];
        if (jam->differs.guarded[i])
            continue;
        struct guarded_span span = {.after = after};
        after = first->ref;
        if (ir_depends(&jam->differs, first->terminator)) {
            ir_split_before(jam->differs.arena, builder, first->terminator);
            span.gate = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(first->ref)));
            after = LLVMGetInstructionParent(span.gate);
            for (unsigned k = i; k < end; k++)
                LIST_PUSH(jam->differs.arena, span.blocks, blocks->items[k]);
            LIST_PUSH(jam->differs.arena, jam->spans, span);
        }
        end = i;
    }
}

/* Puts a copy of the span in front of the others. Its exit block gathers the copy's values. */
static void chain_span(struct ir_cloner *cloner, const struct guarded_span *span)
{
    LLVMBuilderRef builder = cloner->builder;
    LLVMBasicBlockRef exit =
        LLVMAppendBasicBlockInContext(ir_context(cloner->target), cloner->target, "");
    struct map inside = {.arena = cloner->arena};
    for (unsigned i = 0; i < span->blocks.count; i++) {
        const struct ir_block *block = span->blocks.items[i];
        map_put(&inside, block->ref, map_get(&cloner->blocks, block->ref));
        LLVMValueRef branch = ir_cloned(cloner, block->terminator);
        for (unsigned s = 0; s < block->successors.count; s++)
            if (LLVMGetSuccessor(branch, s) == span->after)
                LLVMSetSuccessor(branch, s, exit);
    }
    LLVMPositionBuilderAtEnd(builder, exit);
    IR_EACH_PHI (phi, span->after) {
        LLVMValueRef copy = map_get(&cloner->values, phi);
        LLVMValueRef gathered = copy ? LLVMBuildPhi(builder, LLVMTypeOf(phi), "") : NULL;
        for (unsigned k = 0; copy && k < LLVMCountIncoming(copy); k++) {
            LLVMValueRef value = LLVMGetIncomingValue(copy, k);
            LLVMBasicBlockRef from = map_get(&inside, LLVMGetIncomingBlock(copy, k));
            if (from) {
                LLVMAddIncoming(gathered, &value, &from, 1);
                LLVMSetOperand(copy, k, gathered);
            }
        }
    }
    LLVMBuildBr(builder, LLVMGetSuccessor(span->gate, 0));
    LLVMSetSuccessor(span->gate, 0, map_get(&inside, span->blocks.items[0]->ref));
}

/* Adds one copy's work, right after the original's. `cloner` maps the parameters that differ. */
static void add_copy(struct jam *jam, struct ir_cloner *cloner)
{
    for (unsigned i = 0; i < jam->spans.count; i++)
        for (unsigned k = 0; k < jam->spans.items[i].blocks.count; k++)
            ir_clone_block(cloner, jam->spans.items[i].blocks.items[k]->ref);

    ir_values beside = {0};
    for (unsigned i = 0; i < jam->differs.dependent.count; i++) {
        LLVMValueRef original = jam->differs.dependent.items[i];
        if (map_get(&cloner->values, original))
            continue;
        ir_position_before(cloner->builder, LLVMGetNextInstruction(original));
        LLVMValueRef copy = ir_clone_instruction(cloner->builder, original);
        map_put(&cloner->values, original, copy);
        LIST_PUSH(jam->differs.arena, beside, copy);
    }
    ir_cloner_finish(cloner);
    for (unsigned i = 0; i < beside.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(beside.items[i]); k++)
            LLVMSetOperand(beside.items[i], k,
                           ir_cloned(cloner, LLVMGetOperand(beside.items[i], k)));
    for (unsigned i = 0; i < jam->spans.count; i++)
        chain_span(cloner, &jam->spans.items[i]);
}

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

static void jam_along(struct cpu_build *build, struct jam *jam, struct axis axis)
{
    LLVMValueRef function = jam->differs.cfg->function;
    find_spans(jam, build->builder);
    for (unsigned steps = axis.count - 1; steps > 0; steps--) {
        struct ir_cloner cloner =
            ir_cloner_start(build->scratch, build->builder, function, function);
        move_ids(build, &cloner, &axis, steps);
        add_copy(jam, &cloner);
    }
}

bool cpu_jam_rows(struct cpu_build *build, LLVMValueRef function, unsigned rows)
{
    struct jam jam = {0};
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
    struct jam jam = {0};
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

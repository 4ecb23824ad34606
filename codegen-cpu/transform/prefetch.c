/* Add the prefetches that the schedule lists.
 *
 *   before:  tile[y][x] = b[(t + y) * n + x];
 *   after:   prefetch(&b[(t + 16 + y) * n + x]);
 *            tile[y][x] = b[(t + y) * n + x];
 *
 * One whose address cannot be worked out, as when it would take a load, is left out.
 */
#include "codegen-cpu/transform/transform.h"
#include "ir/analysis/evaluate.h"
#include "ir/analysis/shape.h"
#include "ir/clone.h"
#include "ir/passes.h"

struct lookahead {
    const struct ir_shapes *shapes;
    const struct ir_loop *loop; /* NULL to look along x */
};

static LLVMValueRef if_unchanged(struct ir_evaluator *evaluator, LLVMValueRef value)
{
    const struct lookahead *self = evaluator->data;
    bool changes = self->loop ? ir_loop_defines(self->shapes->cfg, self->loop, value)
                              : !ir_is_uniform(self->shapes, value);
    return changes ? NULL : value;
}

/* Given the loop's counters on one trip, gives those on the next. */
static struct map next_trip(struct ir_evaluator *evaluator, const struct ir_loop *loop)
{
    struct map next = {.arena = evaluator->values.arena};
    IR_EACH_PHI (phi, loop->header->ref)
        map_put(&next, phi, ir_evaluate(evaluator, ir_incoming_value(phi, loop->latch->ref)));
    return next;
}

static LLVMValueRef future_address(struct cpu_build *build, LLVMValueRef function,
                                   const struct cpu_prefetch *prefetch)
{
    LLVMValueRef address = ir_address_of(prefetch->access);
    if (!prefetch->trips && !prefetch->items)
        return address;
    struct lookahead self = {ir_shapes_of(&build->facts, function, IR_ALONG_X), NULL};
    struct ir_evaluator evaluator = {
        build->builder, {.arena = build->scratch}, if_unchanged, &self};
    ir_position_before(build->builder, prefetch->access);
    if (prefetch->items) {
        LLVMValueRef id = LLVMGetParam(function, CPU_GLOBAL_ID);
        map_put(&evaluator.values, id,
                LLVMBuildAdd(build->builder, id, ir_int(build->i64, prefetch->items), ""));
        return ir_evaluate(&evaluator, address);
    }
    self.loop = ir_cfg_block_of(self.shapes->cfg, prefetch->access)->loop;
    IR_EACH_PHI (phi, self.loop->header->ref)
        map_put(&evaluator.values, phi, phi);
    evaluator.values = next_trip(&evaluator, self.loop);
    LLVMValueRef next = ir_evaluate(&evaluator, address);
    if (!next || prefetch->trips == 1)
        return next;
    LLVMBuilderRef builder = build->builder;
    LLVMValueRef step = LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, next, build->i64, ""),
                                     LLVMBuildPtrToInt(builder, address, build->i64, ""), "");
    return ir_byte_offset(builder, address,
                          LLVMBuildMul(builder, step, ir_int(build->i64, prefetch->trips), ""));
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

static LLVMValueRef function_of(const struct cpu_prefetch *prefetch)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(prefetch->access));
}

static void add_prefetch(struct cpu_build *build, const struct cpu_prefetch *prefetch,
                         LLVMValueRef address)
{
    LLVMBuilderRef builder = build->builder;
    ir_position_before(builder, prefetch->access);
    if (prefetch->period) {
        LLVMValueRef row =
            LLVMBuildAnd(builder, LLVMGetParam(function_of(prefetch), CPU_GLOBAL_ID + 1),
                         ir_int(build->i64, prefetch->period - 1), "");
        LLVMPositionBuilderBefore(builder, ir_fork_before(build->scratch, builder, prefetch->access,
                                                          LLVMBuildIsNull(builder, row, ""))
                                               .if_true);
    }
    cpu_prefetch_ahead(build, address, prefetch->bytes);
}

void cpu_prefetch(struct cpu_build *build, struct cpu_form *form)
{
    const struct cpu_prefetch *all = form->schedule->prefetches.items;
    unsigned count = form->schedule->prefetches.count;
    /* These come first, while the blocks are still those that were analysed. */
    LLVMValueRef *addresses = ARENA_NEW(build->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        addresses[i] = future_address(build, function_of(&all[i]), &all[i]);
    ir_values functions = {0};
    for (unsigned i = 0; i < count; i++) {
        if (addresses[i])
            add_prefetch(build, &all[i], addresses[i]);
        if (!i || function_of(&all[i]) != function_of(&all[i - 1]))
            LIST_PUSH(build->scratch, functions, function_of(&all[i]));
    }
    for (unsigned i = 0; i < functions.count; i++)
        ir_run_on_function(functions.items[i], "dce", build->machine);
}

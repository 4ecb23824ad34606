/* Give each work-item its own copy of every private array, in the thread's scratch memory.
 *
 * An array that is live across a barrier needs a copy for each item in the group; any other, one
 * for each lane. Where it can, the vector form interleaves the copies: see interleave.c.
 * Otherwise they lie one after another.
 *
 * The one-lane form of a kernel with no barrier leaves small arrays on the stack.
 *
 * Expects the barriers to be final.
 */
#include "codegen-cpu/regions/barriers.h"
#include "codegen-cpu/regions/regions.h"
#include "container/cpu_abi.h"
#include "ir/address.h"

enum {
    STACK_BUDGET = 16 * 1024
};

/* Such a pointer is computed again after a barrier, where any other may be saved: see context.c. */
static bool is_at_fixed_offset(LLVMValueRef pointer)
{
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            if (!LLVMIsAConstant(LLVMGetOperand(pointer, i)))
                return false;
    return LLVMIsAAllocaInst(pointer);
}

/* Lists the blocks that must agree on where the array is. Returns false if its address goes
 * somewhere that cannot be followed. */
static bool find_accesses(struct arena *arena, LLVMValueRef array, cpu_block_list *blocks)
{
    ir_values pointers = ir_derived_pointers(arena, array);
    for (unsigned i = 0; i < pointers.count; i++) {
        if (ir_escapes(pointers.items[i]))
            return false;
        IR_EACH_USE (use, pointers.items[i])
            if (!is_at_fixed_offset(LLVMGetUser(use)))
                LIST_PUSH(arena, *blocks, LLVMGetInstructionParent(LLVMGetUser(use)));
    }
    return true;
}

static bool crosses_barrier(struct arena *arena, LLVMValueRef array, cpu_block_list barriers)
{
    cpu_block_list accesses = {0}, later = {0};
    if (!barriers.count || !find_accesses(arena, array, &accesses))
        return barriers.count;

    unsigned access_count = accesses.count;
    struct map after_access = {.arena = arena}, after_barrier = {.arena = arena};
    cpu_add_reachable(&after_access, &accesses, true);
    for (unsigned i = 0; i < barriers.count; i++) {
        if (map_get(&after_access, barriers.items[i])) {
            map_put(&after_barrier, barriers.items[i], barriers.items[i]);
            LIST_PUSH(arena, later, barriers.items[i]);
        }
    }
    cpu_add_reachable(&after_barrier, &later, true);
    for (unsigned i = 0; i < access_count; i++)
        if (map_get(&after_barrier, accesses.items[i]))
            return true;
    return false;
}

unsigned cpu_slack_for(unsigned alignment)
{
    return alignment > CPU_ALIGNMENT ? alignment : 0;
}

LLVMValueRef cpu_align_in_slack(struct cpu_build *build, LLVMValueRef start, unsigned alignment)
{
    LLVMBuilderRef builder = build->builder;
    if (!cpu_slack_for(alignment))
        return start;
    LLVMValueRef gap = LLVMBuildNeg(builder, LLVMBuildPtrToInt(builder, start, build->i64, ""), "");
    gap = LLVMBuildAnd(builder, gap, ir_int(build->i64, alignment - 1), "");
    return LLVMBuildInBoundsGEP2(builder, build->i8, start, &gap, 1, "");
}

static void place(struct cpu_build *build, struct cpu_form *form, LLVMValueRef array, uint64_t size,
                  bool per_item)
{
    LLVMBuilderRef builder = build->builder;
    uint64_t *used = per_item ? &form->item_memory : &form->lane_memory;
    unsigned alignment = LLVMGetAlignment(array) < 8 ? 8 : LLVMGetAlignment(array);
    uint64_t start = cpu_round_up(*used, alignment),
             padded = cpu_round_up(size + cpu_slack_for(alignment), alignment);
    *used = start + padded;

    ir_position_before(builder, array);
    LLVMValueRef index = LLVMGetParam(form->item, per_item ? CPU_ITEM : CPU_LANE);
    LLVMValueRef copies = LLVMGetParam(form->item, per_item ? CPU_ITEM_COUNT : CPU_LANE_COUNT);
    LLVMValueRef offset = LLVMBuildNSWMul(builder, copies, ir_int(build->i64, (int64_t)start), "");
    LLVMValueRef memory = LLVMGetParam(form->item, per_item ? CPU_ITEM_MEMORY : CPU_LANE_MEMORY);
    LLVMValueRef first = LLVMBuildInBoundsGEP2(builder, build->i8, memory, &offset, 1, "");
    if (cpu_is_vector(form) && !cpu_slack_for(alignment) &&
        cpu_interleave(build, array, first, index, copies))
        return;
    LLVMTypeRef copy = LLVMArrayType2(build->i8, padded);
    LLVMValueRef own = LLVMBuildInBoundsGEP2(builder, copy, first, &index, 1, "");
    ir_replace(array, cpu_align_in_slack(build, own, alignment));
}

void cpu_place_private_arrays(struct cpu_build *build, struct cpu_form *form)
{
    ir_values all = ir_instructions(build->scratch, form->item), arrays = {0};
    for (unsigned i = 0; i < all.count; i++) {
        if (ir_is_hint(all.items[i]))
            LLVMInstructionEraseFromParent(all.items[i]);
        else if (LLVMIsAAllocaInst(all.items[i]))
            LIST_PUSH(build->scratch, arrays, all.items[i]);
    }

    cpu_block_list barriers = cpu_isolate_barriers(build, form->item);
    /* generic.c and the runtime's checks of bounds know private memory by its address. */
    bool tests_addresses =
        build->options->check_bounds || cpu_reads(form->item, CPU_WORKSPACE_SIZE);
    uint64_t total = 0;
    for (unsigned i = 0; i < arrays.count; i++) {
        LLVMValueRef array = arrays.items[i];
        int64_t count;
        if (!ir_constant_int(LLVMGetOperand(array, 0), &count)) {
            diag_error(build->diag, ir_location(build->scratch, array), CPU_VARIABLE_SIZE);
            return;
        }
        uint64_t size =
            LLVMABISizeOfType(build->layout, LLVMGetAllocatedType(array)) * (uint64_t)count;
        total += size;
        if (cpu_is_vector(form) || barriers.count || tests_addresses || total > STACK_BUDGET)
            place(build, form, array, size, crosses_barrier(build->scratch, array, barriers));
    }
    if (!cpu_is_vector(form))
        form->kernel->report->private_size = total;
}

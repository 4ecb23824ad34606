/* Find what would make a kernel go wrong in lockstep, and leave such a kernel at one lane. */
#include "codegen-cpu/build.h"
#include "codegen-cpu/shape.h"
#include "container/cpu_abi.h"

/* Offsets into scratch memory are computed in 32 bits. */
#define MAX_SCRATCH (UINT64_C(1) << 30)

static bool is_scalar(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind &&
           kind != LLVMTargetExtTypeKind;
}

static bool can_widen_type(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return is_scalar(ir_scalar_type(type));
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (!is_scalar(LLVMStructGetTypeAtIndex(type, i)))
            return false;
    return true;
}

static bool is_in_loop(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                       LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && ir_loop_contains(loop, ir_cfg_block_of(shapes->cfg, value));
}

static bool runs_every_iteration(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                                 LLVMValueRef instruction)
{
    const struct ir_block *block = loop->latch;
    while (block != loop->header && block != ir_cfg_block_of(shapes->cfg, instruction))
        block = block->anchor;
    return block == ir_cfg_block_of(shapes->cfg, instruction);
}

/* Whether a compare-and-swap is tried each time round, with just the value that was last seen. */
static bool retries_swap(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                         LLVMValueRef swap)
{
    LLVMValueRef expected = LLVMGetOperand(swap, 1);
    while (LLVMIsABitCastInst(expected))
        expected = LLVMGetOperand(expected, 0);
    return is_in_loop(shapes, loop, expected) &&
           (LLVMIsAPHINode(expected) || ir_address_of(expected)) &&
           runs_every_iteration(shapes, loop, swap);
}

static bool feeds_retried_swap(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                               LLVMValueRef value)
{
    IR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if ((LLVMIsAAtomicCmpXchgInst(user) && LLVMGetOperand(user, 1) == value &&
             retries_swap(shapes, loop, user)) ||
            (LLVMIsABitCastInst(user) && feeds_retried_swap(shapes, loop, user)))
            return true;
    }
    return false;
}

/* A semaphore also counts, but takes its count back when it fails. */
static bool takes_ticket(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                         LLVMValueRef update)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    if ((operation != LLVMAtomicRMWBinOpAdd && operation != LLVMAtomicRMWBinOpSub) ||
        LLVMIsNull(LLVMGetOperand(update, 1)))
        return false;
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++)
        IR_EACH_INSTRUCTION (other, shapes->cfg->blocks.items[i]->ref)
            if (other != update && ir_address_of(other) == ir_address_of(update))
                return false;
    return true;
}

/* A loop that takes tickets from a counter, or retries a compare-and-swap, gets on by itself.
 * Any other atomic or volatile read may be watching for another work-item. */
static bool makes_progress(const struct cpu_shapes *shapes, const struct ir_loop *loop,
                           LLVMValueRef access)
{
    if (LLVMIsAAtomicCmpXchgInst(access))
        return retries_swap(shapes, loop, access);
    return (LLVMIsAAtomicRMWInst(access) && takes_ticket(shapes, loop, access)) ||
           feeds_retried_swap(shapes, loop, access);
}

/* Returns the access that the loop waits on, if its branches depend on one. A lane that holds a
 * lock could never release it while its neighbours spin. */
static LLVMValueRef find_wait(struct arena *arena, const struct cpu_shapes *shapes,
                              const struct ir_loop *loop)
{
    struct map seen = {.arena = arena};
    ir_values inputs = {0};
    for (unsigned i = loop->header->number; i <= loop->latch->number; i++) {
        const struct ir_block *block = shapes->cfg->blocks.items[i];
        for (unsigned s = 0; s < block->successors.count; s++)
            if (!ir_loop_contains(loop, block->successors.items[s]))
                LIST_PUSH(arena, inputs, LLVMGetCondition(block->terminator));
    }
    for (unsigned i = 0; i < inputs.count; i++) {
        LLVMValueRef value = inputs.items[i];
        if (!is_in_loop(shapes, loop, value) || map_get(&seen, value))
            continue;
        map_put(&seen, value, value);
        if (ir_address_of(value) && !ir_is_plain_access(value)) {
            if (!makes_progress(shapes, loop, value))
                return value;
            continue;
        }
        for (int k = 0; k < LLVMGetNumOperands(value); k++) {
            LIST_PUSH(arena, inputs, LLVMGetOperand(value, k));
            /* A flag set on one side of a branch depends on that branch. */
            const struct ir_block *decider = ir_cfg_block_of(shapes->cfg, value)->anchor;
            if (LLVMIsAPHINode(value) && decider->successors.count == 2)
                LIST_PUSH(arena, inputs, LLVMGetCondition(decider->terminator));
        }
    }
    return NULL;
}

static const char *find_in_block(struct arena *arena, const struct cpu_shapes *shapes,
                                 const struct ir_block *block, LLVMValueRef *cause)
{
    if (ir_is_loop_header(block)) {
        *cause = block->loop->latch->terminator;
        if (!block->loop->exits.count)
            return "a loop never ends";
        *cause = find_wait(arena, shapes, block->loop);
        if (*cause)
            return "a loop waits on an atomic or volatile value, which could deadlock in lockstep";
    }
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        *cause = instruction;
        if (!cpu_is_uniform(shapes, instruction) && !can_widen_type(LLVMTypeOf(instruction)))
            return "a value of nested aggregate type differs between work-items";
    }
    return NULL;
}

void cpu_find_obstacles(struct cpu_build *build, struct cpu_path *path)
{
    if (path->item_memory > MAX_SCRATCH / CPU_MAX_GROUP_SIZE ||
        path->lane_memory > MAX_SCRATCH / CPU_MAX_STEP) {
        cpu_keep_one_lane(build, path->kernel, "its private arrays are too large", NULL);
        return;
    }
    for (unsigned r = 0; r < path->regions.count; r++) {
        const struct cpu_shapes *shapes =
            cpu_analyse_shapes(build->scratch, path->regions.items[r].scalar, CPU_ALONG_X);
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++) {
            LLVMValueRef cause;
            const char *why =
                find_in_block(build->scratch, shapes, shapes->cfg->blocks.items[i], &cause);
            if (why) {
                cpu_keep_one_lane(build, path->kernel, why, cause);
                return;
            }
        }
    }
}

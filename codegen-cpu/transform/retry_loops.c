/* Make a compare-and-swap loop a call, which each lane then runs to its end.
 *
 *   do old = *p; while (atomic_cmpxchg(p, old, old + x) != old);
 *
 * In lockstep, lanes with one address all read the same value, so one succeeds on each trip and
 * the number of swaps is the square of the lanes. One after another, each succeeds at once.
 */
#include "codegen-cpu/transform/transform.h"
#include "ir/cfg.h"
#include "ir/clone.h"

#include <llvm-c/DebugInfo.h>

struct retry_loop {
    const struct ir_block *block;
    ir_values inputs;
    LLVMValueRef result; /* may be NULL */
};

static bool is_in(LLVMValueRef value, const struct ir_block *block)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block->ref;
}

static bool swaps(LLVMBasicBlockRef block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        if (LLVMIsAAtomicCmpXchgInst(instruction))
            return true;
    return false;
}

/* For a loop of one block, with at most one result. */
static bool describe(struct arena *arena, const struct ir_block *block, struct retry_loop *loop)
{
    if (!ir_is_loop_header(block) || block->loop->latch != block || !swaps(block->ref))
        return false;
    *loop = (struct retry_loop){.block = block};
    struct map seen = {.arena = arena};
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if ((LLVMIsAArgument(operand) || LLVMIsAInstruction(operand)) &&
                !is_in(operand, block) && !map_get(&seen, operand))
                LIST_PUSH(arena, loop->inputs, operand);
            map_put(&seen, operand, operand);
        }
        IR_EACH_USE (use, instruction) {
            if (is_in(LLVMGetUser(use), block))
                continue;
            if (loop->result && loop->result != instruction)
                return false;
            loop->result = instruction;
        }
    }
    return true;
}

static LLVMValueRef declare(struct cpu_build *build, const struct retry_loop *loop,
                            const char *name)
{
    LLVMTypeRef *types = ARENA_NEW(build->scratch, LLVMTypeRef, loop->inputs.count);
    for (unsigned i = 0; i < loop->inputs.count; i++)
        types[i] = LLVMTypeOf(loop->inputs.items[i]);
    LLVMTypeRef result =
        loop->result ? LLVMTypeOf(loop->result) : LLVMVoidTypeInContext(build->context);
    LLVMValueRef function = LLVMAddFunction(
        build->module, name, LLVMFunctionType(result, types, loop->inputs.count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    cpu_set_function_target(function, build->target);
    ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
    return function;
}

static void copy_into(struct cpu_build *build, const struct retry_loop *loop, LLVMValueRef function)
{
    struct arena *arena = build->scratch;
    const struct ir_loop *original = loop->block->loop;
    struct ir_cloner cloner = {.arena = arena,
                               .target = function,
                               .builder = build->builder,
                               .values.arena = arena,
                               .blocks.arena = arena};
    for (unsigned i = 0; i < loop->inputs.count; i++)
        map_put(&cloner.values, loop->inputs.items[i], LLVMGetParam(function, i));
    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(build->context, function, "");
    LLVMBasicBlockRef body = ir_clone_block(&cloner, loop->block->ref);
    LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(build->context, function, "");
    map_put(&cloner.blocks, original->preheader->ref, start);
    map_put(&cloner.values, LLVMBasicBlockAsValue(original->exits.items[0]->ref),
            LLVMBasicBlockAsValue(end));
    ir_cloner_finish(&cloner);

    /* Inlining will give it all the position of the call. */
    unsigned loop_kind =
        LLVMGetMDKindIDInContext(build->context, "llvm.loop", sizeof "llvm.loop" - 1);
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(body), loop_kind, NULL);
    IR_EACH_INSTRUCTION (instruction, body)
        LLVMInstructionSetDebugLoc(instruction, NULL);
    LLVMSetCurrentDebugLocation2(build->builder, NULL);
    LLVMPositionBuilderAtEnd(build->builder, start);
    LLVMBuildBr(build->builder, body);
    LLVMPositionBuilderAtEnd(build->builder, end);
    if (loop->result)
        LLVMBuildRet(build->builder, ir_cloned(&cloner, loop->result));
    else
        LLVMBuildRetVoid(build->builder);
}

static void replace_with_call(struct cpu_build *build, const struct retry_loop *loop,
                              LLVMValueRef function)
{
    LLVMBasicBlockRef block = loop->block->ref;
    LLVMValueRef swap = LLVMGetFirstInstruction(block);
    while (!LLVMIsAAtomicCmpXchgInst(swap))
        swap = LLVMGetNextInstruction(swap);
    ir_position_before(build->builder, swap);
    LLVMPositionBuilderAtEnd(build->builder, block);
    LLVMValueRef call = ir_call(build->builder, function, loop->inputs.items, loop->inputs.count);
    LLVMBuildBr(build->builder, loop->block->loop->exits.items[0]->ref);
    for (LLVMValueRef old; (old = LLVMGetFirstInstruction(block)) != call;) {
        if (LLVMGetFirstUse(old))
            LLVMReplaceAllUsesWith(old,
                                   old == loop->result ? call : LLVMGetPoison(LLVMTypeOf(old)));
        LLVMInstructionEraseFromParent(old);
    }
}

void cpu_outline_retry_loops(struct cpu_build *build, struct cpu_form *form)
{
    for (unsigned r = 0; r < form->regions.count; r++) {
        LLVMValueRef region = form->regions.items[r].scalar;
        const ir_blocks *blocks = &ir_cfg_create(build->scratch, region)->blocks;
        for (unsigned i = 0; i < blocks->count; i++) {
            struct retry_loop loop;
            if (!describe(build->scratch, blocks->items[i], &loop))
                continue;
            LLVMValueRef function =
                declare(build, &loop, arena_format(build->scratch, "%s.retry", ir_name(region)));
            copy_into(build, &loop, function);
            replace_with_call(build, &loop, function);
        }
    }
}

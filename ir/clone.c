#include "ir/clone.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void copy_attributes(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

static void copy_name(LLVMValueRef from, LLVMValueRef to)
{
    LLVMSetValueName2(to, ir_name(from), strlen(ir_name(from)));
}

LLVMValueRef ir_add_function_with(LLVMValueRef model, const char *name, LLVMTypeRef result,
                                  const LLVMTypeRef *more, unsigned more_count)
{
    unsigned count = LLVMCountParams(model);
    LLVMTypeRef types[count + more_count + 1];
    LLVMGetParamTypes(LLVMGlobalGetValueType(model), types);
    for (unsigned i = 0; i < more_count; i++)
        types[count + i] = more[i];
    LLVMValueRef function =
        LLVMAddFunction(LLVMGetGlobalParent(model), name,
                        LLVMFunctionType(result, types, count + more_count, false));
    LLVMSetLinkage(function, LLVMGetLinkage(model));
    copy_attributes(model, function, IR_FUNCTION);
    for (unsigned i = 0; i < count; i++) {
        copy_attributes(model, function, i + 1);
        copy_name(LLVMGetParam(model, i), LLVMGetParam(function, i));
    }
    return function;
}

LLVMValueRef ir_add_function_like(LLVMValueRef model, const char *name, LLVMTypeRef result)
{
    return ir_add_function_with(model, name, result, NULL, 0);
}

struct ir_cloner ir_cloner_start(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef source,
                                 LLVMValueRef target)
{
    struct ir_cloner cloner = {.arena = arena,
                               .target = target,
                               .builder = builder,
                               .values.arena = arena,
                               .blocks.arena = arena};
    for (unsigned i = 0; i < LLVMCountParams(source); i++)
        map_put(&cloner.values, LLVMGetParam(source, i), LLVMGetParam(target, i));
    return cloner;
}

LLVMValueRef ir_clone_instruction(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilderWithName(builder, copy, ir_name(instruction));
    LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(instruction));
    return copy;
}

LLVMBasicBlockRef ir_clone_block(struct ir_cloner *cloner, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef copy = LLVMAppendBasicBlockInContext(
        ir_context(cloner->target), cloner->target, ir_name(LLVMBasicBlockAsValue(block)));
    map_put(&cloner->blocks, block, copy);
    map_put(&cloner->values, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(copy));
    LLVMPositionBuilderAtEnd(cloner->builder, copy);
    LLVMSetCurrentDebugLocation2(cloner->builder, NULL);
    IR_EACH_INSTRUCTION (original, block) {
        LLVMValueRef value =
            LLVMIsAPHINode(original)
                ? LLVMBuildPhi(cloner->builder, LLVMTypeOf(original), ir_name(original))
                : ir_clone_instruction(cloner->builder, original);
        map_put(&cloner->values, original, value);
        LIST_PUSH(cloner->arena, cloner->originals, original);
    }
    return copy;
}

LLVMValueRef ir_cloned(const struct ir_cloner *cloner, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(&cloner->values, value);
    return copy ? copy : value;
}

void ir_cloner_finish(struct ir_cloner *cloner)
{
    for (unsigned i = 0; i < cloner->originals.count; i++) {
        LLVMValueRef original = cloner->originals.items[i], copy = ir_cloned(cloner, original);
        for (int k = 0; k < LLVMGetNumOperands(original); k++) {
            LLVMValueRef operand = ir_cloned(cloner, LLVMGetOperand(original, k));
            if (!LLVMIsAPHINode(original)) {
                LLVMSetOperand(copy, k, operand);
                continue;
            }
            LLVMBasicBlockRef from = map_get(&cloner->blocks, LLVMGetIncomingBlock(original, k));
            if (from)
                LLVMAddIncoming(copy, &operand, &from, 1);
        }
    }
}

LLVMValueRef ir_clone_function(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef function,
                               const char *name)
{
    LLVMValueRef copy =
        ir_add_function_like(function, name, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    struct ir_cloner cloner = ir_cloner_start(arena, builder, function, copy);
    IR_EACH_BLOCK (block, function)
        ir_clone_block(&cloner, block);
    ir_cloner_finish(&cloner);
    return copy;
}

/* The old block keeps the terminator, so the phis of its successors need no change. */
LLVMValueRef ir_split_before(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(ir_context(instruction), tail, "");
    ir_values branches = ir_users(arena, LLVMBasicBlockAsValue(tail));
    for (unsigned i = 0; i < branches.count; i++)
        for (unsigned s = 0; s < LLVMGetNumSuccessors(branches.items[i]); s++)
            if (LLVMGetSuccessor(branches.items[i], s) == tail)
                LLVMSetSuccessor(branches.items[i], s, head);

    LLVMPositionBuilderAtEnd(builder, head);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        const char *name = arena_strdup(arena, ir_name(first));
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(first));
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilderWithName(builder, first, name);
    }
    return LLVMBuildBr(builder, tail);
}

struct ir_fork ir_fork_before(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef instruction,
                              LLVMValueRef condition)
{
    LLVMValueRef jump = ir_split_before(arena, builder, instruction), ends[2];
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(instruction), sides[2];
    ir_position_before(builder, instruction);
    for (unsigned i = 0; i < 2; i++) {
        sides[i] = LLVMInsertBasicBlockInContext(ir_context(instruction), rest, "");
        LLVMPositionBuilderAtEnd(builder, sides[i]);
        ends[i] = LLVMBuildBr(builder, rest);
    }
    LLVMPositionBuilderBefore(builder, jump);
    LLVMBuildCondBr(builder, condition, sides[0], sides[1]);
    LLVMInstructionEraseFromParent(jump);
    return (struct ir_fork){ends[0], ends[1]};
}

void ir_position_at_use(LLVMBuilderRef builder, LLVMValueRef user, unsigned operand)
{
    if (LLVMIsAPHINode(user))
        user = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand));
    ir_position_before(builder, user);
}

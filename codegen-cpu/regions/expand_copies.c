/* Turn memcpy and memset into loads and stores, which can be vectorised.
 *
 * Struct assignments and array initialisers arrive as these calls. A short one is written out;
 * a long one becomes a loop. One of unknown length stays a call, made once for each lane, and so
 * does a long copy that involves no private memory.
 */
#include "codegen-cpu/regions/regions.h"
#include "ir/clone.h"

enum {
    LONGEST_UNROLLED = 32,
    SHORTEST_CALL = 64 /* bytes */
};

struct copy {
    LLVMValueRef target, source; /* `source` is a pointer, or the value to fill with */
    LLVMTypeRef unit;
    unsigned unit_size;
    bool fills;
};

static void move_unit(LLVMBuilderRef builder, const struct copy *copy, LLVMValueRef index)
{
    LLVMValueRef value = copy->source;
    if (!copy->fills) {
        LLVMValueRef from = LLVMBuildInBoundsGEP2(builder, copy->unit, value, &index, 1, "");
        value = LLVMBuildLoad2(builder, copy->unit, from, "");
        LLVMSetAlignment(value, copy->unit_size);
    }
    LLVMValueRef to = LLVMBuildInBoundsGEP2(builder, copy->unit, copy->target, &index, 1, "");
    LLVMSetAlignment(LLVMBuildStore(builder, value, to), copy->unit_size);
}

static void move_in_loop(struct cpu_build *build, LLVMValueRef call, const struct copy *copy,
                         int64_t count)
{
    LLVMBuilderRef builder = build->builder;
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call);
    ir_split_before(build->scratch, builder, call);
    LLVMBasicBlockRef before = LLVMGetPreviousBasicBlock(after);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(build->context, after, "copy");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, loop);

    ir_position_before(builder, call);
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, build->i64, "");
    move_unit(builder, copy, index);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, index, ir_int(build->i64, 1), "");
    LLVMAddIncoming(index, (LLVMValueRef[]){ir_int(build->i64, 0), next},
                    (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, next, ir_int(build->i64, count), ""),
                    loop, after);
}

static bool is_private(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == IR_PRIVATE;
}

static void expand(struct cpu_build *build, LLVMValueRef call, bool fills)
{
    int64_t length;
    if (!ir_constant_int(LLVMGetOperand(call, 2), &length) || !LLVMIsNull(LLVMGetOperand(call, 3)))
        return;
    if (!fills && length >= SHORTEST_CALL && !is_private(LLVMGetOperand(call, 0)) &&
        !is_private(LLVMGetOperand(call, 1)))
        return;
    uint64_t multiple_of = (uint64_t)length | ir_argument_alignment(call, 0) | sizeof(int32_t) |
                           (fills ? 0 : ir_argument_alignment(call, 1));
    struct copy copy = {.target = LLVMGetOperand(call, 0),
                        .source = LLVMGetOperand(call, 1),
                        .unit_size = (unsigned)(multiple_of & -multiple_of),
                        .fills = fills};
    copy.unit = LLVMIntTypeInContext(build->context, 8 * copy.unit_size);

    ir_position_before(build->builder, call);
    if (fills)
        copy.source = LLVMBuildMul(
            build->builder, LLVMBuildZExtOrBitCast(build->builder, copy.source, copy.unit, ""),
            ir_int(copy.unit, 0x01010101), "");
    int64_t count = length / copy.unit_size;
    if (count > LONGEST_UNROLLED)
        move_in_loop(build, call, &copy, count);
    else
        for (int64_t i = 0; i < count; i++)
            move_unit(build->builder, &copy, ir_int(build->i64, i));
    LLVMInstructionEraseFromParent(call);
}

void cpu_expand_copies(struct cpu_build *build, struct cpu_form *form)
{
    ir_values all = ir_instructions(build->scratch, form->item);
    for (unsigned i = 0; i < all.count; i++)
        if (LLVMIsAMemCpyInst(all.items[i]) || LLVMIsAMemSetInst(all.items[i]))
            expand(build, all.items[i], LLVMIsAMemSetInst(all.items[i]) != NULL);
}

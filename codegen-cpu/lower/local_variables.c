/* Give each `local` variable a place in the running group's local memory.
 *
 *   before:  store i32 0, ptr addrspace(3) @k.tile
 *   after:   %tile = getelementptr i8, ptr addrspace(3) %local_memory, i64 OFFSET
 *            store i32 0, ptr addrspace(3) %tile
 *
 * Clang makes them globals, so their addresses also turn up inside constant expressions.
 */
#include "codegen-cpu/lower/lower.h"
#include "codegen-cpu/regions/regions.h"
#include "support/map.h"

struct placer {
    struct cpu_build *build;
    struct cpu_form *form;
    struct map rewritten; /* constant to what stands for it */
};

LLVMValueRef cpu_add_local_variable(struct cpu_build *build, LLVMTypeRef type)
{
    LLVMValueRef variable =
        LLVMAddGlobalInAddressSpace(build->module, type, "collective", IR_LOCAL);
    LLVMSetInitializer(variable, LLVMGetUndef(type));
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    return variable;
}

static void note_sides(struct cpu_kernel_state *kernel, LLVMTypeRef type)
{
    for (; LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type))
        if (LLVMGetArrayLength2(type) > kernel->longest_side)
            kernel->longest_side = LLVMGetArrayLength2(type);
}

static LLVMValueRef place(struct placer *placer, LLVMValueRef variable)
{
    struct cpu_build *build = placer->build;
    uint64_t *end = &placer->form->local_size;
    uint64_t size = LLVMABISizeOfType(build->layout, LLVMGlobalGetValueType(variable));
    unsigned alignment = LLVMPreferredAlignmentOfGlobal(build->layout, variable);
    /* Arrays start on a cache line, so that whole vectors of them do not straddle two. */
    if (size >= 64 && alignment < 64)
        alignment = 64;

    note_sides(placer->form->kernel, LLVMGlobalGetValueType(variable));
    LLVMValueRef offset = ir_int(build->i64, (int64_t)cpu_round_up(*end, alignment));
    *end = cpu_round_up(*end, alignment) + size + cpu_slack_for(alignment);
    LLVMValueRef memory = LLVMGetParam(placer->form->item, CPU_LOCAL_MEMORY);
    return cpu_align_in_slack(
        build,
        LLVMBuildInBoundsGEP2(build->builder, build->i8, memory, &offset, 1, ir_name(variable)),
        alignment);
}

static LLVMValueRef rebuild(LLVMBuilderRef builder, LLVMValueRef constant, LLVMValueRef *operands,
                            unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!LLVMIsAConstantExpr(constant)) {
        LLVMTypeRef i32 = LLVMInt32TypeInContext(ir_context(constant));
        LLVMValueRef whole = LLVMGetPoison(type);
        for (unsigned i = 0; i < count; i++)
            whole = LLVMIsAConstantVector(constant)
                        ? LLVMBuildInsertElement(builder, whole, operands[i], ir_int(i32, i), "")
                        : LLVMBuildInsertValue(builder, whole, operands[i], i, "");
        return whole;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(constant),
                                           operands[0], operands + 1, count - 1, "",
                                           LLVMGEPGetNoWrapFlags(constant));
    if (count == 1)
        return LLVMBuildCast(builder, opcode, operands[0], type, "");
    if (opcode == LLVMExtractElement)
        return LLVMBuildExtractElement(builder, operands[0], operands[1], "");
    if (opcode == LLVMInsertElement)
        return LLVMBuildInsertElement(builder, operands[0], operands[1], operands[2], "");
    return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef rewrite(struct placer *placer, LLVMValueRef value)
{
    bool is_local =
        LLVMIsAGlobalVariable(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == IR_LOCAL;
    if (!is_local &&
        (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value) || !LLVMGetNumOperands(value)))
        return value;
    LLVMValueRef result = map_get(&placer->rewritten, value);
    if (result)
        return result;

    if (is_local) {
        result = place(placer, value);
    } else {
        unsigned count = (unsigned)LLVMGetNumOperands(value);
        LLVMValueRef *operands = ARENA_NEW(placer->build->scratch, LLVMValueRef, count);
        bool changed = false;
        for (unsigned i = 0; i < count; i++) {
            operands[i] = rewrite(placer, LLVMGetOperand(value, i));
            changed |= operands[i] != LLVMGetOperand(value, i);
        }
        result = changed ? rebuild(placer->build->builder, value, operands, count) : value;
    }
    map_put(&placer->rewritten, value, result);
    return result;
}

void cpu_place_local_variables(struct cpu_build *build, struct cpu_form *form)
{
    struct placer placer = {build, form, {.arena = build->scratch}};
    ir_values all = ir_instructions(build->scratch, form->item);
    LLVMPositionBuilderBefore(build->builder, all.items[0]);
    LLVMSetCurrentDebugLocation2(build->builder, NULL);
    for (unsigned i = 0; i < all.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(all.items[i]); k++)
            LLVMSetOperand(all.items[i], k, rewrite(&placer, LLVMGetOperand(all.items[i], k)));
    if (!cpu_is_vector(form))
        form->kernel->report->local_size = form->local_size;
}

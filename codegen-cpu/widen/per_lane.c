/* Run an instruction once for each lane that is on, in lane order.
 *
 * This serves atomics, volatile accesses, calls with no vector form, and whatever else cannot be
 * widened. Operands and results pass through the stack, and a loop walks the bits of the mask.
 */
#include "codegen-cpu/widen/widener.h"
#include "ir/clone.h"

/* An odd integer, such as i1, is packed in a vector but not in an array. */
static LLVMTypeRef storage_type(const struct widener *self, LLVMTypeRef element)
{
    if (LLVMGetTypeKind(element) != LLVMIntegerTypeKind)
        return element;
    return LLVMIntTypeInContext(self->build->context,
                                8 * (unsigned)LLVMABISizeOfType(self->build->layout, element));
}

static LLVMValueRef convert(const struct widener *self, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value
                                     : LLVMBuildIntCast2(self->builder, value, type, false, "");
}

static LLVMValueRef element_at(const struct widener *self, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildInBoundsGEP2(self->builder, LLVMGetElementType(LLVMGetAllocatedType(array)),
                                 array, &index, 1, "");
}

static LLVMValueRef part_at(const struct widener *self, LLVMValueRef array, unsigned part)
{
    return element_at(self, array, ir_int(self->build->i64, (int64_t)part * self->lanes));
}

/* Returns an array for each component of `type`, with an element for each lane. */
static LLVMValueRef *make_arrays(const struct widener *self, LLVMTypeRef type)
{
    unsigned count = widen_component_count(type);
    LLVMValueRef *arrays = ARENA_NEW(self->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef element = storage_type(self, widen_component_type(type, i));
        arrays[i] = ir_variable(
            self->builder, LLVMArrayType2(element, (uint64_t)self->lanes * self->parts), "lanes");
        LLVMSetAlignment(arrays[i],
                         LLVMABIAlignmentOfType(self->build->layout, widen_type(self, element)));
    }
    return arrays;
}

static LLVMTypeRef element_of(LLVMValueRef array)
{
    return LLVMGetElementType(LLVMGetAllocatedType(array));
}

static LLVMValueRef *spill(const struct widener *self, LLVMValueRef value)
{
    LLVMValueRef *arrays = make_arrays(self, LLVMTypeOf(value));
    for (unsigned i = 0; i < widen_component_count(LLVMTypeOf(value)); i++)
        for (unsigned part = 0; part < self->parts; part++)
            LLVMBuildStore(self->builder,
                           convert(self, widen_vector(self, value, i, part),
                                   widen_type(self, element_of(arrays[i]))),
                           part_at(self, arrays[i], part));
    return arrays;
}

static LLVMValueRef read_lane(const struct widener *self, LLVMTypeRef type,
                              const LLVMValueRef *arrays, LLVMValueRef lane)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned i = 0; i < widen_component_count(type); i++) {
        LLVMValueRef piece =
            LLVMBuildLoad2(builder, element_of(arrays[i]), element_at(self, arrays[i], lane), "");
        piece = convert(self, piece, widen_component_type(type, i));
        if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
            whole = LLVMBuildInsertElement(builder, whole, piece, ir_int(self->build->i32, i), "");
        else if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
            whole = LLVMBuildInsertValue(builder, whole, piece, i, "");
        else
            whole = piece;
    }
    return whole;
}

static void write_lane(const struct widener *self, LLVMValueRef whole, const LLVMValueRef *arrays,
                       LLVMValueRef lane)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    for (unsigned i = 0; i < widen_component_count(type); i++)
        LLVMBuildStore(self->builder,
                       convert(self, widen_component(self, whole, i), element_of(arrays[i])),
                       element_at(self, arrays[i], lane));
}

void widen_per_lane(struct widener *self, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64, type = LLVMTypeOf(instruction);
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef **spilled = ARENA_NEW(self->arena, LLVMValueRef *, count);
    for (unsigned i = 0; i < count; i++)
        if (!ir_is_uniform(self->shapes, LLVMGetOperand(instruction, i)))
            spilled[i] = spill(self, LLVMGetOperand(instruction, i));
    const LLVMValueRef *results = make_arrays(self, type);
    bool has_result = LLVMGetFirstUse(instruction);

    LLVMValueRef all = widen_all_mask_bits(self, self->masks);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef after = widen_new_block(self, ""),
                      loop = widen_new_block(self, CPU_EACH_LANE);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, all, ""), loop, after);
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef left = LLVMBuildPhi(builder, i64, "");
    LLVMValueRef lane = ir_intrinsic(builder, "llvm.cttz", &i64, 1,
                                     (LLVMValueRef[]){left, ir_int(self->build->i1, 1)}, 2);

    LLVMValueRef *operands = ARENA_NEW(self->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        operands[i] = spilled[i] ? read_lane(self, LLVMTypeOf(operand), spilled[i], lane)
                                 : widen_scalar(self, operand);
    }
    LLVMValueRef copy = ir_clone_instruction(builder, instruction);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    if (has_result)
        write_lane(self, copy, results, lane);

    LLVMValueRef rest =
        LLVMBuildAnd(builder, left, LLVMBuildSub(builder, left, ir_int(i64, 1), ""), "");
    LLVMAddIncoming(left, (LLVMValueRef[]){all, rest}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), loop, after);

    LLVMPositionBuilderAtEnd(builder, after);
    LLVMValueRef *vectors = widen_define(self, instruction)->vectors;
    for (unsigned i = 0; has_result && i < widen_component_count(type) * self->parts; i++) {
        LLVMValueRef array = results[i / self->parts];
        LLVMValueRef stored = LLVMBuildLoad2(builder, widen_type(self, element_of(array)),
                                             part_at(self, array, i % self->parts), "");
        vectors[i] =
            convert(self, stored, widen_type(self, widen_component_type(type, i / self->parts)));
    }
}

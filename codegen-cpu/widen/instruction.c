/* Widen the instructions that compute values. */
#include "codegen-cpu/widen/widener.h"
#include "ir/clone.h"
#include "ir/guard_division.h"

static bool has_wrap_flags(LLVMOpcode opcode)
{
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
           opcode == LLVMTrunc;
}

static void drop_flags(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (has_wrap_flags(opcode)) {
        LLVMSetNSW(instruction, false);
        LLVMSetNUW(instruction, false);
    } else if (opcode == LLVMLShr || opcode == LLVMAShr) {
        LLVMSetExact(instruction, false);
    } else if (opcode == LLVMZExt) {
        LLVMSetNNeg(instruction, false);
    } else if (opcode == LLVMGetElementPtr) {
        LLVMGEPSetNoWrapFlags(instruction, 0);
    }
}

/* The builder may have folded `result` to a constant, or to one of its operands. */
static LLVMValueRef copy_flags(const struct widener *self, LLVMValueRef original,
                               LLVMValueRef result)
{
    LLVMOpcode opcode = ir_opcode(original);
    if (result != LLVMGetLastInstruction(LLVMGetInsertBlock(self->builder)) ||
        ir_opcode(result) != opcode)
        return result;
    if (has_wrap_flags(opcode)) {
        LLVMSetNSW(result, LLVMGetNSW(original));
        LLVMSetNUW(result, LLVMGetNUW(original));
    } else if (opcode == LLVMZExt || opcode == LLVMUIToFP) {
        LLVMSetNNeg(result, LLVMGetNNeg(original));
    } else if (LLVMCanValueUseFastMathFlags(original) && LLVMCanValueUseFastMathFlags(result)) {
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(original));
    }
    return result;
}

static LLVMValueRef first_lane(const struct widener *self, LLVMValueRef instruction)
{
    bool may_wrap = map_get(self->may_wrap, instruction);
    /* The stride counts on a disjoint `or` being a sum, which it need not be in an idle lane. */
    if (may_wrap && ir_opcode(instruction) == LLVMOr)
        return LLVMBuildAdd(self->builder, widen_scalar(self, LLVMGetOperand(instruction, 0)),
                            widen_scalar(self, LLVMGetOperand(instruction, 1)), "");
    LLVMValueRef copy = widen_uniform_pair(self, instruction);
    if (copy)
        return copy;
    copy = ir_clone_instruction(self->builder, instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, widen_scalar(self, LLVMGetOperand(instruction, i)));
    if (may_wrap)
        drop_flags(copy);
    return copy;
}

/* Some instructions take a scalar beside their vector operands. */
static LLVMValueRef scalar_or_vector(const struct widener *self, LLVMValueRef value, unsigned part)
{
    return ir_is_uniform(self->shapes, value) ? widen_scalar(self, value)
                                              : widen_vector(self, value, 0, part);
}

static LLVMValueRef address_vector(const struct widener *self, LLVMValueRef gep, unsigned part)
{
    unsigned count = (unsigned)LLVMGetNumOperands(gep);
    LLVMValueRef *operands = ARENA_NEW(self->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = scalar_or_vector(self, LLVMGetOperand(gep, i), part);
    LLVMValueRef result = LLVMBuildGEP2(self->builder, LLVMGetGEPSourceElementType(gep),
                                        operands[0], operands + 1, count - 1, "");
    return LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMVectorTypeKind
               ? result
               : ir_splat(self->builder, result, self->lanes);
}

static LLVMValueRef index_is(const struct widener *self, LLVMValueRef index, unsigned component,
                             unsigned part)
{
    LLVMValueRef indices = scalar_or_vector(self, index, part);
    return LLVMBuildICmp(self->builder, LLVMIntEQ, indices, ir_int(LLVMTypeOf(indices), component),
                         "");
}

static LLVMValueRef extracted(const struct widener *self, LLVMValueRef extract, unsigned part)
{
    LLVMValueRef source = LLVMGetOperand(extract, 0), index = LLVMGetOperand(extract, 1);
    unsigned count = widen_component_count(LLVMTypeOf(source));
    int64_t known;
    if (ir_constant_int(index, &known))
        return widen_vector(self, source, (unsigned)((uint64_t)known % count), part);
    LLVMValueRef result = widen_vector(self, source, 0, part);
    for (unsigned i = 1; i < count; i++)
        result = LLVMBuildSelect(self->builder, index_is(self, index, i, part),
                                 widen_vector(self, source, i, part), result, "");
    return result;
}

static LLVMValueRef inserted(const struct widener *self, LLVMValueRef insert, unsigned component,
                             unsigned part)
{
    LLVMValueRef old = LLVMGetOperand(insert, 0), new = LLVMGetOperand(insert, 1);
    int64_t known = LLVMIsAInsertValueInst(insert) ? LLVMGetIndices(insert)[0] : 0;
    if (LLVMIsAInsertValueInst(insert) || ir_constant_int(LLVMGetOperand(insert, 2), &known))
        return known == component ? widen_vector(self, new, 0, part)
                                  : widen_vector(self, old, component, part);
    return LLVMBuildSelect(
        self->builder, index_is(self, LLVMGetOperand(insert, 2), component, part),
        widen_vector(self, new, 0, part), widen_vector(self, old, component, part), "");
}

static LLVMValueRef shuffled(const struct widener *self, LLVMValueRef shuffle, unsigned component,
                             unsigned part)
{
    int index = LLVMGetMaskValue(shuffle, component);
    if (index == LLVMGetUndefMaskElem())
        return LLVMGetPoison(widen_type(self, ir_scalar_type(LLVMTypeOf(shuffle))));
    unsigned count = widen_component_count(LLVMTypeOf(LLVMGetOperand(shuffle, 0)));
    return widen_vector(self, LLVMGetOperand(shuffle, (unsigned)index / count),
                        (unsigned)index % count, part);
}

static LLVMValueRef selected(const struct widener *self, LLVMValueRef select, unsigned component,
                             unsigned part)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    condition = LLVMTypeOf(condition) == self->build->i1
                    ? scalar_or_vector(self, condition, part)
                    : widen_vector(self, condition, component, part);
    LLVMValueRef if_true = widen_vector(self, LLVMGetOperand(select, 1), component, part);
    LLVMValueRef if_false = widen_vector(self, LLVMGetOperand(select, 2), component, part);
    return LLVMBuildSelect(self->builder, condition, if_true, if_false, "");
}

static LLVMValueRef element_wise(const struct widener *self, LLVMValueRef instruction,
                                 unsigned component, unsigned part)
{
    LLVMBuilderRef builder = self->builder;
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef left = widen_vector(self, LLVMGetOperand(instruction, 0), component, part);
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode, left,
                             widen_type(self, ir_scalar_type(LLVMTypeOf(instruction))), "");
    if (opcode == LLVMFNeg)
        return LLVMBuildFNeg(builder, left, "");
    if (opcode == LLVMFreeze)
        return LLVMBuildFreeze(builder, left, "");
    LLVMValueRef right = widen_vector(self, LLVMGetOperand(instruction, 1), component, part);
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), left, right, "");
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), left, right, "");
    return LLVMBuildBinOp(builder, opcode, left, right, "");
}

static LLVMValueRef one_vector(struct widener *self, LLVMValueRef instruction, unsigned component,
                               unsigned part)
{
    switch (ir_opcode(instruction)) {
    case LLVMGetElementPtr:
        return address_vector(self, instruction, part);
    case LLVMExtractElement:
        return extracted(self, instruction, part);
    case LLVMExtractValue:
        return widen_vector(self, LLVMGetOperand(instruction, 0), LLVMGetIndices(instruction)[0],
                            part);
    case LLVMInsertElement:
    case LLVMInsertValue:
        return inserted(self, instruction, component, part);
    case LLVMShuffleVector:
        return shuffled(self, instruction, component, part);
    case LLVMSelect:
        return copy_flags(self, instruction, selected(self, instruction, component, part));
    default:
        if (ir_is_division(instruction))
            return widen_division(self, instruction, component, part);
        return copy_flags(self, instruction, element_wise(self, instruction, component, part));
    }
}

static void repack(struct widener *self, LLVMValueRef cast, struct wide_value *wide)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    unsigned from_count = widen_component_count(LLVMTypeOf(source));
    unsigned to_count = widen_component_count(LLVMTypeOf(cast));
    LLVMValueRef *from = ARENA_NEW(self->arena, LLVMValueRef, from_count);
    LLVMValueRef *to = ARENA_NEW(self->arena, LLVMValueRef, to_count);
    for (unsigned part = 0; part < self->parts; part++) {
        for (unsigned i = 0; i < from_count; i++)
            from[i] = widen_vector(self, source, i, part);
        widen_repack(self, from, from_count, to, to_count, ir_scalar_type(LLVMTypeOf(cast)));
        for (unsigned i = 0; i < to_count; i++)
            wide->vectors[i * self->parts + part] = to[i];
    }
}

static bool widen_all_lanes(struct widener *self, LLVMValueRef instruction, struct wide_value *wide)
{
    if (ir_is_plain_access(instruction))
        return widen_access(self, instruction);
    if (ir_address_of(instruction))
        return widen_atomic(self, instruction);
    if (LLVMIsACallInst(instruction))
        return widen_call(self, instruction) || widen_pixel_call(self, instruction) ||
               widen_kept_call(self, instruction) || widen_across_lanes(self, instruction);

    unsigned components = widen_component_count(LLVMTypeOf(instruction));
    if (LLVMIsABitCastInst(instruction) &&
        components != widen_component_count(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
        repack(self, instruction, wide);
    else
        for (unsigned i = 0; i < components * self->parts; i++)
            wide->vectors[i] = one_vector(self, instruction, i / self->parts, i % self->parts);
    return true;
}

void widen_instruction(struct widener *self, LLVMValueRef instruction)
{
    struct ir_shape shape = ir_shape_of(self->shapes, instruction);
    struct wide_value *wide = widen_define(self, instruction);
    if (shape.kind <= IR_STRIDED)
        wide->scalar = first_lane(self, instruction);
    if (!shape.exact && !widen_all_lanes(self, instruction, wide))
        widen_per_lane(self, instruction);
}

static bool is_strided(const struct ir_shapes *shapes, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && ir_shape_of(shapes, value).kind == IR_STRIDED;
}

struct map widen_find_wrapping(struct arena *arena, const struct ir_shapes *shapes,
                               const struct cpu_linear_block *plan)
{
    /* The first lane is known good only where it is on and is used as an address. */
    ir_values exposed = {0};
    for (unsigned b = 0; b < shapes->cfg->blocks.count; b++) {
        bool first_lane_on = plan[b].mask_owner->number == 0;
        IR_EACH_INSTRUCTION (user, shapes->cfg->blocks.items[b]->ref) {
            for (int i = 0; !is_strided(shapes, user) && i < LLVMGetNumOperands(user); i++) {
                LLVMValueRef operand = LLVMGetOperand(user, i);
                if (!first_lane_on || operand != ir_address_of(user))
                    LIST_PUSH(arena, exposed, operand);
            }
        }
    }
    struct map may_wrap = {.arena = arena};
    while (exposed.count) {
        LLVMValueRef value = exposed.items[--exposed.count];
        if (!is_strided(shapes, value) || map_get(&may_wrap, value))
            continue;
        map_put(&may_wrap, value, value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LIST_PUSH(arena, exposed, LLVMGetOperand(value, i));
    }
    return may_wrap;
}

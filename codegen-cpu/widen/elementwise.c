/* Find the vector loads and stores that need no sorting into components.
 *
 * `a[i] = b[i] + s * c[i]` does the same to each component of a float4, so it does not matter which
 * lane gets which element. The "components" can then be the vectors of memory as they come.
 *
 * Each stored component is compared with the first, down to the loads. It is all or nothing: every
 * value on the way must be used for nothing else.
 */
#include "codegen-cpu/plan/cost.h"
#include "codegen-cpu/widen/access.h"

struct comparer {
    const struct ir_shapes *shapes;
    const struct cpu_linear_block *plan;
    struct map members; /* the instructions that the stores are made from */
    ir_values listed;   /* the same */
    /* For the component in hand. */
    unsigned component, count;
    struct map twins; /* from the first component's values */
    ir_values pending;
};

/* All lanes run it at once, and they all came the same way. */
static bool is_unmasked(const struct comparer *self, LLVMValueRef instruction)
{
    const struct cpu_linear_block *plan =
        &self->plan[ir_cfg_block_of(self->shapes->cfg, instruction)->number];
    return plan->mask_owner->number == 0 && !(plan->blends && LLVMIsAPHINode(instruction));
}

static bool is_whole_record(const struct comparer *self, LLVMValueRef access)
{
    const struct ir_shapes *shapes = self->shapes;
    if (!ir_is_plain_access(access) || !is_unmasked(self, access))
        return false;
    LLVMTypeRef type = ir_accessed_type(access);
    struct ir_shape shape = ir_shape_of(shapes, ir_address_of(access));
    unsigned long long bits =
        LLVMSizeOfTypeInBits(ir_layout(shapes->cfg->function), ir_scalar_type(type));
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && shape.kind == IR_STRIDED &&
           shape.stride == ir_access_size(access) &&
           LLVMGetVectorSize(type) <= WIDEN_MAX_COMPONENTS &&
           (bits == 8 || bits == 16 || bits == 32 || bits == 64);
}

static void enrol(struct comparer *self, LLVMValueRef instruction)
{
    if (!map_get(&self->members, instruction))
        LIST_PUSH(self->members.arena, self->listed, instruction);
    map_put(&self->members, instruction, instruction);
}

static bool is_constant_int(LLVMValueRef value, int64_t expected)
{
    int64_t constant;
    return ir_constant_int(value, &constant) && constant == expected;
}

static bool have_same_flags(LLVMValueRef first, LLVMValueRef other)
{
    switch (ir_opcode(first)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return LLVMGetNSW(first) == LLVMGetNSW(other) && LLVMGetNUW(first) == LLVMGetNUW(other);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetExact(first) == LLVMGetExact(other);
    case LLVMOr:
        return LLVMGetIsDisjoint(first) == LLVMGetIsDisjoint(other);
    case LLVMZExt:
    case LLVMUIToFP:
        return LLVMGetNNeg(first) == LLVMGetNNeg(other);
    case LLVMICmp:
        return LLVMGetICmpPredicate(first) == LLVMGetICmpPredicate(other) &&
               LLVMGetICmpSameSign(first) == LLVMGetICmpSameSign(other);
    default:
        return (!LLVMIsAFCmpInst(first) ||
                LLVMGetFCmpPredicate(first) == LLVMGetFCmpPredicate(other)) &&
               (!LLVMCanValueUseFastMathFlags(first) ||
                LLVMGetFastMathFlags(first) == LLVMGetFastMathFlags(other));
    }
}

static bool is_arithmetic(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (kind == LLVMVectorTypeKind || kind == LLVMStructTypeKind || kind == LLVMPointerTypeKind)
        return false;
    if (LLVMIsACallInst(value))
        return ir_calls(value, "llvm.")
                   ? !ir_runs_per_lane(value)
                   : ir_calls(value, "__ioc_rsqrt") || ir_calls(value, "__ioc_native_");
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsACmpInst(value) ||
           LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value) || LLVMIsAPHINode(value) ||
           ir_opcode(value) == LLVMFNeg;
}

/* Notes that `other` must be to its component what `first` is to the first. */
static bool expect_twins(struct comparer *self, LLVMValueRef first, LLVMValueRef other)
{
    if (first == other)
        return ir_is_uniform(self->shapes, first);
    if (map_get(&self->twins, first))
        return map_get(&self->twins, first) == other;
    map_put(&self->twins, first, other);
    LIST_PUSH(self->members.arena, self->pending, first);
    return true;
}

static bool are_loaded_twins(struct comparer *self, LLVMValueRef first, LLVMValueRef other)
{
    LLVMValueRef load = LLVMGetOperand(first, 0);
    if (load != LLVMGetOperand(other, 0) || !is_whole_record(self, load) ||
        LLVMGetVectorSize(LLVMTypeOf(load)) != self->count)
        return false;
    enrol(self, load);
    return is_constant_int(LLVMGetOperand(first, 1), 0) &&
           is_constant_int(LLVMGetOperand(other, 1), self->component);
}

static bool are_twins(struct comparer *self, LLVMValueRef first, LLVMValueRef other)
{
    if (!ir_opcode(first) || ir_opcode(first) != ir_opcode(other) ||
        LLVMTypeOf(first) != LLVMTypeOf(other) || !is_unmasked(self, first) ||
        !is_unmasked(self, other))
        return false;
    enrol(self, first);
    enrol(self, other);
    if (LLVMIsAExtractElementInst(first))
        return are_loaded_twins(self, first, other);
    if (!is_arithmetic(first) || !have_same_flags(first, other) ||
        LLVMGetNumOperands(first) != LLVMGetNumOperands(other))
        return false;
    bool is_phi = LLVMIsAPHINode(first);
    if (is_phi && LLVMGetInstructionParent(first) != LLVMGetInstructionParent(other))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(first); i++)
        if (!expect_twins(self, LLVMGetOperand(first, i),
                          is_phi ? ir_incoming_value(other, LLVMGetIncomingBlock(first, i))
                                 : LLVMGetOperand(other, i)))
            return false;
    return true;
}

/* Takes apart a vector that was put together one element at a time. */
static bool find_components(struct comparer *self, LLVMValueRef vector, LLVMValueRef *components)
{
    for (unsigned k = self->count; k-- > 0; vector = LLVMGetOperand(vector, 0)) {
        if (!LLVMIsAInsertElementInst(vector) || !is_constant_int(LLVMGetOperand(vector, 2), k))
            return false;
        enrol(self, vector);
        components[k] = LLVMGetOperand(vector, 1);
    }
    return true;
}

static bool is_elementwise(struct comparer *self, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0), components[WIDEN_MAX_COMPONENTS];
    self->count = LLVMGetVectorSize(LLVMTypeOf(value));
    enrol(self, store);
    if (is_whole_record(self, value)) {
        enrol(self, value);
        return true;
    }
    if (self->count < 2 || !find_components(self, value, components))
        return false;
    for (self->component = 1; self->component < self->count; self->component++) {
        self->twins = (struct map){.arena = self->members.arena};
        bool alike = expect_twins(self, components[0], components[self->component]);
        while (alike && self->pending.count) {
            LLVMValueRef first = self->pending.items[--self->pending.count];
            alike = are_twins(self, first, map_get(&self->twins, first));
        }
        if (!alike)
            return false;
    }
    return true;
}

static bool is_closed(const struct comparer *self)
{
    for (unsigned i = 0; i < self->listed.count; i++)
        IR_EACH_USE (use, self->listed.items[i])
            if (!map_get(&self->members, LLVMGetUser(use)))
                return false;
    return true;
}

struct map widen_find_elementwise(struct arena *arena, const struct ir_shapes *shapes,
                                  const struct cpu_linear_block *plan)
{
    struct map none = {.arena = arena};
    struct comparer self = {.shapes = shapes, .plan = plan, .members = none};
    ir_values all = ir_instructions(arena, shapes->cfg->function);
    for (unsigned i = 0; i < all.count; i++)
        if (LLVMIsAStoreInst(all.items[i]) && is_whole_record(&self, all.items[i]) &&
            !is_elementwise(&self, all.items[i]))
            return none;
    return is_closed(&self) ? self.members : none;
}

#include "portable/spir/convert/converter.h"

static struct spir_value *add(struct spir_converter *c, struct spir_value model)
{
    struct spir_value *constant = ARENA_NEW(c->arena, struct spir_value, 1);
    *constant = model;
    LIST_PUSH(c->arena, c->module->constants, constant);
    return constant;
}

static struct spir_value *add_cast(struct spir_converter *c, LLVMOpcode opcode,
                                   struct spir_value *operand, struct spir_type *type)
{
    struct spir_value model = {.kind = SPIR_EXPRESSION, .type = type, .opcode = opcode};
    LIST_PUSH(c->arena, model.operands, operand);
    return add(c, model);
}

static uint64_t bits_of(struct spir_converter *c, LLVMValueRef number)
{
    if (LLVMIsAConstantFP(number)) {
        unsigned long long size =
            LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(c->source), LLVMTypeOf(number));
        number = LLVMConstBitCast(number, LLVMIntTypeInContext(c->context, (unsigned)size));
    }
    return LLVMConstIntGetZExtValue(number);
}

static struct spir_value *convert_expression(struct spir_converter *c, LLVMValueRef source,
                                             struct spir_value model)
{
    model.kind = SPIR_EXPRESSION;
    model.opcode = LLVMGetConstOpcode(source);
    LLVMValueRef first = LLVMGetOperand(source, 0);
    if (model.opcode == LLVMAddrSpaceCast) {
        LLVMTypeRef address =
            LLVMIntPtrTypeInContext(c->context, LLVMGetModuleDataLayout(c->source));
        return add_cast(c, LLVMIntToPtr, spir_convert_value(c, LLVMConstPtrToInt(first, address)),
                        model.type);
    }
    const struct spir_operation *operation = spir_operation(model.opcode);
    if (!operation || (operation->group == SPIR_OTHER && model.opcode != LLVMGetElementPtr))
        spir_refuse(c, "this constant expression");

    for (int i = 0; i < LLVMGetNumOperands(source); i++) {
        struct spir_value *operand = spir_convert_value(c, LLVMGetOperand(source, (unsigned)i));
        LIST_PUSH(c->arena, model.operands, operand);
    }
    if (model.opcode == LLVMGetElementPtr && model.operands.count && !c->failed) {
        model.flags = LLVMIsInBounds(source) ? SPIR_IN_BOUNDS : 0;
        model.operands.items[0] = spir_constant_as(
            c, first, spir_pointer_like(c, first, LLVMGetGEPSourceElementType(source)));
    }
    return add(c, model);
}

static struct spir_value *convert_aggregate(struct spir_converter *c, LLVMValueRef source,
                                            struct spir_value model)
{
    const struct spir_type *type = model.type;
    bool is_struct = type->kind == SPIR_STRUCT || type->kind == SPIR_UNNAMED_STRUCT;
    /* The packed form of 3.2 has no half. */
    bool packed = LLVMIsAConstantDataSequential(source) && type->parts.items[0]->kind != SPIR_HALF;
    model.kind = packed ? SPIR_DATA : SPIR_AGGREGATE;
    for (unsigned i = 0; i < (is_struct ? type->parts.count : type->number); i++) {
        LLVMValueRef element = LLVMGetAggregateElement(source, i);
        if (packed) {
            LIST_PUSH(c->arena, model.numbers, bits_of(c, element));
        } else {
            struct spir_value *part =
                spir_constant_as(c, element, type->parts.items[is_struct ? i : 0]);
            LIST_PUSH(c->arena, model.operands, part);
        }
    }
    return add(c, model);
}

static struct spir_value *convert_constant(struct spir_converter *c, LLVMValueRef source)
{
    struct spir_value model = {.kind = SPIR_UNDEF, .type = spir_type_of(c, source)};
    if (LLVMIsAGlobalValue(source) || LLVMIsABlockAddress(source) || !LLVMIsAConstant(source))
        spir_refuse(c, "pointers to code");
    if (c->failed || LLVMIsUndef(source))
        return add(c, model);
    if (LLVMIsNull(source) || LLVMGetValueKind(source) == LLVMConstantTargetNoneValueKind) {
        model.kind = SPIR_NULL;
        return add(c, model);
    }
    if (LLVMIsAConstantExpr(source))
        return convert_expression(c, source, model);
    if (model.type->parts.count)
        return convert_aggregate(c, source, model);
    model.kind = SPIR_SCALAR;
    LIST_PUSH(c->arena, model.numbers,
              LLVMIsAConstantInt(source) ? (uint64_t)LLVMConstIntGetSExtValue(source)
                                         : bits_of(c, source));
    return add(c, model);
}

struct spir_value *spir_convert_value(struct spir_converter *c, LLVMValueRef value)
{
    struct spir_value *result = map_get(&c->values, value);
    if (!result) {
        result = convert_constant(c, value);
        map_put(&c->values, value, result);
    }
    return result;
}

struct spir_value *spir_constant_as(struct spir_converter *c, LLVMValueRef constant,
                                    struct spir_type *type)
{
    struct spir_value *value = spir_convert_value(c, constant);
    if (value->type == type)
        return value;
    if (value->kind == SPIR_NULL || value->kind == SPIR_UNDEF)
        return add(c, (struct spir_value){.kind = value->kind, .type = type});
    return add_cast(c, LLVMBitCast, value, type);
}

struct spir_value *spir_int32(struct spir_converter *c, uint32_t number)
{
    return spir_convert_value(c, LLVMConstInt(LLVMInt32TypeInContext(c->context), number, false));
}

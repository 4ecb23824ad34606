#include "ir/handles.h"
#include "portable/spir/convert/converter.h"

#include <string.h>

static const char *name_of(LLVMValueRef value)
{
    return *ir_name(value) ? ir_name(value) : NULL;
}

static void add_operand(struct spir_converter *c, struct spir_value *user, struct spir_value *value)
{
    LIST_PUSH(c->arena, user->operands, value);
}

static struct spir_value *new_instruction(struct spir_converter *c, LLVMOpcode opcode,
                                          struct spir_type *type)
{
    struct spir_value *instruction = ARENA_NEW(c->arena, struct spir_value, 1);
    *instruction = (struct spir_value){.kind = SPIR_INSTRUCTION, .type = type, .opcode = opcode};
    return instruction;
}

/* Appends a bitcast to the current block if `source` has another type. */
static struct spir_value *value_as(struct spir_converter *c, LLVMValueRef source,
                                   struct spir_type *type)
{
    if (LLVMIsAConstant(source))
        return spir_constant_as(c, source, type);
    struct spir_value *value = spir_convert_value(c, source);
    if (value->type == type)
        return value;
    struct spir_value *cast = new_instruction(c, LLVMBitCast, type);
    add_operand(c, cast, value);
    add_operand(c, c->block, cast);
    return cast;
}

/* Adds operand `index` of the instruction being converted, as `type`, or as it is for NULL. */
static void take(struct spir_converter *c, struct spir_value *result, unsigned index,
                 struct spir_type *type)
{
    LLVMValueRef source = LLVMGetOperand(c->instruction, index);
    add_operand(c, result, type ? value_as(c, source, type) : spir_convert_value(c, source));
}

/* Adds an operand as the type that it has in memory. */
static void take_plain(struct spir_converter *c, struct spir_value *result, unsigned index)
{
    take(c, result, index, spir_convert_type(c, LLVMTypeOf(LLVMGetOperand(c->instruction, index))));
}

static void take_pointer(struct spir_converter *c, struct spir_value *result, unsigned index,
                         LLVMTypeRef pointee)
{
    take(c, result, index, spir_pointer_like(c, LLVMGetOperand(c->instruction, index), pointee));
}

static void take_rest(struct spir_converter *c, struct spir_value *result, unsigned first)
{
    for (unsigned i = first; i < (unsigned)LLVMGetNumOperands(c->instruction); i++)
        take(c, result, i, NULL);
}

static unsigned flags_of(LLVMValueRef source)
{
    switch (ir_opcode(source)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
        return (LLVMGetNUW(source) ? SPIR_NO_UNSIGNED_WRAP : 0) |
               (LLVMGetNSW(source) ? SPIR_NO_SIGNED_WRAP : 0);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetExact(source) ? SPIR_EXACT : 0;
    case LLVMGetElementPtr:
        return LLVMIsInBounds(source) ? SPIR_IN_BOUNDS : 0;
    case LLVMLoad:
    case LLVMStore:
        return LLVMGetVolatile(source) ? SPIR_VOLATILE : 0;
    default:
        return 0;
    }
}

static void convert_access(struct spir_converter *c, LLVMValueRef source, struct spir_value *result)
{
    bool is_store = result->opcode == LLVMStore;
    if (LLVMGetOrdering(source) != LLVMAtomicOrderingNotAtomic)
        spir_refuse(c, "atomic loads and stores");
    if (is_store)
        take_plain(c, result, 0);
    take_pointer(c, result, is_store, ir_accessed_type(source));
    result->alignment = LLVMGetAlignment(source);
}

static struct spir_value *block_of(struct spir_converter *c, LLVMBasicBlockRef block)
{
    return map_get(&c->values, LLVMBasicBlockAsValue(block));
}

static void convert_branch(struct spir_converter *c, LLVMValueRef source, struct spir_value *result)
{
    bool is_switch = result->opcode == LLVMSwitch;
    if (is_switch || LLVMIsConditional(source))
        add_operand(c, result,
                    spir_convert_value(c, is_switch ? LLVMGetOperand(source, 0)
                                                    : LLVMGetCondition(source)));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(source) && !c->failed; i++) {
        add_operand(c, result, block_of(c, LLVMGetSuccessor(source, i)));
        if (is_switch && i > 0)
            LIST_PUSH(c->arena, result->numbers,
                      (uint64_t)LLVMConstIntGetSExtValue(LLVMGetSwitchCaseValue(source, i)));
    }
}

static struct spir_value *shuffle_mask(struct spir_converter *c, LLVMValueRef shuffle)
{
    LLVMTypeRef int_type = LLVMInt32TypeInContext(c->context);
    unsigned count = LLVMGetNumMaskElements(shuffle);
    LLVMValueRef *lanes = ARENA_NEW(c->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        int lane = LLVMGetMaskValue(shuffle, i);
        lanes[i] = lane < 0 ? LLVMGetUndef(int_type) : ir_int(int_type, lane);
    }
    return spir_convert_value(c, LLVMConstVector(lanes, count));
}

static unsigned argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(
        call, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

/* The memcpy of 3.2 has the pointers' types in its name, and their alignment as an argument. */
static void convert_copy(struct spir_converter *c, LLVMValueRef source, struct spir_value *result)
{
    unsigned to = argument_alignment(source, 0), from = argument_alignment(source, 1);
    add_operand(c, result, NULL);
    for (unsigned i = 0; i < 3; i++)
        take_plain(c, result, i);
    add_operand(c, result, spir_int32(c, to < from ? to : from));
    take_plain(c, result, 3);

    spir_types signature = {0};
    LIST_PUSH(c->arena, signature, result->type);
    for (unsigned i = 1; i < result->operands.count; i++)
        LIST_PUSH(c->arena, signature, result->operands.items[i]->type);
    const char *name =
        arena_format(c->arena, "llvm.memcpy.p%ui8.p%ui8.%s", (unsigned)signature.items[1]->number,
                     (unsigned)signature.items[2]->number, signature.items[3]->text);
    struct spir_global *function = spir_find_function(c, name);
    if (!function)
        function = spir_add_function(c, name, signature, false);
    result->operands.items[0] = &function->value;
}

static void convert_call(struct spir_converter *c, LLVMValueRef source, struct spir_value *result)
{
    if (ir_calls(source, "llvm.memcpy.p")) {
        convert_copy(c, source, result);
        return;
    }
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(source));
    if (!callee || LLVMGetCalledFunctionType(source) != LLVMGlobalGetValueType(callee))
        spir_refuse(c, "indirect calls and inline assembly");
    else if (!map_get(&c->values, callee))
        spir_refuse(c, arena_format(c->arena, "'%s'", ir_name(callee)));
    if (c->failed)
        return;

    struct spir_value *function = map_get(&c->values, callee);
    const spir_types *signature = &function->type->parts.items[0]->parts;
    add_operand(c, result, function);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(source); i++) {
        if (i + 1 < signature->count)
            take(c, result, i, signature->items[i + 1]);
        else
            take_plain(c, result, i);
    }
    result->attributes = spir_convert_attributes(c, source);
}

static void convert_operands(struct spir_converter *c, LLVMValueRef source,
                             struct spir_value *result)
{
    switch (result->opcode) {
    case LLVMPHI:
        break;
    case LLVMLoad:
    case LLVMStore:
        convert_access(c, source, result);
        break;
    case LLVMBr:
    case LLVMSwitch:
        convert_branch(c, source, result);
        break;
    case LLVMCall:
        convert_call(c, source, result);
        break;
    case LLVMAlloca:
        take_rest(c, result, 0);
        result->alignment = LLVMGetAlignment(source);
        break;
    case LLVMGetElementPtr:
        take_pointer(c, result, 0, LLVMGetGEPSourceElementType(source));
        take_rest(c, result, 1);
        break;
    case LLVMSelect:
        take(c, result, 0, NULL);
        take(c, result, 1, result->type);
        take(c, result, 2, result->type);
        break;
    case LLVMICmp:
    case LLVMFCmp:
        take(c, result, 0, NULL);
        take(c, result, 1, result->operands.items[0]->type);
        LIST_PUSH(c->arena, result->numbers,
                  result->opcode == LLVMICmp ? (uint64_t)LLVMGetICmpPredicate(source)
                                             : (uint64_t)LLVMGetFCmpPredicate(source));
        break;
    case LLVMShuffleVector:
        take_rest(c, result, 0);
        add_operand(c, result, shuffle_mask(c, source));
        break;
    case LLVMRet:
    case LLVMExtractValue:
    case LLVMInsertValue:
        for (int i = 0; i < LLVMGetNumOperands(source); i++)
            take_plain(c, result, (unsigned)i);
        for (unsigned i = 0; result->opcode != LLVMRet && i < LLVMGetNumIndices(source); i++)
            LIST_PUSH(c->arena, result->numbers, LLVMGetIndices(source)[i]);
        break;
    default:
        take_rest(c, result, 0);
    }
}

static void refuse_instruction(struct spir_converter *c, LLVMValueRef source)
{
    char *text = LLVMPrintValueToString(source);
    spir_refuse(c, arena_format(c->arena, "the instruction '%s'", text + strspn(text, " ")));
    LLVMDisposeMessage(text);
}

static void convert_instruction(struct spir_converter *c, LLVMValueRef source)
{
    c->instruction = source;
    /* In SPIR 1.2 the integer is the sampler. */
    if (strcmp(ir_callee_name(source), IR_SAMPLER_INITIALISER) == 0) {
        map_put(&c->values, source, spir_convert_value(c, LLVMGetOperand(source, 0)));
        return;
    }
    struct spir_value *result = new_instruction(c, ir_opcode(source), spir_type_of(c, source));
    if (!spir_operation(result->opcode))
        refuse_instruction(c, source);
    if (c->failed)
        return;
    result->name = name_of(source);
    result->flags = flags_of(source);
    convert_operands(c, source, result);
    add_operand(c, c->block, result);
    map_put(&c->values, source, result);
}

/* Any bitcast goes before the predecessor's terminator. Edges from one block share a value. */
static struct spir_value *incoming_value(struct spir_converter *c, const struct spir_value *phi,
                                         LLVMValueRef source, struct spir_value *from)
{
    for (unsigned i = 0; i < phi->operands.count; i += 2)
        if (phi->operands.items[i + 1] == from)
            return phi->operands.items[i];
    c->block = from;
    struct spir_value *terminator = from->operands.items[--from->operands.count];
    struct spir_value *value = value_as(c, source, phi->type);
    add_operand(c, from, terminator);
    return value;
}

static void complete_phi(struct spir_converter *c, LLVMValueRef source)
{
    struct spir_value *phi = map_get(&c->values, source);
    c->instruction = source;
    for (unsigned i = 0; i < LLVMCountIncoming(source); i++) {
        struct spir_value *from = block_of(c, LLVMGetIncomingBlock(source, i));
        if (!from)
            continue;
        add_operand(c, phi, incoming_value(c, phi, LLVMGetIncomingValue(source, i), from));
        add_operand(c, phi, from);
    }
}

typedef LIST(LLVMBasicBlockRef) block_list;

/* Makes the counterpart of each block that `block` leads to, and lists them in post-order. */
static void visit(struct spir_converter *c, LLVMBasicBlockRef block, block_list *order)
{
    struct spir_value *result = ARENA_NEW(c->arena, struct spir_value, 1);
    result->kind = SPIR_BLOCK;
    result->name = name_of(LLVMBasicBlockAsValue(block));
    map_put(&c->values, LLVMBasicBlockAsValue(block), result);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = LLVMGetNumSuccessors(terminator); i-- > 0;)
        if (!block_of(c, LLVMGetSuccessor(terminator, i)))
            visit(c, LLVMGetSuccessor(terminator, i), order);
    LIST_PUSH(c->arena, *order, block);
}

void spir_convert_body(struct spir_converter *c, LLVMValueRef source, struct spir_global *function)
{
    for (unsigned i = 0; i < function->parameters.count; i++) {
        function->parameters.items[i]->name = name_of(LLVMGetParam(source, i));
        map_put(&c->values, LLVMGetParam(source, i), function->parameters.items[i]);
    }
    block_list order = {0};
    visit(c, LLVMGetEntryBasicBlock(source), &order);
    for (unsigned i = order.count; i-- > 0;) {
        c->block = block_of(c, order.items[i]);
        LIST_PUSH(c->arena, function->blocks, c->block);
        IR_EACH_INSTRUCTION (instruction, order.items[i])
            if (!c->failed)
                convert_instruction(c, instruction);
    }
    for (unsigned i = 0; i < order.count && !c->failed; i++)
        IR_EACH_PHI (phi, order.items[i])
            complete_phi(c, phi);
    c->instruction = NULL;
}

#include "ir/llvm_helpers.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

ir_values ir_instructions(struct arena *arena, LLVMValueRef function)
{
    ir_values all = {0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            LIST_PUSH(arena, all, instruction);
    return all;
}

ir_values ir_users(struct arena *arena, LLVMValueRef value)
{
    ir_values users = {0};
    IR_EACH_USE (use, value) {
        /* A user with several such operands is listed for the first alone. */
        LLVMValueRef user = LLVMGetUser(use);
        unsigned first = 0;
        while (LLVMGetOperand(user, first) != value)
            first++;
        if (LLVMGetOperandUse(user, first) == use)
            LIST_PUSH(arena, users, user);
    }
    return users;
}

LLVMValueRef ir_only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool ir_name_starts_with(LLVMValueRef value, const char *prefix)
{
    return strncmp(ir_name(value), prefix, strlen(prefix)) == 0;
}

bool ir_is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return !LLVMIsDeclaration(function) &&
           (convention == LLVMSPIRKERNELCallConv || convention == LLVMPTXKernelCallConv ||
            convention == LLVMAMDGPUKERNELCallConv);
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

const char *ir_callee_name(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? ir_name(LLVMGetCalledValue(value)) : "";
}

bool ir_calls(LLVMValueRef value, const char *prefix)
{
    return LLVMIsACallInst(value) && ir_name_starts_with(LLVMGetCalledValue(value), prefix);
}

bool ir_is_min_or_max(LLVMValueRef call)
{
    return ir_calls(call, "llvm.smin.") || ir_calls(call, "llvm.smax.") ||
           ir_calls(call, "llvm.umin.") || ir_calls(call, "llvm.umax.");
}

bool ir_is_hint(LLVMValueRef value)
{
    static const char *const hints[] = {
        "llvm.lifetime.",      "llvm.assume",   "llvm.experimental.noalias.",
        "llvm.var.annotation", "llvm.prefetch", "llvm.donothing"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (ir_calls(value, hints[i]))
            return true;
    return false;
}

bool ir_constant_int(LLVMValueRef value, int64_t *result)
{
    if (!LLVMIsAConstantInt(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return false;
    *result = LLVMConstIntGetSExtValue(value);
    return true;
}

LLVMValueRef ir_address_of(LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    default:
        return NULL;
    }
}

LLVMTypeRef ir_accessed_type(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMTypeOf(instruction);
    return LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 0 : 1));
}

bool ir_is_plain_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

unsigned ir_argument_alignment(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(
        call, argument + 1, LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1));
    return align ? (unsigned)LLVMGetEnumAttributeValue(align) : 1;
}

LLVMValueRef ir_first_non_phi(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef ir_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == from)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

struct location ir_location(struct arena *arena, LLVMValueRef instruction)
{
    while (instruction && !LLVMGetDebugLocLine(instruction))
        instruction = LLVMGetPreviousInstruction(instruction);
    if (!instruction)
        return NOWHERE;
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    return (struct location){arena_strndup(arena, file, length), LLVMGetDebugLocLine(instruction),
                             LLVMGetDebugLocColumn(instruction)};
}

LLVMContextRef ir_context(LLVMValueRef value)
{
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

LLVMTargetDataRef ir_layout(LLVMValueRef function)
{
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
}

void ir_position_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

static LLVMValueRef repeat_to_fill(LLVMTypeRef type, LLVMValueRef element)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return element;
    unsigned count = LLVMGetVectorSize(type);
    LLVMValueRef elements[count];
    for (unsigned i = 0; i < count; i++)
        elements[i] = element;
    return LLVMConstVector(elements, count);
}

LLVMValueRef ir_int(LLVMTypeRef type, int64_t value)
{
    LLVMTypeRef element = ir_scalar_type(type);
    unsigned bits = LLVMGetIntTypeWidth(element);
    uint64_t pattern = bits < 64 ? (uint64_t)value & ((UINT64_C(1) << bits) - 1) : (uint64_t)value;
    return repeat_to_fill(type, LLVMConstInt(element, pattern, bits >= 64));
}

LLVMValueRef ir_real(LLVMTypeRef type, double value)
{
    return repeat_to_fill(type, LLVMConstReal(ir_scalar_type(type), value));
}

LLVMTypeRef ir_like(LLVMTypeRef type, LLVMTypeRef element)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return element;
    return LLVMVectorType(element, LLVMGetVectorSize(type));
}

LLVMTypeRef ir_scalar_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

LLVMValueRef ir_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned lanes)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(ir_context(scalar));
    LLVMValueRef nothing = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    LLVMValueRef first = LLVMBuildInsertElement(builder, nothing, scalar, ir_int(i32, 0), "");
    return LLVMBuildShuffleVector(builder, first, nothing,
                                  LLVMConstNull(LLVMVectorType(i32, lanes)), "");
}

LLVMValueRef ir_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset)
{
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(ir_context(pointer)), pointer, &offset, 1,
                         "");
}

LLVMValueRef ir_variable(LLVMBuilderRef builder, LLVMTypeRef type, const char *name)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(ir_context(function));
    LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(at_entry, type, name);
    LLVMDisposeBuilder(at_entry);
    return variable;
}

LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *args,
                     unsigned count)
{
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, args, count, "");
}

LLVMValueRef ir_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads,
                          unsigned overload_count, LLVMValueRef *args, unsigned count)
{
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id);
    return ir_call(builder, LLVMGetIntrinsicDeclaration(module, id, overloads, overload_count),
                   args, count);
}

LLVMValueRef ir_binary_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef left,
                                 LLVMValueRef right)
{
    LLVMTypeRef type = LLVMTypeOf(left);
    return ir_intrinsic(builder, name, &type, 1, (LLVMValueRef[]){left, right}, 2);
}

void ir_set_likely(LLVMValueRef branch, bool taken)
{
    static const char kind[] = "branch_weights";
    LLVMContextRef context = ir_context(branch);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context, kind, sizeof kind - 1),
                                 LLVMValueAsMetadata(ir_int(i32, taken ? 2000 : 1)),
                                 LLVMValueAsMetadata(ir_int(i32, taken ? 1 : 2000))};
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, "prof", 4),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, weights, 3)));
}

static unsigned attribute_kind(const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    assert(kind);
    return kind;
}

LLVMAttributeRef ir_attribute(LLVMContextRef context, const char *name, uint64_t value)
{
    return LLVMCreateEnumAttribute(context, attribute_kind(name), value);
}

LLVMAttributeRef ir_get_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

void ir_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                      uint64_t value)
{
    LLVMAddAttributeAtIndex(function, index, ir_attribute(ir_context(function), name, value));
}

void ir_set_text_attribute(LLVMValueRef function, const char *key, const char *value)
{
    LLVMAddAttributeAtIndex(function, IR_FUNCTION,
                            LLVMCreateStringAttribute(ir_context(function), key,
                                                      (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

void ir_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

int64_t ir_access_size(LLVMValueRef access)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(access));
    return (int64_t)LLVMStoreSizeOfType(ir_layout(function), ir_accessed_type(access));
}

bool ir_is_signed(LLVMIntPredicate predicate)
{
    return predicate >= LLVMIntSGT;
}

/* Rewrite what LLVM IR can say and SPIR-V 1.0 cannot. */
#include "ir/passes.h"
#include "portable/spirv/writer.h"
#include "support/map.h"

#include <string.h>

/* Returns 0 for what is not a vector. */
static unsigned lanes_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

static bool is_odd_vector(LLVMTypeRef type)
{
    unsigned lanes = lanes_of(type);
    if (!lanes)
        return false;
    LLVMTypeRef element = LLVMGetElementType(type);
    unsigned bits =
        LLVMGetTypeKind(element) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(element) : 32;
    return lanes == 1 || (lanes > 4 && lanes != 8 && lanes != 16) || (bits & (bits - 1)) ||
           bits == 2 || bits == 4 || LLVMGetTypeKind(element) == LLVMPointerTypeKind;
}

/* Goes through the lane, which lets the scalariser take a one-element vector apart. */
static LLVMValueRef lower_bit_cast(LLVMBuilderRef builder, LLVMValueRef cast)
{
    LLVMValueRef value = LLVMGetOperand(cast, 0);
    LLVMValueRef zero = ir_int(LLVMInt32TypeInContext(ir_context(cast)), 0);
    LLVMTypeRef to = LLVMTypeOf(cast);
    if (lanes_of(LLVMTypeOf(value)) == 1)
        value = LLVMBuildExtractElement(builder, value, zero, "");
    else if (lanes_of(to) != 1)
        return NULL;
    if (lanes_of(to) != 1)
        return LLVMBuildBitCast(builder, value, to, "");
    value = LLVMBuildBitCast(builder, value, ir_scalar_type(to), "");
    return LLVMBuildInsertElement(builder, LLVMGetPoison(to), value, zero, "");
}

/* Returns what replaces `instruction`, or NULL. */
static LLVMValueRef lower(struct spirv_writer *writer, LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMFreeze: {
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        return LLVMIsUndef(value) ? LLVMConstNull(LLVMTypeOf(value)) : value;
    }
    case LLVMCall:
        return spirv_lower_intrinsic(writer, instruction);
    case LLVMBitCast:
        return lower_bit_cast(writer->builder, instruction);
    default:
        return NULL;
    }
}

static void lower_instructions(struct spirv_writer *writer, LLVMValueRef function)
{
    ir_values instructions = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        ir_position_before(writer->builder, instruction);
        LLVMValueRef replacement = lower(writer, instruction);
        if (replacement)
            ir_replace(instruction, replacement);
        else if (ir_is_hint(instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
}

static bool has_odd_vector(LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (is_odd_vector(LLVMTypeOf(instruction)))
                return true;
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (is_odd_vector(LLVMTypeOf(LLVMGetOperand(instruction, i))))
                    return true;
        }
    }
    return false;
}

/* OpPhi may name a predecessor only once, and LLVM names it for each case of a switch. */
static bool has_shared_edge(struct arena *arena, LLVMValueRef function)
{
    struct map last_source = {.arena = arena};
    IR_EACH_BLOCK (block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(end, i);
            if (map_get(&last_source, target) == block &&
                LLVMIsAPHINode(LLVMGetFirstInstruction(target)))
                return true;
            map_put(&last_source, target, block);
        }
    }
    return false;
}

/* Before version 1.4, a choice between vectors takes a vector of conditions. */
static void spread_conditions(LLVMBuilderRef builder, LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            unsigned lanes = lanes_of(LLVMTypeOf(instruction));
            if (!LLVMIsASelectInst(instruction) || !lanes)
                continue;
            LLVMValueRef condition = LLVMGetOperand(instruction, 0);
            ir_position_before(builder, instruction);
            if (!lanes_of(LLVMTypeOf(condition)))
                LLVMSetOperand(instruction, 0, ir_splat(builder, condition, lanes));
        }
    }
}

void spirv_position_after_variables(LLVMBuilderRef builder, LLVMValueRef start)
{
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    ir_position_before(builder, start);
}

/* The back end keeps an alignment in a signed byte. An access may claim less than it has, and a
 * variable gets its own back from a stand-in. */
static void limit_alignments(struct spirv_writer *writer, LLVMValueRef function)
{
    const unsigned most = 64;
    LLVMTypeRef nothing = LLVMVoidTypeInContext(ir_context(function));
    ir_values instructions = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef value = instructions.items[i];
        if (!(LLVMIsAAllocaInst(value) || ir_address_of(value)) || LLVMGetAlignment(value) <= most)
            continue;
        if (LLVMIsAAllocaInst(value)) {
            struct spirv_operation align = {.op = SpvOpDecorate,
                                            .literal = LLVMGetAlignment(value)};
            spirv_position_after_variables(writer->builder, value);
            spirv_call(writer, align, NULL, nothing, &value, 1);
        }
        LLVMSetAlignment(value, most);
    }
}

/* The back end gives OpConstantNull an operand too many for `event_t event = 0`. */
static void hide_null_events(struct spirv_writer *writer, LLVMValueRef function)
{
    spirv_position_after_variables(writer->builder,
                                   LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    ir_values instructions = ir_instructions(writer->arena, function);
    for (unsigned i = 0; i < instructions.count; i++) {
        for (int k = 0; k < LLVMGetNumOperands(instructions.items[i]); k++) {
            LLVMValueRef operand = LLVMGetOperand(instructions.items[i], k);
            LLVMTypeRef type = LLVMTypeOf(operand);
            if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind && LLVMIsNull(operand))
                LLVMSetOperand(instructions.items[i], k,
                               spirv_call(writer, (struct spirv_operation){.op = SpvOpConstantNull},
                                          NULL, type, NULL, 0));
        }
    }
}

/* An instruction has under 65536 words, so a longer table becomes a struct of shorter ones. */
static void divide_table(struct spirv_writer *writer, LLVMValueRef table)
{
    const unsigned most = 32768;
    LLVMValueRef value = LLVMGetInitializer(table);
    if (!LLVMIsAConstantDataArray(value) && !LLVMIsAConstantArray(value))
        return;
    ir_values parts = {0}, elements = {0};
    uint64_t length = LLVMGetArrayLength2(LLVMTypeOf(value));
    for (unsigned i = 0; length > most && i < length; i++) {
        LIST_PUSH(writer->arena, elements, LLVMGetAggregateElement(value, i));
        if (elements.count < most && i + 1 < length)
            continue;
        LIST_PUSH(writer->arena, parts,
                  LLVMConstArray2(LLVMTypeOf(elements.items[0]), elements.items, elements.count));
        elements.count = 0;
    }
    if (!parts.count)
        return;
    value = LLVMConstStructInContext(ir_context(table), parts.items, parts.count, false);
    LLVMValueRef divided = LLVMAddGlobalInAddressSpace(
        writer->module, LLVMTypeOf(value), "", LLVMGetPointerAddressSpace(LLVMTypeOf(table)));
    LLVMSetInitializer(divided, value);
    LLVMSetGlobalConstant(divided, LLVMIsGlobalConstant(table));
    LLVMSetLinkage(divided, LLVMGetLinkage(table));
    LLVMSetAlignment(divided, LLVMGetAlignment(table));
    const char *name = arena_strdup(writer->arena, ir_name(table));
    LLVMReplaceAllUsesWith(table, divided);
    LLVMDeleteGlobal(table);
    LLVMSetValueName2(divided, name, strlen(name));
}

void spirv_legalise(struct spirv_writer *writer)
{
    for (LLVMValueRef variable = LLVMGetFirstGlobal(writer->module), next; variable;
         variable = next) {
        next = LLVMGetNextGlobal(variable);
        divide_table(writer, variable);
    }
    IR_EACH_FUNCTION (function, writer->module) {
        if (LLVMIsDeclaration(function))
            continue;
        lower_instructions(writer, function);
        spirv_split_integers(writer, function);
        if (has_odd_vector(function))
            ir_run_on_function(function, "scalarizer<load-store>", NULL);
        if (has_shared_edge(writer->arena, function))
            ir_run_on_function(function, "break-crit-edges", NULL);
        spirv_widen_integers(writer, function);
        spread_conditions(writer->builder, function);
        hide_null_events(writer, function);
        limit_alignments(writer, function);
        spirv_keep_variable_types(writer, function);
    }
    ir_run_on_module(writer->module, "function(adce),strip-dead-prototypes", NULL);
}

/* Instructions that LLVM's back end cannot write, or writes wrongly, hidden from it as calls.
 *
 *   in the IR:   %old = call i32 @ioc.spirv.3.atomic_min(ptr %p, i32 1, i32 0, i32 %x)
 *   from LLVM:   %old = OpFunctionCall %uint %stand_in_3 %p %uint_1 %uint_0 %x
 *   in the end:  %old = OpAtomicUMin %uint %p %uint_1 %uint_0 %x
 */
#include "ir/mangle.h"
#include "portable/spirv/writer.h"

#include <stdlib.h>
#include <string.h>

/* No name in OpenCL C has a dot. */
#define PREFIX "ioc.spirv."

static bool same_operation(const struct spirv_operation *a, const struct spirv_operation *b)
{
    return a->op == b->op && a->extended == b->extended && a->pointee == b->pointee &&
           a->has_literal == b->has_literal && a->literal == b->literal &&
           a->has_rounding == b->has_rounding && a->rounding == b->rounding &&
           a->saturates == b->saturates && a->count == b->count &&
           strcmp(a->kernel ? a->kernel : "", b->kernel ? b->kernel : "") == 0;
}

static const char *stand_in_name(struct spirv_writer *writer, struct spirv_operation operation,
                                 LLVMValueRef like, LLVMTypeRef type)
{
    for (unsigned i = 0; i < writer->stand_ins.count; i++) {
        const struct spirv_stand_in *other = &writer->stand_ins.items[i];
        if (other->type == type && same_operation(&other->operation, &operation))
            return other->name;
    }
    const char *name = arena_format(writer->arena, PREFIX "%u.%s", writer->stand_ins.count,
                                    like ? ir_unmangled_name(writer->arena, ir_name(like)) : "");
    LIST_PUSH(writer->arena, writer->stand_ins, (struct spirv_stand_in){operation, name, type});
    return name;
}

static void copy_effects(LLVMValueRef from, LLVMValueRef to)
{
    static const char *const names[] = {"memory", "convergent", "nounwind", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        LLVMAttributeRef attribute = ir_get_attribute(from, IR_FUNCTION, names[i]);
        if (attribute)
            LLVMAddAttributeAtIndex(to, IR_FUNCTION, attribute);
    }
}

LLVMValueRef spirv_call(struct spirv_writer *writer, struct spirv_operation operation,
                        LLVMValueRef like, LLVMTypeRef result, LLVMValueRef *args, unsigned count)
{
    LLVMTypeRef *params = ARENA_NEW(writer->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        params[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, params, count, false);
    const char *name = stand_in_name(writer, operation, like, type);
    LLVMValueRef function = LLVMGetNamedFunction(writer->module, name);
    if (!function) {
        function = LLVMAddFunction(writer->module, name, type);
        if (like)
            copy_effects(like, function);
    }
    return LLVMBuildCall2(writer->builder, type, function, args, count, "");
}

static void mark_block(struct spirv_writer *writer, LLVMBasicBlockRef block)
{
    LLVMContextRef context = LLVMGetModuleContext(writer->module);
    struct location last = NOWHERE;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction) ||
            !LLVMGetDebugLocLine(instruction))
            continue;
        struct location here = ir_location(writer->arena, instruction);
        if (!here.file || (last.file && here.line == last.line && !strcmp(here.file, last.file)))
            continue;
        LLVMValueRef index = ir_int(LLVMInt32TypeInContext(context), writer->lines.count);
        LIST_PUSH(writer->arena, writer->lines, here);
        ir_position_before(writer->builder, instruction);
        spirv_call(writer, (struct spirv_operation){.op = SpvOpLine}, NULL,
                   LLVMVoidTypeInContext(context), &index, 1);
        last = here;
    }
}

void spirv_mark_lines(struct spirv_writer *writer)
{
    IR_EACH_FUNCTION (function, writer->module)
        IR_EACH_BLOCK (block, function)
            mark_block(writer, block);
}

static uint32_t translate_type(struct spirv_binary *binary, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return spirv_type(binary, SpvOpTypeInt, SPIRV_WORDS(bits, 0));
    }
    case LLVMHalfTypeKind:
        return spirv_type(binary, SpvOpTypeFloat, SPIRV_WORDS(16));
    case LLVMFloatTypeKind:
        return spirv_type(binary, SpvOpTypeFloat, SPIRV_WORDS(32));
    case LLVMDoubleTypeKind:
        return spirv_type(binary, SpvOpTypeFloat, SPIRV_WORDS(64));
    case LLVMVectorTypeKind: {
        uint32_t element = translate_type(binary, LLVMGetElementType(type));
        unsigned count = LLVMGetVectorSize(type);
        return spirv_type(binary, SpvOpTypeVector, SPIRV_WORDS(element, count));
    }
    default:
        return spirv_type(binary, SpvOpTypeEvent, NULL, 0);
    }
}

static void resolve_line(const struct spirv_writer *writer, struct spirv_binary *binary,
                         const struct spirv_instruction *call)
{
    const struct spirv_instruction *index = spirv_definition(binary, call->operands.items[1]);
    struct location where =
        writer->lines.items[index->op == SpvOpConstant ? index->operands.items[0] : 0];
    uint32_t file = spirv_named(binary, SPIRV_STRINGS, SpvOpString, where.file);
    spirv_add(binary, SPIRV_CODE, SpvOpLine, SPIRV_WORDS(file, where.line, where.column));
}

static void resolve_alignment(struct spirv_binary *binary, const struct spirv_instruction *call,
                              uint32_t alignment)
{
    const struct spirv_instruction *variable = spirv_definition(binary, call->operands.items[1]);
    while (variable->op == SpvOpBitcast)
        variable = spirv_definition(binary, variable->operands.items[0]);
    for (unsigned i = 0; i < binary->sections[SPIRV_DECORATIONS].count; i++) {
        const struct spirv_instruction *note = binary->sections[SPIRV_DECORATIONS].items[i];
        uint32_t *words = note->operands.items;
        if (note->op == SpvOpDecorate && words[0] == variable->id &&
            words[1] == SpvDecorationAlignment)
            words[2] = alignment;
    }
}

static void decorate(struct spirv_binary *binary, const struct spirv_operation *operation,
                     uint32_t id)
{
    if (operation->saturates)
        spirv_add(binary, SPIRV_DECORATIONS, SpvOpDecorate,
                  SPIRV_WORDS(id, SpvDecorationSaturatedConversion));
    if (operation->has_rounding)
        spirv_add(binary, SPIRV_DECORATIONS, SpvOpDecorate,
                  SPIRV_WORDS(id, SpvDecorationFPRoundingMode, operation->rounding));
}

static void resolve_call(struct spirv_binary *binary, const struct spirv_operation *operation,
                         struct spirv_instruction *call)
{
    if (operation->fit)
        operation->fit(binary, operation, call);
    spirv_words operands = {0};
    if (operation->op == SpvOpExtInst) {
        uint32_t set = spirv_named(binary, SPIRV_IMPORTS, SpvOpExtInstImport, "OpenCL.std");
        LIST_PUSH(binary->arena, operands, set);
        LIST_PUSH(binary->arena, operands, operation->extended);
    }
    uint32_t pointee = operation->pointee ? translate_type(binary, operation->pointee) : 0;
    for (unsigned i = 1; i < call->operands.count; i++) {
        uint32_t arg = call->operands.items[i];
        LIST_PUSH(binary->arena, operands,
                  pointee ? spirv_cast_pointer(binary, arg, pointee) : arg);
    }
    if (operation->has_literal)
        LIST_PUSH(binary->arena, operands, operation->literal);
    if (operation->op != SpvOpExtInst && spirv_definition(binary, call->type)->op == SpvOpTypeVoid)
        call->type = call->id = 0;
    call->op = operation->op;
    call->operands = operands;
    decorate(binary, operation, call->id);
    enum spirv_section section = call->op == SpvOpConstantNull ? SPIRV_GLOBALS : SPIRV_CODE;
    LIST_PUSH(binary->arena, binary->sections[section], call);
}

/* Returns a table by function id. */
static const struct spirv_operation **find_stand_ins(const struct spirv_writer *writer,
                                                     const struct spirv_binary *binary)
{
    const struct spirv_operation **table =
        ARENA_NEW(binary->arena, const struct spirv_operation *, binary->definitions.count);
    const spirv_instructions *names = &binary->sections[SPIRV_NAMES];
    for (unsigned i = 0; i < names->count; i++) {
        const struct spirv_instruction *name = names->items[i];
        if (name->op != SpvOpName || strncmp(spirv_string(name, 1), PREFIX, strlen(PREFIX)) != 0)
            continue;
        unsigned long index = strtoul(spirv_string(name, 1) + strlen(PREFIX), NULL, 10);
        if (index < writer->stand_ins.count)
            table[name->operands.items[0]] = &writer->stand_ins.items[index].operation;
    }
    return table;
}

void spirv_resolve_stand_ins(const struct spirv_writer *writer, struct spirv_binary *binary)
{
    const struct spirv_operation **table = find_stand_ins(writer, binary);
    spirv_instructions code = binary->sections[SPIRV_CODE];
    binary->sections[SPIRV_CODE] = (spirv_instructions){0};
    bool in_declaration = false;
    for (unsigned i = 0; i < code.count; i++) {
        struct spirv_instruction *instruction = code.items[i];
        if (instruction->op == SpvOpFunction)
            in_declaration = table[instruction->id] != NULL;
        const struct spirv_operation *operation =
            instruction->op == SpvOpFunctionCall ? table[instruction->operands.items[0]] : NULL;
        if (in_declaration)
            instruction->op = SpvOpNop;
        else if (!operation)
            LIST_PUSH(binary->arena, binary->sections[SPIRV_CODE], instruction);
        else if (operation->op == SpvOpLine)
            resolve_line(writer, binary, instruction);
        else if (operation->op == SpvOpDecorate)
            resolve_alignment(binary, instruction, operation->literal);
        else
            resolve_call(binary, operation, instruction);
    }
}

/* Initialisers that hold addresses, such as a table of strings.
 *
 * LLVM's back end gives their parts the wrong types, and reads an offset in bytes as one in
 * elements. So it sees such a variable as zeros, and we write the real value afterwards.
 */
#include "portable/spirv/writer.h"

#include <string.h>

/* Returns the variable that `pointer` is `offset` bytes into, or NULL for any other constant. */
static LLVMValueRef find_base(LLVMTargetDataRef layout, LLVMValueRef pointer, int64_t *offset)
{
    if (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast)
        return find_base(layout, LLVMGetOperand(pointer, 0), offset);
    if (!LLVMIsAConstantExpr(pointer) || LLVMGetConstOpcode(pointer) != LLVMGetElementPtr)
        return LLVMIsAGlobalVariable(pointer);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        int64_t index;
        if (!ir_constant_int(LLVMGetOperand(pointer, i), &index))
            return NULL;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            *offset += (int64_t)LLVMOffsetOfElement(layout, type, index);
            type = LLVMStructGetTypeAtIndex(type, index);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            *offset += index * (int64_t)LLVMABISizeOfType(layout, type);
        }
    }
    return find_base(layout, LLVMGetOperand(pointer, 0), offset);
}

static bool has_address(LLVMValueRef value)
{
    for (int i = 0; !LLVMIsAGlobalValue(value) && i < LLVMGetNumOperands(value); i++)
        if (has_address(LLVMGetOperand(value, i)))
            return true;
    return LLVMIsAGlobalValue(value) != NULL;
}

void spirv_hide_initialisers(struct spirv_writer *writer)
{
    for (LLVMValueRef variable = LLVMGetFirstGlobal(writer->module); variable;
         variable = LLVMGetNextGlobal(variable)) {
        if (!*ir_name(variable))
            LLVMSetValueName2(variable, "unnamed", strlen("unnamed"));
        LLVMValueRef value = LLVMGetInitializer(variable);
        if (!value || ir_name_starts_with(variable, "llvm.") || !has_address(value))
            continue;
        LIST_PUSH(writer->arena, writer->initialisers, (struct spirv_initialiser){variable, value});
        LLVMSetInitializer(variable, LLVMConstNull(LLVMTypeOf(value)));
    }
}

struct restorer {
    const struct spirv_writer *writer;
    struct spirv_binary *binary;
    LLVMTargetDataRef layout;
    bool *started; /* for each of the writer's initialisers */
    bool failed;
};

static uint32_t restore(struct restorer *restorer, LLVMValueRef variable);

static uint32_t add(struct restorer *restorer, SpvOp op, uint32_t type, const uint32_t *operands,
                    unsigned count)
{
    return spirv_add_value(restorer->binary, SPIRV_GLOBALS, op, type, operands, count)->id;
}

static uint32_t write_number(struct restorer *restorer, uint32_t type, uint64_t bits)
{
    bool is_long = spirv_definition(restorer->binary, type)->operands.items[0] > 32;
    return add(restorer, SpvOpConstant, type, (const uint32_t[]){bits, bits >> 32}, 1 + is_long);
}

static uint32_t write_address(struct restorer *restorer, LLVMValueRef pointer)
{
    struct spirv_binary *binary = restorer->binary;
    int64_t offset = 0;
    LLVMValueRef base = find_base(restorer->layout, pointer, &offset);
    uint32_t id = base ? restore(restorer, base) : 0;
    if (!id) {
        restorer->failed = true;
        return 0;
    }
    uint32_t storage = spirv_definition(binary, id)->operands.items[0];
    uint32_t byte = spirv_type(binary, SpvOpTypeInt, SPIRV_WORDS(8, 0));
    uint32_t type = spirv_type(binary, SpvOpTypePointer, SPIRV_WORDS(storage, byte));
    id = add(restorer, SpvOpSpecConstantOp, type, SPIRV_WORDS(SpvOpBitcast, id));
    if (offset) {
        uint32_t index_type = spirv_type(binary, SpvOpTypeInt, SPIRV_WORDS(32, 0));
        uint32_t index = write_number(restorer, index_type, offset);
        id = add(restorer, SpvOpSpecConstantOp, type, SPIRV_WORDS(SpvOpPtrAccessChain, id, index));
    }
    if (LLVMTypeOf(pointer) == LLVMTypeOf(base))
        return id;
    type = spirv_type(binary, SpvOpTypePointer, SPIRV_WORDS(SpvStorageClassGeneric, byte));
    return add(restorer, SpvOpSpecConstantOp, type, SPIRV_WORDS(SpvOpPtrCastToGeneric, id));
}

static uint32_t write_value(struct restorer *restorer, LLVMValueRef value, uint32_t type);

static uint32_t write_composite(struct restorer *restorer, LLVMValueRef value, uint32_t type)
{
    const struct spirv_instruction *definition = spirv_definition(restorer->binary, type);
    spirv_words parts = {0};
    for (LLVMValueRef part; (part = LLVMGetAggregateElement(value, parts.count));) {
        unsigned member = definition->op == SpvOpTypeStruct ? parts.count : 0;
        uint32_t id = write_value(restorer, part, definition->operands.items[member]);
        LIST_PUSH(restorer->binary->arena, parts, id);
    }
    return add(restorer, has_address(value) ? SpvOpSpecConstantComposite : SpvOpConstantComposite,
               type, parts.items, parts.count);
}

static uint32_t write_value(struct restorer *restorer, LLVMValueRef value, uint32_t type)
{
    LLVMTypeRef own_type = LLVMTypeOf(value);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return add(restorer, SpvOpConstantNull, type, NULL, 0);
    if (LLVMGetTypeKind(own_type) == LLVMPointerTypeKind) {
        uint32_t address = write_address(restorer, value);
        if (spirv_definition(restorer->binary, address)->type == type)
            return address;
        return add(restorer, SpvOpSpecConstantOp, type, SPIRV_WORDS(SpvOpBitcast, address));
    }
    if (LLVMIsAConstantExpr(value)) {
        restorer->failed |= LLVMGetConstOpcode(value) != LLVMPtrToInt;
        uint32_t address = write_address(restorer, LLVMGetOperand(value, 0));
        return add(restorer, SpvOpSpecConstantOp, type, SPIRV_WORDS(SpvOpConvertPtrToU, address));
    }
    SpvOp kind = spirv_definition(restorer->binary, type)->op;
    if (kind != SpvOpTypeInt && kind != SpvOpTypeFloat)
        return write_composite(restorer, value, type);
    unsigned bits = LLVMSizeOfTypeInBits(restorer->layout, own_type);
    value = LLVMConstBitCast(value, LLVMIntTypeInContext(LLVMGetTypeContext(own_type), bits));
    return write_number(restorer, type, LLVMConstIntGetZExtValue(value));
}

/* Returns its place among the globals, or NULL. */
static struct spirv_instruction **find_variable(const struct spirv_binary *binary, const char *name)
{
    const spirv_instructions *names = &binary->sections[SPIRV_NAMES];
    const spirv_instructions *globals = &binary->sections[SPIRV_GLOBALS];
    for (unsigned i = 0; i < names->count; i++) {
        if (names->items[i]->op != SpvOpName || strcmp(spirv_string(names->items[i], 1), name) != 0)
            continue;
        for (unsigned k = 0; k < globals->count; k++)
            if (globals->items[k]->op == SpvOpVariable &&
                globals->items[k]->id == names->items[i]->operands.items[0])
                return &globals->items[k];
    }
    return NULL;
}

/* A variable must follow its value, so it is taken out while that is written. One that holds its
 * own address is then not found, and SPIR-V indeed cannot say it. Returns the id, or 0. */
static uint32_t restore(struct restorer *restorer, LLVMValueRef variable)
{
    struct spirv_binary *binary = restorer->binary;
    struct spirv_instruction **place = find_variable(binary, ir_name(variable));
    if (!place)
        return 0;
    struct spirv_instruction *instruction = *place;
    for (unsigned i = 0; i < restorer->writer->initialisers.count; i++) {
        const struct spirv_initialiser *hidden = &restorer->writer->initialisers.items[i];
        if (hidden->variable != variable || restorer->started[i])
            continue;
        restorer->started[i] = true;
        *place = ARENA_NEW(binary->arena, struct spirv_instruction, 1); /* an OpNop */
        uint32_t type = spirv_definition(binary, instruction->type)->operands.items[1];
        uint32_t value = write_value(restorer, hidden->value, type);
        instruction->operands.count = 1;
        LIST_PUSH(binary->arena, instruction->operands, value);
        LIST_PUSH(binary->arena, binary->sections[SPIRV_GLOBALS], instruction);
        LLVMSetInitializer(variable, hidden->value);
    }
    return instruction->id;
}

bool spirv_restore_initialisers(const struct spirv_writer *writer, struct spirv_binary *binary,
                                struct diag *diag)
{
    struct restorer restorer = {writer, binary, LLVMGetModuleDataLayout(writer->module),
                                ARENA_NEW(writer->arena, bool, writer->initialisers.count), false};
    for (unsigned i = 0; i < writer->initialisers.count; i++) {
        LLVMValueRef variable = writer->initialisers.items[i].variable;
        restore(&restorer, variable);
        if (restorer.failed) {
            diag_error(diag, NOWHERE,
                       "SPIR-V cannot express an address in the initial value of '%s'",
                       ir_name(variable));
            return false;
        }
    }
    return true;
}

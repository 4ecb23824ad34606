/* Function bodies.
 *
 * An operand is its distance back from the instruction. One that lies ahead would need its type
 * too, but the order of the blocks leaves such operands to phis, which have a form of their own.
 */
#include "portable/spir/bitcode/blocks.h"

#include <assert.h>

enum {
    BLOCK_COUNT = 1,
    BINARY = 2,
    CAST = 3,
    GEP = 4,
    EXTRACT_ELEMENT = 6,
    INSERT_ELEMENT = 7,
    SHUFFLE = 8,
    RETURN = 10,
    BRANCH = 11,
    SWITCH = 12,
    UNREACHABLE = 15,
    PHI = 16,
    ALLOCA = 19,
    LOAD = 20,
    STORE = 24,
    EXTRACT_VALUE = 26,
    INSERT_VALUE = 27,
    COMPARE = 28,
    SELECT = 29,
    IN_BOUNDS_GEP = 30,
    CALL = 34
};

enum {
    SWITCH_MAGIC = 0x4B5
};

/* The records that are an instruction's operands and then its numbers. */
static const struct {
    LLVMOpcode opcode;
    unsigned code;
} plain_records[] = {
    {LLVMRet, RETURN},
    {LLVMUnreachable, UNREACHABLE},
    {LLVMGetElementPtr, GEP},
    {LLVMICmp, COMPARE},
    {LLVMFCmp, COMPARE},
    {LLVMExtractElement, EXTRACT_ELEMENT},
    {LLVMInsertElement, INSERT_ELEMENT},
    {LLVMShuffleVector, SHUFFLE},
    {LLVMExtractValue, EXTRACT_VALUE},
    {LLVMInsertValue, INSERT_VALUE},
};

static void add_operand(struct bit_stream *stream, const struct spir_value *instruction,
                        unsigned index)
{
    const struct spir_value *operand = instruction->operands.items[index];
    assert(operand->kind == SPIR_BLOCK || operand->id < instruction->id);
    bit_stream_add(stream,
                   operand->kind == SPIR_BLOCK ? operand->id : instruction->id - operand->id);
}

static void add_operands(struct bit_stream *stream, const struct spir_value *instruction)
{
    for (unsigned i = 0; i < instruction->operands.count; i++)
        add_operand(stream, instruction, i);
}

/* Each function below adds a record's operands and returns its code. */

static unsigned add_binary(struct bit_stream *stream, const struct spir_value *instruction)
{
    add_operands(stream, instruction);
    bit_stream_add(stream, spir_operation(instruction->opcode)->code);
    if (instruction->flags)
        bit_stream_add(stream, instruction->flags & SPIR_EXACT ? 1 : instruction->flags);
    return BINARY;
}

static unsigned add_cast(struct bit_stream *stream, const struct spir_value *instruction)
{
    add_operands(stream, instruction);
    bit_stream_add(stream, instruction->type->id);
    bit_stream_add(stream, spir_operation(instruction->opcode)->code);
    return CAST;
}

/* For a branch and a select, whose condition goes last. */
static unsigned add_choice(struct bit_stream *stream, const struct spir_value *instruction)
{
    for (unsigned i = 1; i < instruction->operands.count; i++)
        add_operand(stream, instruction, i);
    add_operand(stream, instruction, 0);
    return instruction->opcode == LLVMBr ? BRANCH : SELECT;
}

/* In 3.2 a case is a list of ranges, and the reader checks a hash of the lists' lengths. */
static unsigned add_switch(struct bit_stream *stream, const struct spir_value *instruction)
{
    unsigned cases = instruction->numbers.count;
    uint16_t hash = (uint16_t)(cases ^ cases >> 16);
    for (unsigned i = 0; i < cases; i++)
        hash = (uint16_t)(hash << 1 ^ 1);
    bit_stream_add(stream, (uint64_t)SWITCH_MAGIC << 16 | hash);
    bit_stream_add(stream, instruction->operands.items[0]->type->id);
    add_operand(stream, instruction, 0);
    add_operand(stream, instruction, 1);
    bit_stream_add(stream, cases);
    for (unsigned i = 0; i < cases; i++) {
        bit_stream_add(stream, 1); /* one range */
        bit_stream_add(stream, 1); /* which is a single number */
        bit_stream_add_signed(stream, (int64_t)instruction->numbers.items[i]);
        add_operand(stream, instruction, 2 + i);
    }
    return SWITCH;
}

static unsigned add_phi(struct bit_stream *stream, const struct spir_value *phi)
{
    bit_stream_add(stream, phi->type->id);
    for (unsigned i = 0; i < phi->operands.count; i += 2) {
        bit_stream_add_signed(stream, (int64_t)phi->id - phi->operands.items[i]->id);
        add_operand(stream, phi, i + 1);
    }
    return PHI;
}

static unsigned add_alloca(struct bit_stream *stream, const struct spir_value *instruction)
{
    const struct spir_value *count = instruction->operands.items[0];
    bit_stream_add(stream, instruction->type->id);
    bit_stream_add(stream, count->type->id);
    bit_stream_add(stream, count->id);
    bit_stream_add(stream, spir_encode_alignment(instruction->alignment));
    return ALLOCA;
}

static unsigned add_access(struct bit_stream *stream, const struct spir_value *instruction)
{
    for (unsigned i = instruction->operands.count; i-- > 0;)
        add_operand(stream, instruction, i);
    bit_stream_add(stream, spir_encode_alignment(instruction->alignment));
    bit_stream_add(stream, (instruction->flags & SPIR_VOLATILE) != 0);
    return instruction->opcode == LLVMLoad ? LOAD : STORE;
}

static unsigned add_call(struct bit_stream *stream, const struct spir_value *call)
{
    bit_stream_add(stream, call->attributes ? call->attributes->id : 0);
    bit_stream_add(stream, (uint64_t)call->operands.items[0]->convention << 1);
    add_operands(stream, call);
    return CALL;
}

static unsigned add_plain(struct bit_stream *stream, const struct spir_value *instruction)
{
    add_operands(stream, instruction);
    for (unsigned i = 0; i < instruction->numbers.count; i++)
        bit_stream_add(stream, instruction->numbers.items[i]);
    unsigned code = 0;
    for (size_t i = 0; i < COUNT_OF(plain_records); i++)
        if (plain_records[i].opcode == instruction->opcode)
            code = plain_records[i].code;
    assert(code);
    return instruction->flags & SPIR_IN_BOUNDS ? IN_BOUNDS_GEP : code;
}

static unsigned add_instruction(struct bit_stream *stream, const struct spir_value *instruction)
{
    if (spir_operation(instruction->opcode)->group == SPIR_BINARY)
        return add_binary(stream, instruction);
    if (spir_operation(instruction->opcode)->group == SPIR_CAST)
        return add_cast(stream, instruction);
    switch (instruction->opcode) {
    case LLVMBr:
    case LLVMSelect:
        return add_choice(stream, instruction);
    case LLVMSwitch:
        return add_switch(stream, instruction);
    case LLVMPHI:
        return add_phi(stream, instruction);
    case LLVMAlloca:
        return add_alloca(stream, instruction);
    case LLVMLoad:
    case LLVMStore:
        return add_access(stream, instruction);
    case LLVMCall:
        return add_call(stream, instruction);
    default:
        return add_plain(stream, instruction);
    }
}

/* An instruction with no result gets the next value's id, from which its operands are counted. */
static void number_values(const struct spir_global *function, unsigned next)
{
    for (unsigned i = 0; i < function->parameters.count; i++)
        function->parameters.items[i]->id = next++;
    for (unsigned i = 0; i < function->blocks.count; i++) {
        struct spir_value *block = function->blocks.items[i];
        block->id = i;
        for (unsigned k = 0; k < block->operands.count; k++) {
            block->operands.items[k]->id = next;
            next += block->operands.items[k]->type->kind != SPIR_VOID;
        }
    }
}

void spir_write_function(struct bit_stream *stream, const struct spir_global *function,
                         unsigned first_id)
{
    number_values(function, first_id);
    bit_stream_enter_block(stream, SPIR_FUNCTION_BLOCK);
    bit_stream_add(stream, function->blocks.count);
    bit_stream_record(stream, BLOCK_COUNT);
    for (unsigned i = 0; i < function->blocks.count; i++) {
        const spir_values *instructions = &function->blocks.items[i]->operands;
        for (unsigned k = 0; k < instructions->count; k++)
            bit_stream_record(stream, add_instruction(stream, instructions->items[k]));
    }
    spir_write_local_symbols(stream, function);
    bit_stream_leave_block(stream);
}

/* All constants go in the module's one table, those that only a function uses too. */
#include "portable/spir/bitcode/blocks.h"

enum {
    SET_TYPE = 1,
    NULL_VALUE = 2,
    UNDEF = 3,
    INTEGER = 4,
    FLOAT = 6,
    AGGREGATE = 7,
    STRING = 8,
    BINARY = 10,
    CAST = 11,
    GEP = 12,
    IN_BOUNDS_GEP = 20,
    DATA = 22
};

/* Each `add_` function adds a record's operands and returns its code. */

static unsigned add_expression(struct bit_stream *stream, const struct spir_value *constant)
{
    const struct spir_operation *operation = spir_operation(constant->opcode);
    if (operation->group != SPIR_OTHER)
        bit_stream_add(stream, operation->code);
    for (unsigned i = 0; i < constant->operands.count; i++) {
        if (operation->group != SPIR_BINARY)
            bit_stream_add(stream, constant->operands.items[i]->type->id);
        bit_stream_add(stream, constant->operands.items[i]->id);
    }
    if (operation->group == SPIR_OTHER)
        return constant->flags & SPIR_IN_BOUNDS ? IN_BOUNDS_GEP : GEP;
    return operation->group == SPIR_CAST ? CAST : BINARY;
}

static unsigned add_data(struct bit_stream *stream, const struct spir_value *constant)
{
    for (unsigned i = 0; i < constant->numbers.count; i++)
        bit_stream_add(stream, constant->numbers.items[i]);
    const struct spir_type *type = constant->type;
    return type->kind == SPIR_ARRAY && type->parts.items[0]->number == 8 ? STRING : DATA;
}

static unsigned add_scalar(struct bit_stream *stream, const struct spir_value *constant)
{
    if (constant->type->kind == SPIR_INTEGER) {
        bit_stream_add_signed(stream, (int64_t)constant->numbers.items[0]);
        return INTEGER;
    }
    bit_stream_add(stream, constant->numbers.items[0]);
    return FLOAT;
}

static unsigned add_constant(struct bit_stream *stream, const struct spir_value *constant)
{
    switch (constant->kind) {
    case SPIR_NULL:
        return NULL_VALUE;
    case SPIR_UNDEF:
        return UNDEF;
    case SPIR_SCALAR:
        return add_scalar(stream, constant);
    case SPIR_DATA:
        return add_data(stream, constant);
    case SPIR_EXPRESSION:
        return add_expression(stream, constant);
    default:
        for (unsigned i = 0; i < constant->operands.count; i++)
            bit_stream_add(stream, constant->operands.items[i]->id);
        return AGGREGATE;
    }
}

void spir_write_constants(struct bit_stream *stream, const struct spir_module *module)
{
    bit_stream_enter_block(stream, SPIR_CONSTANTS_BLOCK);
    const struct spir_type *current = NULL;
    for (unsigned i = 0; i < module->constants.count; i++) {
        const struct spir_value *constant = module->constants.items[i];
        if (i == 0 || constant->type != current) {
            current = constant->type;
            bit_stream_add(stream, current->id);
            bit_stream_record(stream, SET_TYPE);
        }
        bit_stream_record(stream, add_constant(stream, constant));
    }
    bit_stream_leave_block(stream);
}

/* The value symbol tables, which in 3.2 are the only place for names. */
#include "portable/spir/bitcode/blocks.h"

enum {
    VALUE_NAME = 1,
    BLOCK_NAME = 2
};

static void write_name(struct bit_stream *stream, const struct spir_value *value)
{
    if (!value->name)
        return;
    bit_stream_add(stream, value->id);
    bit_stream_add_text(stream, value->name);
    bit_stream_record(stream, value->kind == SPIR_BLOCK ? BLOCK_NAME : VALUE_NAME);
}

static void write_names(struct bit_stream *stream, const spir_values *values)
{
    for (unsigned i = 0; i < values->count; i++)
        write_name(stream, values->items[i]);
}

void spir_write_global_symbols(struct bit_stream *stream, const struct spir_module *module)
{
    bit_stream_enter_block(stream, SPIR_SYMBOLS_BLOCK);
    for (unsigned i = 0; i < module->variables.count; i++)
        write_name(stream, &module->variables.items[i]->value);
    for (unsigned i = 0; i < module->functions.count; i++)
        write_name(stream, &module->functions.items[i]->value);
    bit_stream_leave_block(stream);
}

void spir_write_local_symbols(struct bit_stream *stream, const struct spir_global *function)
{
    bit_stream_enter_block(stream, SPIR_SYMBOLS_BLOCK);
    write_names(stream, &function->parameters);
    write_names(stream, &function->blocks);
    for (unsigned i = 0; i < function->blocks.count; i++)
        write_names(stream, &function->blocks.items[i]->operands);
    bit_stream_leave_block(stream);
}

#include "portable/spir/bitcode/blocks.h"

enum {
    TYPE_COUNT = 1,
    STRUCT_NAME = 19
};

static void write_type(struct bit_stream *stream, const struct spir_type *type)
{
    if (type->name) {
        bit_stream_add_text(stream, type->name);
        bit_stream_record(stream, STRUCT_NAME);
    }
    switch (type->kind) {
    case SPIR_VOID:
    case SPIR_HALF:
    case SPIR_FLOAT:
    case SPIR_DOUBLE:
    case SPIR_METADATA:
        break;
    case SPIR_POINTER:
        bit_stream_add(stream, type->parts.items[0]->id);
        bit_stream_add(stream, type->number);
        break;
    default:
        bit_stream_add(stream, type->number);
        for (unsigned i = 0; i < type->parts.count; i++)
            bit_stream_add(stream, type->parts.items[i]->id);
    }
    bit_stream_record(stream, type->kind);
}

void spir_write_types(struct bit_stream *stream, const struct spir_module *module)
{
    bit_stream_enter_block(stream, SPIR_TYPES_BLOCK);
    bit_stream_add(stream, module->types.count);
    bit_stream_record(stream, TYPE_COUNT);
    for (unsigned i = 0; i < module->types.count; i++)
        write_type(stream, module->types.items[i]);
    bit_stream_leave_block(stream);
}

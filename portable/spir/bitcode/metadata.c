#include "portable/spir/bitcode/blocks.h"

enum {
    STRING = 1,
    NAME = 4,
    NODE = 8,
    NAMED_NODE = 10
};

/* In 3.2 metadata is a kind of value, so each operand has a type. */
static void write_node(struct bit_stream *stream, const struct spir_module *module,
                       const struct spir_metadata *node)
{
    for (unsigned i = 0; i < node->operands.count; i++) {
        const struct spir_metadata *operand = node->operands.items[i];
        bit_stream_add(stream, (operand->value ? operand->value->type : module->metadata_type)->id);
        bit_stream_add(stream, operand->value ? operand->value->id : operand->id);
    }
    bit_stream_record(stream, NODE);
}

static void write_named(struct bit_stream *stream, const struct spir_named_metadata *named)
{
    bit_stream_add_text(stream, named->name);
    bit_stream_record(stream, NAME);
    for (unsigned i = 0; i < named->nodes.count; i++)
        bit_stream_add(stream, named->nodes.items[i]->id);
    bit_stream_record(stream, NAMED_NODE);
}

void spir_write_metadata(struct bit_stream *stream, const struct spir_module *module)
{
    bit_stream_enter_block(stream, SPIR_METADATA_BLOCK);
    for (unsigned i = 0; i < module->metadata.count; i++) {
        const struct spir_metadata *item = module->metadata.items[i];
        if (item->string) {
            bit_stream_add_text(stream, item->string);
            bit_stream_record(stream, STRING);
        } else {
            write_node(stream, module, item);
        }
    }
    for (unsigned i = 0; i < module->named_metadata.count; i++)
        write_named(stream, &module->named_metadata.items[i]);
    bit_stream_leave_block(stream);
}

/* The module block, which is the whole of a 3.2 bitcode file after its magic number. */
#include "portable/spir/bitcode/blocks.h"

enum {
    VERSION = 1,
    TRIPLE = 2,
    LAYOUT = 3,
    VARIABLE = 7,
    FUNCTION = 8
};

enum {
    RELATIVE_IDS_VERSION = 1,
    ATTRIBUTE_LIST = 1
};

static const uint32_t magic = 0xDEC04342; /* "BC", C0, DE */

/* Returns how many there are. */
static unsigned number_module_values(const struct spir_module *module)
{
    unsigned next = 0;
    for (unsigned i = 0; i < module->variables.count; i++)
        module->variables.items[i]->value.id = next++;
    for (unsigned i = 0; i < module->functions.count; i++)
        module->functions.items[i]->value.id = next++;
    for (unsigned i = 0; i < module->constants.count; i++)
        module->constants.items[i]->id = next++;
    return next;
}

static void add_mask(struct bit_stream *stream, uint32_t index, uint64_t mask)
{
    if (!mask)
        return;
    bit_stream_add(stream, index);
    bit_stream_add(stream, mask);
}

static void write_attributes(struct bit_stream *stream, const struct spir_module *module)
{
    bit_stream_enter_block(stream, SPIR_ATTRIBUTES_BLOCK);
    for (unsigned i = 0; i < module->attributes.count; i++) {
        const struct spir_attributes *attributes = module->attributes.items[i];
        for (unsigned k = 0; k < attributes->count; k++)
            add_mask(stream, k, attributes->masks[k]);
        add_mask(stream, UINT32_MAX, attributes->function);
        bit_stream_record(stream, ATTRIBUTE_LIST);
    }
    bit_stream_leave_block(stream);
}

/* The last fields of a variable's or a function's record. */
static void add_placement(struct bit_stream *stream, const struct spir_global *global)
{
    bit_stream_add(stream, spir_encode_alignment(global->value.alignment));
    bit_stream_add(stream, 0); /* section */
    bit_stream_add(stream, 0); /* visibility */
    bit_stream_add(stream, 0); /* thread-local, or a function's garbage collector */
    bit_stream_add(stream, global->has_unnamed_address);
}

static void write_variable(struct bit_stream *stream, const struct spir_global *variable)
{
    bit_stream_add(stream, variable->value.type->id);
    bit_stream_add(stream, variable->is_constant);
    bit_stream_add(stream, variable->initialiser ? variable->initialiser->id + 1 : 0);
    bit_stream_add(stream, variable->linkage);
    add_placement(stream, variable);
    bit_stream_record(stream, VARIABLE);
}

static void write_heading(struct bit_stream *stream, const struct spir_global *function)
{
    bit_stream_add(stream, function->value.type->id);
    bit_stream_add(stream, function->value.convention);
    bit_stream_add(stream, function->blocks.count == 0);
    bit_stream_add(stream, function->linkage);
    bit_stream_add(stream, function->value.attributes ? function->value.attributes->id : 0);
    add_placement(stream, function);
    bit_stream_record(stream, FUNCTION);
}

static void write_module(struct bit_stream *stream, const struct spir_module *module)
{
    unsigned value_count = number_module_values(module);
    bit_stream_add(stream, RELATIVE_IDS_VERSION);
    bit_stream_record(stream, VERSION);
    write_attributes(stream, module);
    spir_write_types(stream, module);
    bit_stream_add_text(stream, module->triple);
    bit_stream_record(stream, TRIPLE);
    bit_stream_add_text(stream, module->layout);
    bit_stream_record(stream, LAYOUT);
    for (unsigned i = 0; i < module->variables.count; i++)
        write_variable(stream, module->variables.items[i]);
    for (unsigned i = 0; i < module->functions.count; i++)
        write_heading(stream, module->functions.items[i]);
    spir_write_constants(stream, module);
    spir_write_metadata(stream, module);
    spir_write_global_symbols(stream, module);
    for (unsigned i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->blocks.count)
            spir_write_function(stream, module->functions.items[i], value_count);
}

void spir_write_bitcode(struct spir_module *module, struct text *result)
{
    struct bit_stream stream = {.arena = module->arena};
    bit_stream_fixed(&stream, magic, 32);
    bit_stream_enter_block(&stream, SPIR_MODULE_BLOCK);
    write_module(&stream, module);
    bit_stream_leave_block(&stream);
    text_append(result, stream.bytes.bytes, stream.bytes.length);
    text_free(&stream.bytes);
}

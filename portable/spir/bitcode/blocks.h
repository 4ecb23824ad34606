/* The blocks of LLVM 3.2's bitcode. Each writer expects the values it names to have their ids. */
#ifndef IOC_PORTABLE_SPIR_BITCODE_BLOCKS_H
#define IOC_PORTABLE_SPIR_BITCODE_BLOCKS_H

#include "portable/spir/bitcode/stream.h"
#include "portable/spir/module.h"

enum {
    SPIR_MODULE_BLOCK = 8,
    SPIR_ATTRIBUTES_BLOCK = 9,
    SPIR_CONSTANTS_BLOCK = 11,
    SPIR_FUNCTION_BLOCK = 12,
    SPIR_SYMBOLS_BLOCK = 14,
    SPIR_METADATA_BLOCK = 15,
    SPIR_TYPES_BLOCK = 17
};

void spir_write_types(struct bit_stream *stream, const struct spir_module *module);
void spir_write_constants(struct bit_stream *stream, const struct spir_module *module);
void spir_write_metadata(struct bit_stream *stream, const struct spir_module *module);
void spir_write_global_symbols(struct bit_stream *stream, const struct spir_module *module);
void spir_write_local_symbols(struct bit_stream *stream, const struct spir_global *function);

/* Numbers the function's own values from `first_id`. */
void spir_write_function(struct bit_stream *stream, const struct spir_global *function,
                         unsigned first_id);

/* An alignment is stored as its logarithm plus one, and 0 means none. */
static inline unsigned spir_encode_alignment(unsigned alignment)
{
    return (unsigned)__builtin_ffs((int)alignment);
}

#endif

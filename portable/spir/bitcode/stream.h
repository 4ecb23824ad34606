/* LLVM's bit stream: nested blocks of records, each a code and a list of numbers. */
#ifndef IOC_PORTABLE_SPIR_BITCODE_STREAM_H
#define IOC_PORTABLE_SPIR_BITCODE_STREAM_H

#include "support/arena.h"
#include "support/text.h"

#include <stdint.h>

/* Set `arena` and leave the rest zero to make an empty stream. */
struct bit_stream {
    struct arena *arena;
    struct text bytes;
    uint64_t pending; /* bits that do not yet fill a byte */
    unsigned pending_count;
    LIST(size_t) open_blocks; /* where the length of each goes */
    LIST(uint64_t) operands;  /* of the next record */
};

void bit_stream_fixed(struct bit_stream *stream, uint32_t value, unsigned width);
void bit_stream_enter_block(struct bit_stream *stream, unsigned id);
void bit_stream_leave_block(struct bit_stream *stream);

/* These add operands to the next record. */
void bit_stream_add(struct bit_stream *stream, uint64_t value);
void bit_stream_add_signed(struct bit_stream *stream, int64_t value);
void bit_stream_add_text(struct bit_stream *stream, const char *text);

/* Writes a record of the operands added since the last one. */
void bit_stream_record(struct bit_stream *stream, unsigned code);

#endif

/* Abbreviations are optional in this format, and none is used. */
#include "portable/spir/bitcode/stream.h"

#include <assert.h>

enum {
    END_BLOCK = 0,
    ENTER_BLOCK = 1,
    UNABBREVIATED_RECORD = 3,
    TAG_WIDTH = 2, /* of the above, at the top level and in all of our blocks */
    WORD_SIZE = 4
};

void bit_stream_fixed(struct bit_stream *stream, uint32_t value, unsigned width)
{
    stream->pending |= (uint64_t)value << stream->pending_count;
    for (stream->pending_count += width; stream->pending_count >= 8; stream->pending_count -= 8) {
        uint8_t byte = (uint8_t)stream->pending;
        text_append(&stream->bytes, &byte, 1);
        stream->pending >>= 8;
    }
}

/* Each piece of `width` bits has its top bit set if another follows. */
static void write_variable(struct bit_stream *stream, uint64_t value, unsigned width)
{
    uint32_t more = 1U << (width - 1);
    for (; value >= more; value >>= width - 1)
        bit_stream_fixed(stream, (uint32_t)(value & (more - 1)) | more, width);
    bit_stream_fixed(stream, (uint32_t)value, width);
}

static void fill_word(struct bit_stream *stream)
{
    while (stream->pending_count || stream->bytes.length % WORD_SIZE)
        bit_stream_fixed(stream, 0, 1);
}

void bit_stream_enter_block(struct bit_stream *stream, unsigned id)
{
    bit_stream_fixed(stream, ENTER_BLOCK, TAG_WIDTH);
    write_variable(stream, id, 8);
    write_variable(stream, TAG_WIDTH, 4);
    fill_word(stream);
    LIST_PUSH(stream->arena, stream->open_blocks, stream->bytes.length);
    bit_stream_fixed(stream, 0, 32);
}

void bit_stream_leave_block(struct bit_stream *stream)
{
    assert(stream->open_blocks.count);
    bit_stream_fixed(stream, END_BLOCK, TAG_WIDTH);
    fill_word(stream);
    size_t start = stream->open_blocks.items[--stream->open_blocks.count];
    size_t words = (stream->bytes.length - start) / WORD_SIZE - 1;
    for (unsigned i = 0; i < WORD_SIZE; i++)
        stream->bytes.bytes[start + i] = (char)(words >> 8 * i);
}

void bit_stream_add(struct bit_stream *stream, uint64_t value)
{
    LIST_PUSH(stream->arena, stream->operands, value);
}

/* The sign goes in the lowest bit. The most negative number comes out as "minus zero". */
void bit_stream_add_signed(struct bit_stream *stream, int64_t value)
{
    uint64_t bits = (uint64_t)value;
    bit_stream_add(stream, value < 0 ? -bits << 1 | 1 : bits << 1);
}

void bit_stream_add_text(struct bit_stream *stream, const char *text)
{
    for (; *text; text++)
        bit_stream_add(stream, (unsigned char)*text);
}

void bit_stream_record(struct bit_stream *stream, unsigned code)
{
    bit_stream_fixed(stream, UNABBREVIATED_RECORD, TAG_WIDTH);
    write_variable(stream, code, 6);
    write_variable(stream, stream->operands.count, 6);
    for (unsigned i = 0; i < stream->operands.count; i++)
        write_variable(stream, stream->operands.items[i], 6);
    stream->operands.count = 0;
}

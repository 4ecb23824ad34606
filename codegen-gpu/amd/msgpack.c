#include "codegen-gpu/amd/msgpack.h"

#include "support/arena.h"

#include <string.h>

enum kind {
    UNSIGNED,
    STRING,
    ARRAY,
    MAP,
    BINARY,
    OTHER
};

/* A value starts with a byte from `first` to `last`, and has a number: its value or its length.
 * The number is in the next `width` bytes, or else is the first byte less `first`. */
static const struct format {
    uint8_t first, last, width;
    enum kind kind;
} formats[] = {
    {0x00, 0x7f, 0, UNSIGNED}, {0x80, 0x8f, 0, MAP},      {0x90, 0x9f, 0, ARRAY},
    {0xa0, 0xbf, 0, STRING},   {0xc0, 0xc3, 0, OTHER},    {0xc4, 0xc4, 1, BINARY},
    {0xc5, 0xc5, 2, BINARY},   {0xc6, 0xc6, 4, BINARY},   {0xca, 0xca, 4, OTHER},
    {0xcb, 0xcb, 8, OTHER},    {0xcc, 0xcc, 1, UNSIGNED}, {0xcd, 0xcd, 2, UNSIGNED},
    {0xce, 0xce, 4, UNSIGNED}, {0xcf, 0xcf, 8, UNSIGNED}, {0xd0, 0xd0, 1, OTHER},
    {0xd1, 0xd1, 2, OTHER},    {0xd2, 0xd2, 4, OTHER},    {0xd3, 0xd3, 8, OTHER},
    {0xd9, 0xd9, 1, STRING},   {0xda, 0xda, 2, STRING},   {0xdb, 0xdb, 4, STRING},
    {0xdc, 0xdc, 2, ARRAY},    {0xdd, 0xdd, 4, ARRAY},    {0xde, 0xde, 2, MAP},
    {0xdf, 0xdf, 4, MAP},      {0xe0, 0xff, 0, OTHER},
};

struct header {
    enum kind kind;
    uint64_t number;
};

static bool take_header(struct amd_bytes *rest, struct header *header)
{
    struct amd_bytes tag, digits;
    if (!amd_bytes_take(rest, 1, &tag))
        return false;
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (*tag.start < format->first || *tag.start > format->last)
            continue;
        if (!amd_bytes_take(rest, format->width, &digits))
            return false;
        *header = (struct header){format->kind, *tag.start - format->first};
        for (size_t i = 0; i < digits.size; i++)
            header->number = header->number << 8 | digits.start[i];
        return true;
    }
    return false;
}

static bool take_kind(struct amd_bytes *rest, enum kind kind, uint64_t *number)
{
    struct header header;
    if (!take_header(rest, &header) || header.kind != kind)
        return false;
    *number = header.number;
    return true;
}

bool msgpack_is_true(struct amd_bytes value)
{
    return value.size && *value.start == 0xc3;
}

bool msgpack_unsigned(struct amd_bytes value, uint64_t *result)
{
    return take_kind(&value, UNSIGNED, result);
}

bool msgpack_string(struct amd_bytes value, struct amd_bytes *result)
{
    uint64_t length;
    return take_kind(&value, STRING, &length) && amd_bytes_take(&value, length, result);
}

bool msgpack_array(struct amd_bytes value, uint64_t *count, struct amd_bytes *first)
{
    *first = value;
    return take_kind(first, ARRAY, count);
}

/* Counts the values still to come, since a damaged file could nest deeply enough to overflow the
 * stack. */
bool msgpack_skip(struct amd_bytes *value)
{
    for (uint64_t left = 1; left > 0; left--) {
        struct header header;
        struct amd_bytes contents;
        if (left > value->size || !take_header(value, &header))
            return false;
        if (header.kind == ARRAY || header.kind == MAP)
            left += header.kind == MAP ? 2 * header.number : header.number;
        if ((header.kind == STRING || header.kind == BINARY) &&
            !amd_bytes_take(value, header.number, &contents))
            return false;
    }
    return true;
}

bool msgpack_find(struct amd_bytes map, const char *key, struct amd_bytes *value)
{
    uint64_t count;
    if (!take_kind(&map, MAP, &count))
        return false;
    for (; count > 0; count--) {
        struct amd_bytes name;
        if (!msgpack_string(map, &name) || !msgpack_skip(&map))
            return false;
        if (name.size == strlen(key) && memcmp(name.start, key, name.size) == 0) {
            *value = map;
            return true;
        }
        if (!msgpack_skip(&map))
            return false;
    }
    return false;
}

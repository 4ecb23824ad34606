#include "container/cpu_image_formats.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <string.h>

#define END_OF(array) ((array) + sizeof(array) / sizeof *(array))

/* The sets of types that the specification lets an order have. */
enum family {
    ANY_SIZE = 1,
    REAL = 2,
    BYTE = 4,
    DEPTH = 8,
    SRGB = 16,
    PACKED = 32
};

static const struct type {
    uint32_t name, encoding, families;
    uint8_t bits[4]; /* of each channel, from the lowest up */
} types[] = {
    {CL_UNORM_INT8, CPU_ENCODING_UNORM, ANY_SIZE | REAL | BYTE | SRGB, {8, 8, 8, 8}},
    {CL_UNORM_INT16, CPU_ENCODING_UNORM, ANY_SIZE | REAL | DEPTH, {16, 16, 16, 16}},
    {CL_SNORM_INT8, CPU_ENCODING_SNORM, ANY_SIZE | REAL | BYTE, {8, 8, 8, 8}},
    {CL_SNORM_INT16, CPU_ENCODING_SNORM, ANY_SIZE | REAL, {16, 16, 16, 16}},
    {CL_UNSIGNED_INT8, CPU_ENCODING_UNSIGNED, ANY_SIZE | BYTE, {8, 8, 8, 8}},
    {CL_UNSIGNED_INT16, CPU_ENCODING_UNSIGNED, ANY_SIZE, {16, 16, 16, 16}},
    {CL_UNSIGNED_INT32, CPU_ENCODING_UNSIGNED, ANY_SIZE, {32, 32, 32, 32}},
    {CL_SIGNED_INT8, CPU_ENCODING_SIGNED, ANY_SIZE | BYTE, {8, 8, 8, 8}},
    {CL_SIGNED_INT16, CPU_ENCODING_SIGNED, ANY_SIZE, {16, 16, 16, 16}},
    {CL_SIGNED_INT32, CPU_ENCODING_SIGNED, ANY_SIZE, {32, 32, 32, 32}},
    {CL_HALF_FLOAT, CPU_ENCODING_FLOAT, ANY_SIZE | REAL, {16, 16, 16, 16}},
    {CL_FLOAT, CPU_ENCODING_FLOAT, ANY_SIZE | REAL | DEPTH, {32, 32, 32, 32}},
    {CL_UNORM_SHORT_565, CPU_ENCODING_UNORM, PACKED, {5, 6, 5}},
    {CL_UNORM_SHORT_555, CPU_ENCODING_UNORM, PACKED, {5, 5, 5}},
    {CL_UNORM_INT_101010, CPU_ENCODING_UNORM, PACKED, {10, 10, 10}},
};

static const struct order {
    uint32_t name, family;
    const char *channels[4]; /* from the lowest up: what a read of each one sets */
} orders[] = {
    {CL_RGBA, ANY_SIZE, {"r", "g", "b", "a"}},
    {CL_R, ANY_SIZE, {"r"}},
    {CL_RG, ANY_SIZE, {"r", "g"}},
    {CL_A, ANY_SIZE, {"a"}},
    {CL_RA, ANY_SIZE, {"r", "a"}},
    {CL_BGRA, BYTE, {"b", "g", "r", "a"}},
    {CL_ARGB, BYTE, {"a", "r", "g", "b"}},
    {CL_ABGR, BYTE, {"a", "b", "g", "r"}},
    {CL_INTENSITY, REAL, {"rgba"}},
    {CL_LUMINANCE, REAL, {"rgb"}},
    {CL_DEPTH, DEPTH, {"r"}},
    {CL_sRGBA, SRGB, {"r", "g", "b", "a"}},
    {CL_sBGRA, SRGB, {"b", "g", "r", "a"}},
    {CL_RGB, PACKED, {"b", "g", "r"}},
};

static enum cpu_layout layout_of(const struct cpu_image_format *format)
{
    if (memcmp(format->bits, (uint8_t[]){32, 0, 0, 0}, sizeof format->bits) == 0)
        return CPU_LAYOUT_ONE_WORD;
    if (format->channel_order == CL_RGBA && format->bits[0] == 32)
        return CPU_LAYOUT_FOUR_WORDS;
    bool is_plain = format->encoding != CPU_ENCODING_SNORM && format->encoding != CPU_ENCODING_SRGB;
    return is_plain && format->pixel_size == 4 && format->bits[0] == 8 ? CPU_LAYOUT_FOUR_BYTES
                                                                       : CPU_LAYOUT_ANY;
}

static struct cpu_image_format describe(const struct order *order, const struct type *type)
{
    static const char colours[] = "rgba";
    struct cpu_image_format format = {
        .channel_order = order->name,
        .channel_type = type->name,
        .encoding = order->family == SRGB ? CPU_ENCODING_SRGB : type->encoding,
    };
    unsigned end = 0;
    for (unsigned i = 0; i < 4 && order->channels[i]; i++) {
        for (unsigned c = 0; c < 4; c++) {
            if (strchr(order->channels[i], colours[c])) {
                format.shift[c] = (uint8_t)end;
                format.bits[c] = type->bits[i];
            }
        }
        end += type->bits[i];
    }
    format.pixel_size = (end + 7) / 8;
    format.layout = layout_of(&format);
    return format;
}

bool cpu_image_format_at(unsigned number, struct cpu_image_format *format)
{
    for (const struct order *order = orders; order < END_OF(orders); order++) {
        for (const struct type *type = types; type < END_OF(types); type++) {
            if ((type->families & order->family) && number-- == 0) {
                *format = describe(order, type);
                return true;
            }
        }
    }
    return false;
}

bool cpu_image_format_find(uint32_t channel_order, uint32_t channel_type,
                           struct cpu_image_format *format)
{
    const struct order *order = orders;
    const struct type *type = types;
    while (order < END_OF(orders) && order->name != channel_order)
        order++;
    while (type < END_OF(types) && type->name != channel_type)
        type++;
    if (order == END_OF(orders) || type == END_OF(types) || !(type->families & order->family))
        return false;
    *format = describe(order, type);
    return true;
}

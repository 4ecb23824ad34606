#include "tools/common/image_formats.h"

#define NAMED(code) code, #code

const struct channel_order channel_orders[] = {
    {NAMED(CL_R), "l"},
    {NAMED(CL_A), "l"},
    {NAMED(CL_RG), "rg"},
    {NAMED(CL_RA), "la"},
    {NAMED(CL_RGB), "rgb"},
    {NAMED(CL_RGBA), "rgba"},
    {NAMED(CL_BGRA), "bgra"},
    {NAMED(CL_ARGB), "argb"},
    {NAMED(CL_ABGR), "abgr"},
    {NAMED(CL_INTENSITY), "l"},
    {NAMED(CL_LUMINANCE), "l"},
    {NAMED(CL_Rx), "lx"},
    {NAMED(CL_RGx), "rgx"},
    {NAMED(CL_RGBx), "rgbx"},
    {NAMED(CL_DEPTH), "l"},
    {NAMED(CL_DEPTH_STENCIL), "lx"},
    {NAMED(CL_sRGB), "rgb"},
    {NAMED(CL_sRGBx), "rgbx"},
    {NAMED(CL_sRGBA), "rgba"},
    {NAMED(CL_sBGRA), "bgra"},
    {0},
};

const struct channel_type channel_types[] = {
    {NAMED(CL_SNORM_INT8), "char", CHANNEL_NORMALISED},
    {NAMED(CL_SNORM_INT16), "short", CHANNEL_NORMALISED},
    {NAMED(CL_UNORM_INT8), "uchar", CHANNEL_NORMALISED},
    {NAMED(CL_UNORM_INT16), "ushort", CHANNEL_NORMALISED},
    {NAMED(CL_UNORM_SHORT_565), "ushort", CHANNEL_PACKED},
    {NAMED(CL_UNORM_SHORT_555), "ushort", CHANNEL_PACKED},
    {NAMED(CL_UNORM_INT_101010), "uint", CHANNEL_PACKED},
    {NAMED(CL_UNORM_INT_101010_2), "uint", CHANNEL_PACKED},
    {NAMED(CL_UNORM_INT24), "uint", CHANNEL_PACKED},
    {NAMED(CL_SIGNED_INT8), "char", CHANNEL_INTEGER},
    {NAMED(CL_SIGNED_INT16), "short", CHANNEL_INTEGER},
    {NAMED(CL_SIGNED_INT32), "int", CHANNEL_INTEGER},
    {NAMED(CL_UNSIGNED_INT8), "uchar", CHANNEL_INTEGER},
    {NAMED(CL_UNSIGNED_INT16), "ushort", CHANNEL_INTEGER},
    {NAMED(CL_UNSIGNED_INT32), "uint", CHANNEL_INTEGER},
    {NAMED(CL_HALF_FLOAT), "half", CHANNEL_FLOAT},
    {NAMED(CL_FLOAT), "float", CHANNEL_FLOAT},
    {0},
};

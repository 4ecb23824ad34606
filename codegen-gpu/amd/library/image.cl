/* Images and samplers (OpenCL C 1.2, section 6.12.14).
 *
 * The runtime passes each as the address of a record that the HSA runtime fills in: the hardware's
 * descriptor, and for an image three more words. The descriptor's format decides whether a pixel's
 * words hold floats or integers, so one instruction serves read_imagef, read_imagei and
 * read_imageui.
 */
#include "codegen-gpu/amd/library/library.h"

typedef uint8 image_descriptor __attribute__((aligned(16)));

struct image {
    image_descriptor words; /* for an image1d_buffer_t, a buffer's descriptor in the first four */
    uint channel_type, channel_order, width;
};

#define IMAGE(handle) __builtin_astype(handle, constant struct image *)
#define SAMPLER(handle) (*__builtin_astype(handle, constant uint4 *))

/* Samplers */

enum edge {
    WRAP = 0,
    MIRROR = 1,
    LAST_TEXEL = 2,
    BORDER = 6
};

#define UNNORMALISED (1U << 15)   /* in word 0, above an `enum edge` for each of x, y and z */
#define MAGNIFY_LINEAR (1U << 20) /* in word 2 */
#define MINIFY_LINEAR (1U << 22)

/* The other bits are as ROCm's device libraries have them: no limit on the mipmap level, and some
 * that differ by generation. */
#define WORDS(edge, coordinates, filter, word_2, word_3)                                           \
    {0x10003000 | edge | edge << 3 | edge << 6 | coordinates, 0xfff000, word_2 | filter, word_3}
#define EITHER_COORDINATES(edge, ...)                                                              \
    {WORDS(edge, UNNORMALISED, __VA_ARGS__), WORDS(edge, 0, __VA_ARGS__)}
#define EACH_ADDRESSING(...)                                                                       \
    {                                                                                              \
        [CLK_ADDRESS_NONE / 2] = EITHER_COORDINATES(BORDER, __VA_ARGS__),                          \
        [CLK_ADDRESS_CLAMP_TO_EDGE / 2] = EITHER_COORDINATES(LAST_TEXEL, __VA_ARGS__),             \
        [CLK_ADDRESS_CLAMP / 2] = EITHER_COORDINATES(BORDER, __VA_ARGS__),                         \
        [CLK_ADDRESS_REPEAT / 2] = EITHER_COORDINATES(WRAP, __VA_ARGS__),                          \
        [CLK_ADDRESS_MIRRORED_REPEAT / 2] = EITHER_COORDINATES(MIRROR, __VA_ARGS__),               \
    }

#define EITHER_FILTER(...)                                                                         \
    {EACH_ADDRESSING(0, __VA_ARGS__), EACH_ADDRESSING(MAGNIFY_LINEAR | MINIFY_LINEAR, __VA_ARGS__)}

/* For generation 8, for 9, and for later ones. */
static constant uint4 samplers[3][2][8][2] = {EITHER_FILTER(0, 0), EITHER_FILTER(1U << 31, 0),
                                              EITHER_FILTER(1U << 29, 1U << 30)};

/* Clang calls this for a sampler that the source defines. */
constant uint4 *__translate_sampler_initializer(int bits)
{
    int kind = __amd_generation() < 10 ? __amd_generation() - 8 : 2;
    return &samplers[kind][(bits & CLK_FILTER_LINEAR) != 0][bits / 2 & 7]
                    [bits & CLK_NORMALIZED_COORDS_TRUE];
}

/* Queries */

HELPER uint field(uint word, int first, int count) { return word >> first & ((1U << count) - 1); }

HELPER int height_of(constant struct image *image)
{
    return field(image->words.s2, 14, __amd_generation() >= 12 ? 16 : 14) + 1;
}

HELPER int depth_of(constant struct image *image)
{
    return field(image->words.s4, 0, __amd_generation() >= 12 ? 14 : 13) + 1;
}

HELPER int layers_of(constant struct image *image)
{
    return __amd_generation() >= 9 ? depth_of(image) : field(image->words.s5, 13, 13) + 1;
}

/* In the order of HSA's numbers. Zero stands for a format that OpenCL C 1.2 has no name for. */
static constant ushort channel_types[16] = {
    CLK_SNORM_INT8,     CLK_SNORM_INT16,     CLK_UNORM_INT8,      CLK_UNORM_INT16,
    CLK_UNORM_INT24,    CLK_UNORM_SHORT_555, CLK_UNORM_SHORT_565, CLK_UNORM_INT_101010,
    CLK_SIGNED_INT8,    CLK_SIGNED_INT16,    CLK_SIGNED_INT32,    CLK_UNSIGNED_INT8,
    CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32,  CLK_HALF_FLOAT,      CLK_FLOAT,
};
static constant ushort channel_orders[20] = {
    CLK_A, CLK_R, CLK_Rx, CLK_RG, CLK_RGx, CLK_RA, CLK_RGB, CLK_RGBx, CLK_RGBA, CLK_BGRA, CLK_ARGB,
    0, 0, 0, 0, 0, CLK_INTENSITY, CLK_LUMINANCE, CLK_DEPTH, CLK_DEPTH_STENCIL,
};

#define ANY_QUERIES(T)                                                                             \
    BUILTIN int get_image_width(T i) { return IMAGE(i)->width; }                                   \
    BUILTIN int get_image_channel_data_type(T i) { return channel_types[IMAGE(i)->channel_type]; } \
    BUILTIN int get_image_channel_order(T i) { return channel_orders[IMAGE(i)->channel_order]; }

#define PLANE_QUERIES(T)                                                                           \
    ANY_QUERIES(T)                                                                                 \
    BUILTIN int get_image_height(T i) { return height_of(IMAGE(i)); }                              \
    BUILTIN int2 get_image_dim(T i) { return (int2)(IMAGE(i)->width, height_of(IMAGE(i))); }

#define VOLUME_QUERIES(T)                                                                          \
    ANY_QUERIES(T)                                                                                 \
    BUILTIN int get_image_height(T i) { return height_of(IMAGE(i)); }                              \
    BUILTIN int get_image_depth(T i) { return depth_of(IMAGE(i)); }                                \
    BUILTIN int4 get_image_dim(T i)                                                                \
    {                                                                                              \
        return (int4)(IMAGE(i)->width, height_of(IMAGE(i)), depth_of(IMAGE(i)), 0);                \
    }

#define QUERIES(access)                                                                            \
    ANY_QUERIES(access image1d_t)                                                                  \
    ANY_QUERIES(access image1d_buffer_t)                                                           \
    ANY_QUERIES(access image1d_array_t)                                                            \
    PLANE_QUERIES(access image2d_t)                                                                \
    PLANE_QUERIES(access image2d_array_t)                                                          \
    VOLUME_QUERIES(access image3d_t)                                                               \
    BUILTIN size_t get_image_array_size(access image1d_array_t i) { return layers_of(IMAGE(i)); }  \
    BUILTIN size_t get_image_array_size(access image2d_array_t i) { return layers_of(IMAGE(i)); }

QUERIES(read_only)
QUERIES(write_only)

/* Reading and writing */

#define ALL_CHANNELS 15
#define INTRINSIC(name) __asm("llvm.amdgcn." name)

/* The two integers at the end of each, left zero, ask for fault reports and a cache policy. */
#define INSTRUCTIONS(shape, COORDINATES)                                                           \
    float4 load_##shape(int, COORDINATES(int), uint8, int, int)                                    \
        INTRINSIC("image.load." #shape ".v4f32.i32.v8i32");                                        \
    void store_##shape(float4, int, COORDINATES(int), uint8, int, int)                             \
        INTRINSIC("image.store." #shape ".v4f32.i32.v8i32");                                       \
    float4 sample_##shape(int, COORDINATES(float), uint8, uint4, bool, int, int)                   \
        INTRINSIC("image.sample.lz." #shape ".v4f32.f32.v8i32.v4i32");
#define ONE(T) T
#define TWO(T) T, T
#define THREE(T) T, T, T

INSTRUCTIONS(1d, ONE)
INSTRUCTIONS(1darray, TWO)
INSTRUCTIONS(2d, TWO)
INSTRUCTIONS(2darray, THREE)
INSTRUCTIONS(3d, THREE)
float4 load_buffer(uint4, int, int, int, int) INTRINSIC("struct.buffer.load.format.v4f32");
void store_buffer(float4, uint4, int, int, int, int) INTRINSIC("struct.buffer.store.format.v4f32");

/* The hardware rounds a coordinate to a fraction of a pixel, which could take one near an edge
 * into the next pixel. So for nearest filtering it is given the pixel's centre. */
HELPER float along(float x, int size, uint4 sampler)
{
    float centre = __builtin_floorf(sampler.s0 & UNNORMALISED ? x : x * size) + 0.5f;
    float nearest = sampler.s0 & UNNORMALISED ? centre : centre * __builtin_amdgcn_rcpf(size);
    return sampler.s2 & MAGNIFY_LINEAR ? x : nearest;
}

/* Integer coordinates are allowed only with nearest filtering and no normalising. */
HELPER float along(int x, int size, uint4 sampler) { return x + 0.5f; }
HELPER float layer(float x) { return __builtin_rintf(x); }
HELPER float layer(int x) { return x; }

#define X(x) along(x, IMAGE(i)->width, SAMPLER(s))
#define Y(y) along(y, height_of(IMAGE(i)), SAMPLER(s))
#define Z(z) along(z, depth_of(IMAGE(i)), SAMPLER(s))

/* Calls F(suffix, pixel type, ...). */
#define EACH_PIXEL(F, ...)                                                                         \
    F(f, float4, __VA_ARGS__) F(i, int4, __VA_ARGS__) F(ui, uint4, __VA_ARGS__)

#define SAMPLED(suffix, Pixel, T, shape, Place, ...)                                               \
    BUILTIN Pixel read_image##suffix(read_only T i, sampler_t s, Place at)                         \
    {                                                                                              \
        return as_##Pixel(                                                                         \
            sample_##shape(ALL_CHANNELS, __VA_ARGS__, IMAGE(i)->words, SAMPLER(s), false, 0, 0));  \
    }
#define SAMPLED_READS(T, shape, width, ...)                                                        \
    EACH_PIXEL(SAMPLED, T, shape, int##width, __VA_ARGS__)                                         \
    EACH_PIXEL(SAMPLED, T, shape, float##width, __VA_ARGS__)

SAMPLED_READS(image1d_t, 1d, , X(at))
SAMPLED_READS(image1d_array_t, 1darray, 2, X(at.x), layer(at.y))
SAMPLED_READS(image2d_t, 2d, 2, X(at.x), Y(at.y))
SAMPLED_READS(image2d_array_t, 2darray, 4, X(at.x), Y(at.y), layer(at.z))
SAMPLED_READS(image3d_t, 3d, 4, X(at.x), Y(at.y), Z(at.z))

#define DIRECT(suffix, Pixel, T, shape, Place, ...)                                                \
    BUILTIN Pixel read_image##suffix(read_only T i, Place at)                                      \
    {                                                                                              \
        return as_##Pixel(load_##shape(ALL_CHANNELS, __VA_ARGS__, IMAGE(i)->words, 0, 0));         \
    }                                                                                              \
    BUILTIN void write_image##suffix(write_only T i, Place at, Pixel pixel)                        \
    {                                                                                              \
        store_##shape(as_float4(pixel), ALL_CHANNELS, __VA_ARGS__, IMAGE(i)->words, 0, 0);         \
    }

EACH_PIXEL(DIRECT, image1d_t, 1d, int, at)
EACH_PIXEL(DIRECT, image1d_array_t, 1darray, int2, at.x, at.y)
EACH_PIXEL(DIRECT, image2d_t, 2d, int2, at.x, at.y)
EACH_PIXEL(DIRECT, image2d_array_t, 2darray, int4, at.x, at.y, at.z)
EACH_PIXEL(DIRECT, image3d_t, 3d, int4, at.x, at.y, at.z)

#define BUFFERED(suffix, Pixel, T)                                                                 \
    BUILTIN Pixel read_image##suffix(read_only T i, int at)                                        \
    {                                                                                              \
        return as_##Pixel(load_buffer(IMAGE(i)->words.lo, at, 0, 0, 0));                           \
    }                                                                                              \
    BUILTIN void write_image##suffix(write_only T i, int at, Pixel pixel)                          \
    {                                                                                              \
        store_buffer(as_float4(pixel), IMAGE(i)->words.lo, at, 0, 0, 0);                           \
    }

EACH_PIXEL(BUFFERED, image1d_buffer_t)

/* The CPU's image functions (OpenCL C 3.0, section 6.15.15).
 *
 * Their names start with __ioc_, since other back ends have their own. codegen-cpu/lower/images.c sends
 * calls here, and lowers the __ioc_handle_ functions.
 */
#include "builtins/library/half.h"
#include "builtins/library/image_sampling.h"

PRIMITIVE ulong __ioc_handle_sampler(sampler_t sampler);

/* Each calls F(type, dimensions, whether it is an array, width of its coordinates, ...). */
#define EACH_LINE(F, ...)                                                                          \
    F(image1d_t, 1, false, , __VA_ARGS__) F(image1d_array_t, 1, true, 2, __VA_ARGS__)
#define EACH_PLANE(F, ...)                                                                         \
    F(image2d_t, 2, false, 2, __VA_ARGS__) F(image2d_array_t, 2, true, 4, __VA_ARGS__)
#define EACH_DEPTH_PLANE(F, ...)                                                                   \
    F(image2d_depth_t, 2, false, 2, __VA_ARGS__) F(image2d_array_depth_t, 2, true, 4, __VA_ARGS__)
#define EACH_VOLUME(F, ...) F(image3d_t, 3, false, 4, __VA_ARGS__)
#define EACH_BUFFER(F, ...) F(image1d_buffer_t, 1, false, , __VA_ARGS__)
#define EACH_SAMPLED(F, ...)                                                                       \
    EACH_LINE(F, __VA_ARGS__) EACH_PLANE(F, __VA_ARGS__) EACH_VOLUME(F, __VA_ARGS__)

/* Handles and queries */

#define ANY_IMAGE(T, dimensions, is_array, N, access)                                              \
    PRIMITIVE image __ioc_handle_##access##_##T(access T handle);                                  \
    HELPER image image_of(access T i) { return __ioc_handle_##access##_##T(i); }                   \
    HELPER struct view view_of(access T i, enum kind kind)                                         \
    {                                                                                              \
        return (struct view){image_of(i), dimensions, is_array, kind};                             \
    }                                                                                              \
    QUERY(int, width, access T, width)                                                             \
    QUERY(int, channel_order, access T, format.channel_order)                                      \
    QUERY(int, channel_data_type, access T, format.channel_type)
#define QUERY(Result, name, T, field)                                                              \
    BUILTIN Result __ioc_get_image_##name(T i) { return image_of(i)->field; }

#define PLANE_QUERIES(T, dimensions, is_array, N, access)                                          \
    QUERY(int, height, access T, height)                                                           \
    BUILTIN int2 __ioc_get_image_dim(access T i)                                                   \
    {                                                                                              \
        return (int2)(image_of(i)->width, image_of(i)->height);                                    \
    }

#define QUERIES(access)                                                                            \
    EACH_SAMPLED(ANY_IMAGE, access)                                                                \
    EACH_BUFFER(ANY_IMAGE, access)                                                                 \
    EACH_DEPTH_PLANE(ANY_IMAGE, access)                                                            \
    EACH_PLANE(PLANE_QUERIES, access)                                                              \
    EACH_DEPTH_PLANE(PLANE_QUERIES, access)                                                        \
    QUERY(size_t, array_size, access image1d_array_t, depth)                                       \
    QUERY(size_t, array_size, access image2d_array_t, depth)                                       \
    QUERY(size_t, array_size, access image2d_array_depth_t, depth)                                 \
    QUERY(int, height, access image3d_t, height)                                                   \
    QUERY(int, depth, access image3d_t, depth)                                                     \
    BUILTIN int4 __ioc_get_image_dim(access image3d_t i)                                           \
    {                                                                                              \
        return (int4)(image_of(i)->width, image_of(i)->height, image_of(i)->depth, 0);             \
    }

QUERIES(read_only)
QUERIES(write_only)
QUERIES(read_write)

/* Coordinates to places */

#define PLACES(T)                                                                                  \
    HELPER T##3 place_of(T at, bool is_array) { return (T##3)(at, 0, 0); }                         \
    HELPER T##3 place_of(T##2 at, bool is_array)                                                   \
    {                                                                                              \
        return is_array ? (T##3)(at.x, 0, at.y) : (T##3)(at, 0);                                   \
    }                                                                                              \
    HELPER T##3 place_of(T##4 at, bool is_array) { return (T##3)(at.x, at.y, at.z); }

PLACES(int)
PLACES(float)

/* Colours to and from words */

HELPER half4 as_half4_colour(uint4 words)
{
    half4 colour = 0;
    UNROLLED (c, 4)
        colour[c] = narrow(as_float(words[c]));
    return colour;
}

HELPER float as_float_colour(uint4 words) { return as_float(words.x); }
#define as_float4_colour as_float4
#define as_int4_colour as_int4
#define as_uint4_colour as_uint4

HELPER uint4 words_of(half4 colour)
{
    uint4 words = 0;
    UNROLLED (c, 4)
        words[c] = as_uint(widen(colour[c]));
    return words;
}

HELPER uint4 words_of(float depth) { return (uint4)(as_uint(depth), 0, 0, 0); }
HELPER uint4 words_of(float4 colour) { return as_uint4(colour); }
HELPER uint4 words_of(int4 colour) { return as_uint4(colour); }
HELPER uint4 words_of(uint4 colour) { return colour; }

/* Reading and writing */

#define SAMPLED_READ(T, is_array, Coordinates, suffix, Colour, kind)                               \
    BUILTIN Colour __ioc_read_image##suffix(read_only T i, sampler_t sampler, Coordinates at)      \
    {                                                                                              \
        return as_##Colour##_colour(                                                               \
            read_at(view_of(i, kind), __ioc_handle_sampler(sampler), place_of(at, is_array)));     \
    }
#define PLAIN_READ(T, is_array, Coordinates, suffix, Colour, kind)                                 \
    BUILTIN Colour __ioc_read_image##suffix(T i, Coordinates at)                                   \
    {                                                                                              \
        return as_##Colour##_colour(                                                               \
            read_at(view_of(i, kind), CPU_SAMPLER_ADDRESS_NONE, place_of(at, is_array)));          \
    }
#define WRITE(T, is_array, Coordinates, suffix, Colour, kind)                                      \
    BUILTIN void __ioc_write_image##suffix(T i, Coordinates at, Colour colour)                     \
    {                                                                                              \
        write_at(view_of(i, kind), place_of(at, is_array), words_of(colour));                      \
    }

#define WITHOUT_SAMPLER(T, dimensions, is_array, N, ...)                                           \
    PLAIN_READ(read_only T, is_array, int##N, __VA_ARGS__)                                         \
    PLAIN_READ(read_write T, is_array, int##N, __VA_ARGS__)                                        \
    WRITE(write_only T, is_array, int##N, __VA_ARGS__)                                             \
    WRITE(read_write T, is_array, int##N, __VA_ARGS__)
#define ALL_ACCESSES(T, dimensions, is_array, N, ...)                                              \
    SAMPLED_READ(T, is_array, int##N, __VA_ARGS__)                                                 \
    SAMPLED_READ(T, is_array, float##N, __VA_ARGS__)                                               \
    WITHOUT_SAMPLER(T, dimensions, is_array, N, __VA_ARGS__)
#define COLOURED(...)                                                                              \
    EACH_SAMPLED(ALL_ACCESSES, __VA_ARGS__) EACH_BUFFER(WITHOUT_SAMPLER, __VA_ARGS__)

COLOURED(f, float4, REAL)
COLOURED(h, half4, REAL)
COLOURED(i, int4, SIGNED)
COLOURED(ui, uint4, UNSIGNED)
EACH_DEPTH_PLANE(ALL_ACCESSES, f, float, REAL)

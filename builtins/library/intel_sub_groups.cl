/* cl_intel_subgroups, with its extensions to chars, shorts, longs and local memory, for the CPU. */
#include "builtins/library/image_pixels.h"
#include "builtins/library/lanes.h"

#define LANE get_sub_group_local_id()
#define WIDTH get_max_sub_group_size()

/* The last two see one row of twice the sub-group's width. */
#define SHUFFLES(T, ...)                                                                           \
    LANE_BUILTIN T intel_sub_group_shuffle(T x, uint lane)                                         \
    {                                                                                              \
        return read_lane(x, lane, sub_group_lanes_on());                                           \
    }                                                                                              \
    LANE_BUILTIN T intel_sub_group_shuffle_xor(T x, uint d)                                        \
    {                                                                                              \
        return intel_sub_group_shuffle(x, LANE ^ d);                                               \
    }                                                                                              \
    LANE_BUILTIN T intel_sub_group_shuffle_down(T current, T next, uint d)                         \
    {                                                                                              \
        uint from = LANE + d;                                                                      \
        T near = intel_sub_group_shuffle(current, from);                                           \
        return pick(from < WIDTH, near, intel_sub_group_shuffle(next, from - WIDTH));              \
    }                                                                                              \
    LANE_BUILTIN T intel_sub_group_shuffle_up(T previous, T current, uint d)                       \
    {                                                                                              \
        return intel_sub_group_shuffle_down(previous, current, WIDTH - d);                         \
    }
EACH_TYPE(SHUFFLES)

PRIMITIVE image __ioc_handle_read_only_image2d_t(read_only image2d_t handle);
PRIMITIVE image __ioc_handle_write_only_image2d_t(write_only image2d_t handle);
PRIMITIVE image __ioc_handle_read_write_image2d_t(read_write image2d_t handle);

HELPER global uchar *row_of(image i, int y)
{
    return (global uchar *)i->pixels + (size_t)y * i->row_pitch * i->format.pixel_size;
}

/* A block may start at any byte. Outside the row, the word at its edge repeats. */
HELPER ulong read_bytes(image from, int x, int y, int size)
{
    const global uchar *row = row_of(from, pick(y < 0, 0, pick(y < from->height, y, from->height - 1)));
    int length = from->width * from->format.pixel_size;
    ulong bits = 0;
    if (RARELY(x < 0 || x > length - size)) {
        for (int k = 0; k < size; k++) {
            int at = pick(x + k < 0, (x + k) & 3, x + k);
            at = pick(at < length, at, ((length - 1) & ~3) + (at & 3));
            bits |= (ulong)row[pick(at < length, at, length - 1)] << 8 * k;
        }
        return bits;
    }
    __builtin_memcpy(&bits, row + x, size);
    return bits;
}

HELPER void write_bytes(image to, int x, int y, int size, ulong bits)
{
    int length = to->width * to->format.pixel_size;
    if (y < 0 || y >= to->height)
        return;
    if (RARELY(x < 0 || x > length - size)) {
        for (int k = 0; k < size; k++)
            if (x + k >= 0 && x + k < length)
                row_of(to, y)[x + k] = bits >> 8 * k;
        return;
    }
    __builtin_memcpy(row_of(to, y) + x, &bits, size);
}

/* Element k of a scalar or a vector. */
#define PART(T, x, k) ((T *)&(x))[k]
#define EACH_PART(T, x, k) UNROLLED(k, (int)(sizeof(x) / sizeof(T)))

#define IN_MEMORY(SPACE, T, V, suffix)                                                             \
    BUILTIN V intel_sub_group_block_read##suffix(const SPACE T *p)                                 \
    {                                                                                              \
        V x;                                                                                       \
        EACH_PART(T, x, k) PART(T, x, k) = p[(size_t)k * WIDTH + LANE];                            \
        return x;                                                                                  \
    }                                                                                              \
    BUILTIN void intel_sub_group_block_write##suffix(SPACE T *p, V x)                              \
    {                                                                                              \
        EACH_PART(T, x, k) p[(size_t)k * WIDTH + LANE] = PART(T, x, k);                            \
    }

/* As in image.cl, these names start with __ioc_. */
#define READ_IMAGE(access, T, V, suffix)                                                           \
    BUILTIN V __ioc_intel_sub_group_block_read##suffix(access image2d_t i, int2 at)                \
    {                                                                                              \
        V x;                                                                                       \
        image from = __ioc_handle_##access##_image2d_t(i);                                         \
        EACH_PART(T, x, k)                                                                         \
        PART(T, x, k) = read_bytes(from, at.x + LANE * sizeof(T), at.y + k, sizeof(T));            \
        return x;                                                                                  \
    }
#define WRITE_IMAGE(access, T, V, suffix)                                                          \
    BUILTIN void __ioc_intel_sub_group_block_write##suffix(access image2d_t i, int2 at, V x)       \
    {                                                                                              \
        image to = __ioc_handle_##access##_image2d_t(i);                                           \
        EACH_PART(T, x, k)                                                                         \
        write_bytes(to, at.x + LANE * sizeof(T), at.y + k, sizeof(T), PART(T, x, k));              \
    }

#define BLOCK(...)                                                                                 \
    IN_MEMORY(global, __VA_ARGS__) IN_MEMORY(local, __VA_ARGS__)                                   \
    READ_IMAGE(read_only, __VA_ARGS__) READ_IMAGE(read_write, __VA_ARGS__)                         \
    WRITE_IMAGE(write_only, __VA_ARGS__) WRITE_IMAGE(read_write, __VA_ARGS__)
#define BLOCKS(T, suffix)                                                                          \
    BLOCK(T, T, suffix) BLOCK(T, T##2, suffix##2) BLOCK(T, T##4, suffix##4) BLOCK(T, T##8, suffix##8)
BLOCKS(uint, )
BLOCKS(uint, _ui)
BLOCKS(ushort, _us)
BLOCKS(ulong, _ul)
BLOCKS(uchar, _uc)
BLOCK(uchar, uchar16, _uc16)
BLOCK(ushort, ushort16, _us16)

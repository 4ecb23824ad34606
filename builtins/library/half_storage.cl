/* Loads and stores of half-precision data (OpenCL C 1.2, section 6.12.7). */
#include "builtins/library/half.h"

/* Clang's header declares the generic forms only where it has no others. */
#define DECLARE_GENERIC(N, ...)                                                                    \
    BUILTIN ushort##N vload##N(size_t offset, const GENERIC ushort *p);                            \
    BUILTIN void vstore##N(ushort##N data, size_t offset, GENERIC ushort *p);
EACH_WIDTH(DECLARE_GENERIC)

/* The aligned forms differ only in that 3-vectors lie four elements apart. */
#define ALIGNED_STEP(N) (N == 3 ? 4 : N)

#define LOAD_VECTOR(N, SPACE)                                                                      \
    BUILTIN float##N vload_half##N(size_t offset, const SPACE half *p)                             \
    {                                                                                              \
        ushort##N bits = vload##N(offset, (const SPACE ushort *)p);                                \
        float##N result = 0;                                                                       \
        UNROLLED (i, N)                                                                            \
            result[i] = from_half(bits[i]);                                                        \
        return result;                                                                             \
    }                                                                                              \
    BUILTIN float##N vloada_half##N(size_t offset, const SPACE half *p)                            \
    {                                                                                              \
        return vload_half##N(0, p + offset * ALIGNED_STEP(N));                                     \
    }
#define LOADS(SPACE, ...)                                                                          \
    BUILTIN float vload_half(size_t offset, const SPACE half *p)                                   \
    {                                                                                              \
        return from_half(((const SPACE ushort *)p)[offset]);                                       \
    }                                                                                              \
    EACH_WIDTH(LOAD_VECTOR, SPACE)
EACH_SPACE(LOADS)

#define NARROW_VECTOR(N, suffix, mode, T)                                                          \
    HELPER ushort##N to_halves##suffix(T##N data)                                                  \
    {                                                                                              \
        ushort##N bits = 0;                                                                        \
        UNROLLED (i, N)                                                                            \
            bits[i] = to_half(data[i], mode);                                                      \
        return bits;                                                                               \
    }
#define STORE_VECTOR(N, SPACE, suffix, T)                                                          \
    BUILTIN void vstore_half##N##suffix(T##N data, size_t offset, SPACE half *p)                   \
    {                                                                                              \
        vstore##N(to_halves##suffix(data), offset, (SPACE ushort *)p);                             \
    }                                                                                              \
    BUILTIN void vstorea_half##N##suffix(T##N data, size_t offset, SPACE half *p)                  \
    {                                                                                              \
        vstore_half##N##suffix(data, 0, p + offset * ALIGNED_STEP(N));                             \
    }
#define STORES_TO(SPACE, suffix, mode, T)                                                          \
    BUILTIN void vstore_half##suffix(T data, size_t offset, SPACE half *p)                         \
    {                                                                                              \
        ((SPACE ushort *)p)[offset] = to_half(data, mode);                                         \
    }                                                                                              \
    EACH_WIDTH(STORE_VECTOR, SPACE, suffix, T)
#define STORES(suffix, mode, T)                                                                    \
    EACH_WIDTH(NARROW_VECTOR, suffix, mode, T)                                                     \
    EACH_WRITABLE_SPACE(STORES_TO, suffix, mode, T)
EACH_ROUNDING(STORES, TO_NEAREST, float)
EACH_ROUNDING(STORES, TO_NEAREST, double)

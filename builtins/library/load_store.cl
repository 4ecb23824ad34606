/* Vector loads and stores (OpenCL C 1.2, section 6.12.7). */
#include "builtins/library/library.h"

#define LOAD(SPACE, N, T)                                                                          \
    BUILTIN T##N vload##N(size_t offset, const SPACE T *p)                                         \
    {                                                                                              \
        return *(const SPACE loose_##T##N *)(p + offset * N);                                      \
    }
#define STORE(SPACE, N, T)                                                                         \
    BUILTIN void vstore##N(T##N data, size_t offset, SPACE T *p)                                   \
    {                                                                                              \
        *(SPACE loose_##T##N *)(p + offset * N) = data;                                            \
    }
#define LOAD_STORE(N, T)                                                                           \
    typedef T##N loose_##T##N __attribute__((aligned(sizeof(T))));                                 \
    EACH_SPACE(LOAD, N, T)                                                                         \
    EACH_WRITABLE_SPACE(STORE, N, T)

/* Clang would widen an access to a 3-vector to four elements. */
#define LOAD3(SPACE, T)                                                                            \
    BUILTIN T##3 vload3(size_t offset, const SPACE T *p)                                           \
    {                                                                                              \
        p += offset * 3;                                                                           \
        return (T##3)(p[0], p[1], p[2]);                                                           \
    }
#define STORE3(SPACE, T)                                                                           \
    BUILTIN void vstore3(T##3 data, size_t offset, SPACE T *p)                                     \
    {                                                                                              \
        p += offset * 3;                                                                           \
        UNROLLED (i, 3)                                                                            \
            p[i] = data[i];                                                                        \
    }

#define LOADS_STORES(T, ...)                                                                       \
    EACH_EVEN_WIDTH(LOAD_STORE, T)                                                                 \
    EACH_SPACE(LOAD3, T)                                                                           \
    EACH_WRITABLE_SPACE(STORE3, T)
EACH_TYPE(LOADS_STORES)

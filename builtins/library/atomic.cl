/* Atomic functions (OpenCL C 1.2, section 6.12.11) and the atom_ forms of the extensions.
 *
 * The specification orders nothing around them, but programs build locks from them, so they are
 * sequentially consistent.
 */
#include "builtins/library/library.h"

#define UPDATE(name, operation, SPACE, T)                                                          \
    BUILTIN T name(volatile SPACE T *p, T value)                                                   \
    {                                                                                              \
        return operation((SPACE T *)p, value, __ATOMIC_SEQ_CST);                                   \
    }

#define ATOMICS_IN(SPACE, prefix, T)                                                               \
    UPDATE(prefix##add, __atomic_fetch_add, SPACE, T)                                              \
    UPDATE(prefix##sub, __atomic_fetch_sub, SPACE, T)                                              \
    UPDATE(prefix##min, __atomic_fetch_min, SPACE, T)                                              \
    UPDATE(prefix##max, __atomic_fetch_max, SPACE, T)                                              \
    UPDATE(prefix##and, __atomic_fetch_and, SPACE, T)                                              \
    UPDATE(prefix## or, __atomic_fetch_or, SPACE, T)                                               \
    UPDATE(prefix## xor, __atomic_fetch_xor, SPACE, T)                                             \
    UPDATE(prefix##xchg, __atomic_exchange_n, SPACE, T)                                            \
    BUILTIN T prefix##inc(volatile SPACE T *p) { return prefix##add(p, (T)1); }                    \
    BUILTIN T prefix##dec(volatile SPACE T *p) { return prefix##sub(p, (T)1); }                    \
    BUILTIN T prefix##cmpxchg(volatile SPACE T *p, T expected, T value)                            \
    {                                                                                              \
        return __sync_val_compare_and_swap((SPACE T *)p, expected, value);                         \
    }

#define ATOMICS(SPACE)                                                                             \
    ATOMICS_IN(SPACE, atomic_, int)                                                                \
    ATOMICS_IN(SPACE, atomic_, uint)                                                               \
    ATOMICS_IN(SPACE, atom_, int)                                                                  \
    ATOMICS_IN(SPACE, atom_, uint)                                                                 \
    ATOMICS_IN(SPACE, atom_, long)                                                                 \
    ATOMICS_IN(SPACE, atom_, ulong)                                                                \
    BUILTIN float atomic_xchg(volatile SPACE float *p, float value)                                \
    {                                                                                              \
        return as_float(atomic_xchg((volatile SPACE int *)p, as_int(value)));                      \
    }
ATOMICS(global)
ATOMICS(local)
ATOMICS(GENERIC) /* for C++ and SPIR-V */

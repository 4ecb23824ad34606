/* The atomic functions of OpenCL C 2.0 (section 6.13.11).
 *
 * Each works at the widest scope, which includes all the others, and a weak exchange is a strong
 * one. On the CPU only stores and fences heed their order: the rest cost no more when sequentially
 * consistent. A GPU makes every atomic relaxed, and has the fences that the order and scope ask for.
 */
#include "builtins/library/library.h"

#define OBJECT(SPACE, T) volatile SPACE atomic_##T *object
/* Floating-point objects are moved and compared as integers of their size. */
#define BITS_OF(SPACE, U) ((SPACE U *)object)
#define UNWRAP(...) __VA_ARGS__

/* With no flags, a GPU's fence is for all memory but reaches only the group. */
HELPER cl_mem_fence_flags reach_of(memory_scope scope)
{
    return scope == memory_scope_device || scope == memory_scope_all_devices ? CLK_GLOBAL_MEM_FENCE : 0;
}

HELPER void fence_before(memory_order order, memory_scope scope)
{
    if (!__ioc_orders_by_fences())
        return;
    if (order == memory_order_seq_cst)
        mem_fence(reach_of(scope));
    else if (order == memory_order_release || order == memory_order_acq_rel)
        write_mem_fence(reach_of(scope));
}

HELPER void fence_after(memory_order order, memory_scope scope)
{
    if (__ioc_orders_by_fences() && order != memory_order_relaxed && order != memory_order_release)
        read_mem_fence(reach_of(scope));
}

#define RETURN_IN_ORDER(order, result)                                                             \
    fence_before(order, scope);                                                                    \
    __auto_type in_order = result;                                                                 \
    fence_after(order, scope);                                                                     \
    return in_order

/* Defines the forms without a scope and without an order, and starts that with both. */
#define ORDERED(RESULT, name, parameters, ...)                                                     \
    BUILTIN RESULT name##_explicit(UNWRAP parameters, memory_order order, memory_scope scope);     \
    BUILTIN RESULT name##_explicit(UNWRAP parameters, memory_order order)                          \
    {                                                                                              \
        return name##_explicit(__VA_ARGS__, order, memory_scope_device);                           \
    }                                                                                              \
    BUILTIN RESULT name parameters { return name##_explicit(__VA_ARGS__, memory_order_seq_cst); }  \
    BUILTIN RESULT name##_explicit(UNWRAP parameters, memory_order order, memory_scope scope)

#define COMPARE_EXCHANGE(name, SPACE, EXPECTED, T, U)                                              \
    BUILTIN bool name##_explicit(OBJECT(SPACE, T), EXPECTED T *expected, T value,                  \
                                 memory_order success, memory_order failure, memory_scope scope)   \
    {                                                                                              \
        RETURN_IN_ORDER(success, __atomic_compare_exchange_n(BITS_OF(SPACE, U),                    \
                                                             (EXPECTED U *)expected, AS(U, value), \
                                                             false, __ATOMIC_SEQ_CST,              \
                                                             __ATOMIC_SEQ_CST));                   \
    }                                                                                              \
    BUILTIN bool name##_explicit(OBJECT(SPACE, T), EXPECTED T *expected, T value,                  \
                                 memory_order success, memory_order failure)                       \
    {                                                                                              \
        return name##_explicit(object, expected, value, success, failure, memory_scope_device);    \
    }                                                                                              \
    BUILTIN bool name(OBJECT(SPACE, T), EXPECTED T *expected, T value)                             \
    {                                                                                              \
        return name##_explicit(object, expected, value, memory_order_seq_cst,                      \
                               memory_order_seq_cst);                                              \
    }

#define COMPARE_EXCHANGES(EXPECTED, SPACE, T, U)                                                   \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, SPACE, EXPECTED, T, U)                        \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, SPACE, EXPECTED, T, U)

#define ANY_ATOMIC(SPACE, T, U)                                                                    \
    BUILTIN void atomic_init(OBJECT(SPACE, T), T value) { *BITS_OF(SPACE, U) = AS(U, value); }     \
    ORDERED(T, atomic_load, (OBJECT(SPACE, T)), object)                                            \
    {                                                                                              \
        RETURN_IN_ORDER(order, AS(T, __atomic_load_n(BITS_OF(SPACE, U), __ATOMIC_SEQ_CST)));       \
    }                                                                                              \
    ORDERED(void, atomic_store, (OBJECT(SPACE, T), T value), object, value)                        \
    {                                                                                              \
        fence_before(order, scope);                                                                \
        __atomic_store_n(BITS_OF(SPACE, U), AS(U, value), order);                                  \
    }                                                                                              \
    ORDERED(T, atomic_exchange, (OBJECT(SPACE, T), T value), object, value)                        \
    {                                                                                              \
        RETURN_IN_ORDER(order, AS(T, __atomic_exchange_n(BITS_OF(SPACE, U), AS(U, value),          \
                                                         __ATOMIC_SEQ_CST)));                      \
    }                                                                                              \
    EACH_WRITABLE_SPACE(COMPARE_EXCHANGES, SPACE, T, U)

#define FETCH(name, SPACE, T, OPERAND)                                                             \
    ORDERED(T, name, (OBJECT(SPACE, T), OPERAND value), object, value)                             \
    {                                                                                              \
        RETURN_IN_ORDER(order, __##name(BITS_OF(SPACE, T), (T)value, __ATOMIC_SEQ_CST));           \
    }

#define FETCHES(SPACE, T, OPERAND)                                                                 \
    FETCH(atomic_fetch_add, SPACE, T, OPERAND)                                                     \
    FETCH(atomic_fetch_sub, SPACE, T, OPERAND)                                                     \
    FETCH(atomic_fetch_and, SPACE, T, OPERAND)                                                     \
    FETCH(atomic_fetch_or, SPACE, T, OPERAND)                                                      \
    FETCH(atomic_fetch_xor, SPACE, T, OPERAND)                                                     \
    FETCH(atomic_fetch_min, SPACE, T, OPERAND)                                                     \
    FETCH(atomic_fetch_max, SPACE, T, OPERAND)

#define INTEGER_ATOMIC(SPACE, T) ANY_ATOMIC(SPACE, T, T) FETCHES(SPACE, T, T)

/* cl_ext_float_atomics */
#define FLOATING_ATOMIC(T, S, U, SPACE)                                                            \
    ANY_ATOMIC(SPACE, T, U)                                                                        \
    FETCH(atomic_fetch_add, SPACE, T, T)                                                           \
    FETCH(atomic_fetch_min, SPACE, T, T)                                                           \
    FETCH(atomic_fetch_max, SPACE, T, T)                                                           \
    ORDERED(T, atomic_fetch_sub, (OBJECT(SPACE, T), T value), object, value)                       \
    {                                                                                              \
        return atomic_fetch_add_explicit(object, -value, order, scope);                            \
    }

/* Clang gives the value of these the atomic type. */
#define HALF_STORE(SPACE)                                                                          \
    BUILTIN void atomic_store_explicit(OBJECT(SPACE, half), atomic_half value, memory_order order, \
                                       memory_scope scope)                                         \
    {                                                                                              \
        __atomic_store_n(BITS_OF(SPACE, ushort), *(ushort *)&value, order);                        \
    }                                                                                              \
    BUILTIN void atomic_store_explicit(OBJECT(SPACE, half), atomic_half value, memory_order order) \
    {                                                                                              \
        __atomic_store_n(BITS_OF(SPACE, ushort), *(ushort *)&value, order);                        \
    }                                                                                              \
    BUILTIN void atomic_store(OBJECT(SPACE, half), atomic_half value)                              \
    {                                                                                              \
        __atomic_store_n(BITS_OF(SPACE, ushort), *(ushort *)&value, __ATOMIC_SEQ_CST);             \
    }

/* The fetches that mix signs are for atomic_uintptr_t and atomic_intptr_t. */
#define ATOMICS(SPACE)                                                                             \
    INTEGER_ATOMIC(SPACE, int)                                                                     \
    INTEGER_ATOMIC(SPACE, uint)                                                                    \
    INTEGER_ATOMIC(SPACE, long)                                                                    \
    INTEGER_ATOMIC(SPACE, ulong)                                                                   \
    EACH_FLOATING(FLOATING_ATOMIC, SPACE)                                                          \
    FETCHES(SPACE, ulong, long)                                                                    \
    FETCHES(SPACE, long, ulong)                                                                    \
    ORDERED(bool, atomic_flag_test_and_set, (OBJECT(SPACE, flag)), object)                         \
    {                                                                                              \
        return atomic_exchange_explicit(object, 1, order, scope);                                  \
    }                                                                                              \
    ORDERED(void, atomic_flag_clear, (OBJECT(SPACE, flag)), object)                                \
    {                                                                                              \
        atomic_store_explicit(object, 0, order, scope);                                            \
    }
ATOMICS(global)
ATOMICS(local)
ATOMICS(GENERIC)
HALF_STORE(global)
HALF_STORE(local)
HALF_STORE(GENERIC)

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope)
{
    if (__ioc_orders_by_fences()) {
        if (order != memory_order_relaxed)
            mem_fence(reach_of(scope));
    } else if (reach_of(scope))
        __atomic_thread_fence(order);
    else
        mem_fence(flags);
}

/* cl_ext_float_atomics. Every sum is exact, so its order does not matter. */
#include "check.h"

#define ATOMICS(T)                                                                                 \
    TEST(own_##T)                                                                                  \
    {                                                                                              \
        START;                                                                                     \
        global atomic_##T *own = (global atomic_##T *)&scratch[id];                                \
        atomic_store(own, (T)id);                                                                  \
        CHECK(atomic_fetch_add(own, (T)0.5f) == id);                                               \
        CHECK(atomic_fetch_sub_explicit(own, (T)3, memory_order_relaxed) == id + 0.5f);            \
        CHECK(atomic_fetch_max(own, (T)NAN) == id - 2.5f);                                         \
        CHECK(atomic_fetch_min(own, (T)9) == id - 2.5f);                                           \
        CHECK(atomic_exchange(own, (T)1) == min(id - 2.5f, 9.0f));                                 \
    }                                                                                              \
    TEST(shared_##T)                                                                               \
    {                                                                                              \
        START;                                                                                     \
        local atomic_##T least, zero;                                                              \
        global atomic_##T *sum = (global atomic_##T *)&scratch[get_group_id(0)];                   \
        if (lid == 0) {                                                                            \
            atomic_store(sum, (T)0);                                                               \
            atomic_store(&least, (T)NAN);                                                          \
            atomic_store(&zero, (T)-0.0f);                                                         \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                       \
        T ticket = atomic_fetch_add(sum, (T)1);                                                    \
        int was_first = isnan(atomic_fetch_min(&least, (T)(5 - lid)));                             \
        if (lid % 3)                                                                               \
            atomic_fetch_add(&zero, (T)-0.0f);                                                     \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                       \
        CHECK(atomic_load(sum) == GROUP_SIZE && atomic_load(&least) == 6 - GROUP_SIZE);            \
        CHECK(signbit(atomic_load(&zero)));                                                        \
        CHECK(work_group_reduce_add(1 << (int)ticket) == (1 << GROUP_SIZE) - 1);                   \
        CHECK(work_group_reduce_add(was_first) == 1);                                              \
    }
ATOMICS(float)
ATOMICS(double)
ATOMICS(half)

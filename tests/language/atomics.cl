#include "check.h"

#define EVERY_TYPE(T, object)                                                                      \
    atomic_init(object, 5);                                                                        \
    CHECK(atomic_exchange(object, id) == 5 && atomic_load(object) == id);                          \
    atomic_store_explicit(object, 7, memory_order_release, memory_scope_work_group);               \
    T expected = 8;                                                                                \
    CHECK(!atomic_compare_exchange_strong(object, &expected, 9) && expected == 7);                 \
    while (!atomic_compare_exchange_weak_explicit(object, &expected, 12, memory_order_acq_rel,     \
                                                  memory_order_acquire)) {}                        \
    CHECK(atomic_load_explicit(object, memory_order_relaxed, memory_scope_device) == 12)

#define INTEGER(T, object)                                                                         \
    EVERY_TYPE(T, object);                                                                         \
    CHECK(atomic_fetch_add(object, (T)3) == 12 && atomic_fetch_sub(object, (T)1) == 15);           \
    CHECK(atomic_fetch_and(object, 7) == 14 && atomic_fetch_or(object, 9) == 6);                   \
    CHECK(atomic_fetch_xor_explicit(object, 5, memory_order_relaxed) == 15);                       \
    CHECK(atomic_fetch_min(object, (T)-1) == 10 && atomic_load(object) == min((T)10, (T)-1));      \
    atomic_fetch_max(object, (T)-2);                                                               \
    CHECK(atomic_load(object) == max(min((T)10, (T)-1), (T)-2))

#define IN_EACH_SPACE(CHECKS, T)                                                                   \
    { CHECKS(T, (global atomic_##T *)(scratch + id)); }                                            \
    { CHECKS(T, (local atomic_##T *)(shared + lid)); }                                             \
    { CHECKS(T, (atomic_##T *)(id & 1 ? (ulong *)(scratch + id) : (ulong *)(shared + lid))); }

TEST(types)
{
    START;
    local ulong shared[GROUP_SIZE];
    IN_EACH_SPACE(INTEGER, int)
    IN_EACH_SPACE(INTEGER, ulong)
    IN_EACH_SPACE(EVERY_TYPE, float)
    IN_EACH_SPACE(EVERY_TYPE, double)
}

TEST(operand_of_another_type)
{
    START;
    global atomic_ulong *own = (global atomic_ulong *)(scratch + id);
    atomic_init(own, 5);
    atomic_fetch_add(own, 1);
    atomic_fetch_sub_explicit(own, -2, memory_order_relaxed, memory_scope_device);
    atomic_fetch_add((global atomic_uintptr_t *)own, (ptrdiff_t)-1);
    CHECK(atomic_fetch_sub(own, 1U) == 7);
}

static void publish(atomic_int *object, int value, memory_order order, memory_scope scope)
{
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, order, scope);
    atomic_store_explicit(object, value, order, scope);
}

TEST(order_known_at_run_time)
{
    START;
    global atomic_int *own = (global atomic_int *)(scratch + id);
    publish(own, id, id & 1 ? memory_order_release : memory_order_seq_cst,
            id & 2 ? memory_scope_device : memory_scope_work_group);
    CHECK(atomic_load(own) == id);
}

TEST(lock)
{
    START;
    local atomic_flag taken;
    local int count;
    if (lid == 0) {
        atomic_flag_clear(&taken);
        count = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_flag_test_and_set_explicit(&taken, memory_order_acquire)) {}
    count++;
    atomic_flag_clear_explicit(&taken, memory_order_release);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(count == GROUP_SIZE);
}

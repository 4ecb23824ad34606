/* Pipes, for the CPU (OpenCL C 3.0, section 6.15.17).
 *
 * Nothing here waits, and the plain forms have only atomics that the lanes of a vector can make
 * together. An end takes from its allowance, claims that many packets and moves them. Whoever then
 * finds that no claim is outstanding adds them all to the other end's allowance.
 */
#include "builtins/library/library.h"
#include "container/cpu_pipe.h"

typedef generic void *handle;
typedef global struct cpu_pipe *pipe_t;
typedef global struct cpu_pipe_end *end_t;

#define ORDER __ATOMIC_SEQ_CST

HELPER end_t end_of(pipe_t p, bool writes) { return writes ? &p->writers : &p->readers; }

/* A reservation is its count of packets, above the low half of the first one's number. */
HELPER uint count_of(handle reservation) { return (ulong)reservation >> 32; }

HELPER handle claim(end_t end, uint count)
{
    return (handle)((ulong)count << 32 | (uint)__atomic_fetch_add(&end->claimed, count, ORDER));
}

HELPER void commit(pipe_t p, bool writes, uint count)
{
    end_t end = end_of(p, writes);
    ulong done = __atomic_fetch_add(&end->done, count, ORDER) + count;
    ulong whole = pick(done == __atomic_load_n(&end->claimed, ORDER), done, (ulong)0);
    ulong before = __atomic_fetch_max(&end->passed_on, whole, ORDER);
    __atomic_fetch_add(&end_of(p, !writes)->allowance, pick(whole > before, whole - before, (ulong)0), ORDER);
}

HELPER void move(pipe_t p, bool writes, uint number, generic void *packet, uint size)
{
    global uchar *slot = (global uchar *)(p + 1) + (size_t)(number & p->mask) * p->packet_size;
    if (writes)
        __builtin_memcpy(slot, packet, size);
    else
        __builtin_memcpy(packet, slot, size);
}

HELPER int move_one(pipe_t p, bool writes, generic void *packet, uint size)
{
    end_t end = end_of(p, writes);
    if (size > p->packet_size)
        return -1;
    if (__atomic_fetch_sub(&end->allowance, 1, ORDER) <= 0) {
        __atomic_fetch_add(&end->allowance, 1, ORDER);
        return -1;
    }
    move(p, writes, (ulong)claim(end, 1), packet, size);
    commit(p, writes, 1);
    return 0;
}

/* Other compilers' null reservation has every bit set. */
HELPER bool is_valid(handle reservation) { return count_of(reservation) + 1 > 1; }

HELPER int move_reserved(pipe_t p, bool writes, handle reservation, uint index, generic void *packet, uint size)
{
    if (!is_valid(reservation) || index >= count_of(reservation) || size > p->packet_size)
        return -1;
    move(p, writes, (uint)(ulong)reservation + index, packet, size);
    return 0;
}

/* To take and give back would let a large request that fails make a small one fail too. */
HELPER handle reserve(pipe_t p, bool writes, uint count)
{
    end_t end = end_of(p, writes);
    long allowance = __atomic_load_n(&end->allowance, ORDER);
    while (count && allowance >= count) {
        if (__atomic_compare_exchange_n(&end->allowance, &allowance, allowance - count, false, ORDER, ORDER))
            return claim(end, count);
    }
    return NULL;
}

/* The back end takes any type of id. These overloads are not those that collectives.cl defines. */
__attribute__((overloadable, convergent)) ulong work_group_broadcast(ulong value, short id);
__attribute__((overloadable, convergent)) ulong sub_group_broadcast(ulong value, short id);

#define IN_GROUP(group, is_first, wait, way, writes)                                               \
    BY_NAME(handle, group##_reserve_##way##_pipe, pipe_t p, uint count, uint size, uint alignment) \
    {                                                                                              \
        ulong own = is_first ? (ulong)reserve(p, writes, count) : 0;                               \
        return (handle)group##_broadcast(own, (short)0);                                           \
    }                                                                                              \
    BY_NAME(void, group##_commit_##way##_pipe, pipe_t p, handle reservation, uint size, uint alignment) \
    {                                                                                              \
        wait(CLK_GLOBAL_MEM_FENCE);                                                                \
        if (is_first && is_valid(reservation))                                                     \
            commit(p, writes, count_of(reservation));                                              \
    }

#define ONE_WAY(way, access, writes)                                                               \
    BY_NAME(int, way##_pipe_2, pipe_t p, generic void *packet, uint size, uint alignment)          \
    {                                                                                              \
        return move_one(p, writes, packet, size);                                                  \
    }                                                                                              \
    BY_NAME(int, way##_pipe_4, pipe_t p, handle reservation, uint index, generic void *packet,     \
            uint size, uint alignment)                                                             \
    {                                                                                              \
        return move_reserved(p, writes, reservation, index, packet, size);                         \
    }                                                                                              \
    BY_NAME(handle, reserve_##way##_pipe, pipe_t p, uint count, uint size, uint alignment)         \
    {                                                                                              \
        return reserve(p, writes, count);                                                          \
    }                                                                                              \
    BY_NAME(void, commit_##way##_pipe, pipe_t p, handle reservation, uint size, uint alignment)    \
    {                                                                                              \
        if (is_valid(reservation))                                                                 \
            commit(p, writes, count_of(reservation));                                              \
    }                                                                                              \
    BY_NAME(uint, get_pipe_num_packets_##access, pipe_t p, uint size, uint alignment)              \
    {                                                                                              \
        long count = __atomic_load_n(&p->readers.allowance, ORDER);                       \
        return pick(count > 0, count, 0L);                                                         \
    }                                                                                              \
    BY_NAME(uint, get_pipe_max_packets_##access, pipe_t p, uint size, uint alignment)              \
    {                                                                                              \
        return p->capacity;                                                               \
    }                                                                                              \
    IN_GROUP(work_group, get_local_linear_id() == 0, barrier, way, writes)                         \
    IN_GROUP(sub_group, get_sub_group_local_id() == 0, sub_group_barrier, way, writes)
ONE_WAY(read, ro, false)
ONE_WAY(write, wo, true)

BY_NAME(bool, is_valid_reserve_id, handle reservation) { return is_valid(reservation); }

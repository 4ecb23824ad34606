/* Each lane works out from ids alone what the others hold. */
#include "check.h"

#define LANES                                                                                      \
    START;                                                                                         \
    const uint lane = get_sub_group_local_id(), size = get_sub_group_size();                       \
    const uint most = get_max_sub_group_size(), first = id - lane
#define OF(T, k) ((T)((T)((first + (k)) * 7 % 11) - (T)3))
#define EACH_TYPE(F) F(char) F(ushort) F(int) F(uint) F(long) F(ulong) F(half) F(float) F(double)

/* Joins the values of the lanes k for which `takes` holds, which may use k. */
#define EXPECT(T, got, start, step, takes)                                                         \
    {                                                                                              \
        T result = got, sum = start;                                                               \
        for (uint k = 0; k < size; k++) {                                                          \
            T x = OF(T, k);                                                                        \
            sum = (takes) ? (T)(step) : sum;                                                       \
        }                                                                                          \
        CHECK(result == sum);                                                                      \
    }

TEST(layout)
{
    LANES;
    CHECK(lane == lid % most && get_sub_group_id() == lid / most);
    CHECK(size == min(most, GROUP_SIZE - (lid - lane)));
    CHECK(get_num_sub_groups() == (GROUP_SIZE + most - 1) / most);
    CHECK(get_enqueued_num_sub_groups() == get_num_sub_groups());
    CHECK(sub_group_any(lane == size - 1) && !sub_group_all(lane) && sub_group_all(-2));
    CHECK(!sub_group_any(lane == size));
}

#define COLLECTIVES(T)                                                                             \
    TEST(collectives_##T)                                                                          \
    {                                                                                              \
        LANES;                                                                                     \
        const T own = OF(T, lane);                                                                 \
        CHECK(sub_group_broadcast(own, size - 1) == OF(T, size - 1));                              \
        CHECK(sub_group_broadcast((T##3)(own, 1, lane), 2u).z == 2);                               \
        EXPECT(T, sub_group_reduce_add(own), 0, sum + x, true);                                    \
        EXPECT(T, sub_group_reduce_min(own), own, min(sum, x), true);                              \
        EXPECT(T, sub_group_scan_inclusive_max(own), own, max(sum, x), k <= lane);                 \
        EXPECT(T, sub_group_scan_exclusive_add(own), 0, sum + x, k < lane);                        \
    }
EACH_TYPE(COLLECTIVES)

#define MOVES(T)                                                                                   \
    TEST(moves_##T)                                                                                \
    {                                                                                              \
        LANES;                                                                                     \
        const T own = OF(T, lane), across = sub_group_shuffle_xor(own, 3);                         \
        const T up = sub_group_shuffle_up(own, 2), down = sub_group_shuffle_down(own, 1);          \
        const T turned = sub_group_rotate(own, 5), back = sub_group_clustered_rotate(own, -1, 4);  \
        CHECK(sub_group_shuffle(own, size - 1 - lane) == OF(T, size - 1 - lane));                  \
        CHECK(across == OF(T, lane ^ 3) && back == OF(T, lane / 4 * 4 + (lane + 3) % 4));          \
        CHECK((lane < 2 || up == OF(T, lane - 2)) && (lane == size - 1 || down == OF(T, lane + 1)));\
        CHECK((lane + 5) % most >= size || turned == OF(T, (lane + 5) % most));                    \
    }
MOVES(char) MOVES(uint) MOVES(ulong) MOVES(half) MOVES(double)

/* Each side of a branch sees only its own lanes, and they meet again after it. */
#define SOME(T)                                                                                    \
    TEST(some_##T)                                                                                 \
    {                                                                                              \
        LANES;                                                                                     \
        const T own = OF(T, lane);                                                                 \
        if (lane % 3) {                                                                            \
            EXPECT(T, sub_group_non_uniform_reduce_add(own), 0, sum + x, k % 3);                   \
            EXPECT(T, sub_group_non_uniform_scan_exclusive_add(own), 0, sum + x, k % 3 && k < lane);\
            CHECK(sub_group_broadcast_first(own) == OF(T, 1));                                     \
        } else {                                                                                   \
            EXPECT(T, sub_group_non_uniform_scan_inclusive_min(own), own, min(sum, x),             \
                   k % 3 == 0 && k <= lane);                                                       \
            CHECK(sub_group_non_uniform_all_equal((T)(lane % 3)));                                 \
        }                                                                                          \
        EXPECT(T, sub_group_clustered_reduce_mul(own, 2), 1, sum * x, k / 2 == lane / 2);          \
    }
SOME(char) SOME(uint) SOME(long) SOME(float)

TEST(bits)
{
    LANES;
    EXPECT(uint, sub_group_non_uniform_reduce_xor(OF(uint, lane)), 0, sum ^ x, true);
    EXPECT(int, sub_group_non_uniform_scan_exclusive_and(OF(int, lane)), -1, sum & x, k < lane);
    EXPECT(int, sub_group_clustered_reduce_or(OF(int, lane), 4), 0, sum | x, k / 4 == lane / 4);
    EXPECT(int, !!sub_group_non_uniform_reduce_logical_xor(OF(int, lane)), 0, sum ^ !!x, true);
    EXPECT(int, !!sub_group_non_uniform_scan_inclusive_logical_and(OF(int, lane)), 1, sum && x,
           k <= lane);
}

TEST(ballots)
{
    LANES;
    const ulong all = ~0UL >> (64 - size), odd = all & 0xaaaaaaaaaaaaaaaaUL;
    const uint4 ballot = sub_group_ballot(lane % 2);
    CHECK(as_ulong(ballot.lo) == odd && !ballot.z && !ballot.w);
    CHECK(!!sub_group_inverse_ballot(ballot) == lane % 2 && sub_group_ballot_bit_extract(ballot, 3));
    CHECK(sub_group_ballot_bit_count(ballot) == size / 2);
    CHECK(sub_group_ballot_inclusive_scan(ballot) == (lane + 1) / 2);
    CHECK(sub_group_ballot_exclusive_scan(ballot) == lane / 2);
    CHECK(sub_group_ballot_find_lsb(ballot) == 1 && sub_group_ballot_find_msb(ballot) == size - 1);
    CHECK(as_ulong(get_sub_group_eq_mask().lo) == 1UL << lane);
    CHECK(as_ulong(get_sub_group_lt_mask().lo) == (1UL << lane) - 1);
    CHECK((as_ulong(get_sub_group_ge_mask().lo) & all) == all >> lane << lane);
    if (lane > 1) {
        CHECK(!!sub_group_elect() == (lane == 2));
        CHECK(sub_group_non_uniform_all(lane > 1));
        CHECK(!sub_group_non_uniform_any(lane == 0));
    }
}

/* Lanes that skip the end of a trip wait for the others, and those that leave do not count. */
TEST(loops)
{
    LANES;
    for (uint trip = 0; trip <= lane % 4; trip++) {
        EXPECT(int, sub_group_non_uniform_reduce_add(1), 0, sum + 1, trip <= k % 4);
        if (lane % 2)
            EXPECT(int, sub_group_non_uniform_reduce_add(1), 0, sum + 1, trip <= k % 4 && k % 2);
    }
    CHECK(sub_group_reduce_add(1u) == size);
    if (lane == 1)
        return;
    CHECK(sub_group_non_uniform_reduce_add(1u) == size - 1);
}

TEST(work_groups)
{
    START;
    const int total = GROUP_SIZE * (GROUP_SIZE - 1) / 2;
    for (int round = 0; round < 2; round++) {
        CHECK(work_group_reduce_add(lid + round) == total + round * GROUP_SIZE);
        CHECK(work_group_scan_inclusive_add((long)lid << 32) == (long)(lid * (lid + 1) / 2) << 32);
        CHECK(work_group_scan_exclusive_min(-(float)lid) == (lid ? 1.0f - lid : INFINITY));
        CHECK(work_group_broadcast((double)id, GROUP_SIZE - 1) == id - lid + GROUP_SIZE - 1);
        CHECK(work_group_any(lid == GROUP_SIZE - 1));
        CHECK(!work_group_all(lid != GROUP_SIZE - 2));
    }
}

TEST(dot_products)
{
    START;
    const uint a = 0x80ff7f01u * (id + 1), b = 0xfe8003ffu + id;
    const int4 sa = convert_int4(as_char4(a)), ua = convert_int4(as_uchar4(a));
    const int4 sb = convert_int4(as_char4(b)), ub = convert_int4(as_uchar4(b));
#define TOTAL(v) ((v).x + (v).y + (v).z + (v).w)
    CHECK(dot(as_uchar4(a), as_uchar4(b)) == TOTAL(ua * ub));
    CHECK(dot(as_char4(a), as_char4(b)) == TOTAL(sa * sb));
    CHECK(dot(as_char4(a), as_uchar4(b)) == TOTAL(sa * ub));
    CHECK(dot_4x8packed_us_int(a, b) == TOTAL(ua * sb));
    CHECK(dot_acc_sat_4x8packed_uu_uint(a, b, UINT_MAX - 9) == UINT_MAX);
    CHECK(dot_acc_sat(as_uchar4(a), as_char4(b), INT_MIN) == INT_MIN + max(TOTAL(ua * sb), 0));
}

/* cl_intel_subgroups and its family, but for images. */
#include "check.h"

#define WIDTH 4
#define LANES                                                                                      \
    START;                                                                                         \
    const uint lane = get_sub_group_local_id(), first = id - lane

#define SHUFFLES(T)                                                                                \
    __attribute__((intel_reqd_sub_group_size(WIDTH))) TEST(shuffles_##T)                           \
    {                                                                                              \
        LANES;                                                                                     \
        const T own = (T)id, far = (T)(id + WIDTH);                                                \
        const uint d = id * 3 % (WIDTH + 1);                                                       \
        CHECK(same(intel_sub_group_shuffle(own, WIDTH - 1 - lane), (T)(first + WIDTH - 1 - lane))); \
        CHECK(same(intel_sub_group_shuffle_xor(own, 1), (T)(id ^ 1)));                             \
        CHECK(same(intel_sub_group_shuffle_down(own, far, d), (T)(id + d)));                       \
        CHECK(same(intel_sub_group_shuffle_up(own, far, d), (T)(id + WIDTH - d)));                 \
        if (lane % 2)                                                                              \
            CHECK(same(intel_sub_group_shuffle_xor(own, 2), (T)(id ^ 2)));                         \
    }
#define same(a, b) ((a) == (b))
SHUFFLES(char)
SHUFFLES(ulong)
SHUFFLES(half)
#undef same
#define same(a, b) all((a) == (b))
SHUFFLES(uint3)
SHUFFLES(float4)

__attribute__((intel_reqd_sub_group_size(WIDTH))) TEST(blocks)
{
    LANES;
    global uint *words = (global uint *)&scratch[first];
    intel_sub_group_block_write2(words, (uint2)(id, id + WIDTH));
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint k = 0; k < 2 * WIDTH; k++)
        CHECK(words[k] == first + k);
    CHECK(intel_sub_group_block_read(words) == id);
    CHECK(intel_sub_group_block_read_ul(&scratch[first]) == scratch[id]);
    CHECK(intel_sub_group_block_read_uc8((global uchar *)words).s5 == ((global uchar *)words)[5 * WIDTH + lane]);

    local ushort shorts[GROUP_SIZE * 4] __attribute__((aligned(16)));
    intel_sub_group_block_write_us4(&shorts[(lid - lane) * 4], (ushort4)(0, 1, id, 3));
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(shorts[(lid - lane) * 4 + 2 * WIDTH + 1] == first + 1);
    CHECK(intel_sub_group_reduce_add((short)lane) == WIDTH * (WIDTH - 1) / 2);
}

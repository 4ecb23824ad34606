#include "check.h"

static int sum(const int *p) { return p[0] + p[1]; }

TEST(any_space)
{
    START;
    local int shared[2 * GROUP_SIZE];
    int own[2];
    int *spaces[] = {(global int *)(scratch + id), shared + 2 * lid, own};
    for (int i = 0; i < 3; i++)
        vstore2((int2)(id, i), 0, spaces[i]);
    CHECK(sum(spaces[id % 3]) == id + id % 3);
    CHECK(sum(own) == id + 2 && sum(shared + 2 * lid) == id + 1);
    CHECK(frexp(8.0f + id % 8, spaces[id % 3]) >= 0.5f && *spaces[id % 3] == 4);
    vstore_half2_rtz((float2)(id + 0.0001f, 1), 0, (half *)spaces[id % 3]);
    CHECK(!id || vload_half(0, (const half *)spaces[id % 3]) == id);
    int *none = 0;
    CHECK(!none && spaces[id % 3] != none && ctz(8 << id % 8) == 3 + id % 8);
}

TEST(work_items)
{
    START;
    local int ids[GROUP_SIZE];
    CHECK(get_global_linear_id() == id && get_local_linear_id() == lid);
    CHECK(get_enqueued_local_size(0) == GROUP_SIZE);
    ids[lid] = id;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(ids[lid ^ 1] == (id ^ 1));
    scratch[id] = id;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    CHECK(scratch[id ^ 1] == (id ^ 1));
}

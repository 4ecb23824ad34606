/* The other features that are optional in OpenCL C 3.0. */
#include "check.h"

global int table[] = {3, 1, 4};
global int *global last = &table[2];
global int zeros[GROUPS * GROUP_SIZE];

TEST(program_scope_variables)
{
    START;
    static global int seven = 7;
    zeros[id] += table[id % 3];
    CHECK(*last == 4 && seven == 7 && zeros[id] == table[id % 3]);
}

global int *starts_null;
TEST(null_variables)
{
    START;
    int *generic_null = 0;
    local int *local_null = 0;
    CHECK(!starts_null && generic_null == local_null);
    if (!scratch)
        starts_null = (global int *)failed;
}

TEST(address_space_queries)
{
    START;
    local int shared;
    int own;
    int *spaces[] = {(global int *)scratch, &shared, &own}, *p = spaces[id % 3];
    CHECK((to_global(p) != 0) == (id % 3 == 0));
    CHECK((to_local(p) != 0) == (id % 3 == 1));
    CHECK((to_private(p) != 0) == (id % 3 == 2));
    CHECK(id % 3 == 2 || get_fence(p) & (id % 3 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE));
}

TEST(work_group_functions)
{
    START;
    CHECK(work_group_reduce_add(lid) == GROUP_SIZE * (GROUP_SIZE - 1) / 2);
    CHECK(work_group_reduce_min(lid - 1) == -1);
    CHECK(work_group_reduce_max((uint)lid - 1) == UINT_MAX);
    CHECK(work_group_reduce_min((ulong)lid - 1) == 0);
    CHECK(work_group_scan_inclusive_max((float)lid) == lid);
    CHECK(work_group_scan_exclusive_add(2L) == 2 * lid);
    CHECK(work_group_broadcast(lid * 2, 3) == 6);
    CHECK(work_group_broadcast(lid * 2.0, 3, 0) == 6);
    CHECK(work_group_broadcast(lid * 2, 3, 0, 0) == 6);
    CHECK(work_group_any(lid == 5));
    CHECK(!work_group_all(lid));
    CHECK(work_group_all(2));
}

TEST(sub_groups)
{
    START;
    uint size = get_sub_group_size(), place = get_sub_group_local_id();
    CHECK(place < size && size <= get_max_sub_group_size());
    CHECK(get_sub_group_id() < get_num_sub_groups());
    CHECK(get_num_sub_groups() == get_enqueued_num_sub_groups());
    CHECK(sub_group_reduce_add(1u) == size);
    CHECK(sub_group_reduce_max(place - 1) == UINT_MAX);
    CHECK(sub_group_scan_exclusive_add(1) == place);
    CHECK(sub_group_broadcast(lid, 0) == lid - place);
    CHECK(sub_group_any(place == 0));
    CHECK(!sub_group_all(place));
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

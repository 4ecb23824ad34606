// Code grows only in line with the number of shuffles.
// RUN: %after(settle-lanes) | FileCheck %s --check-prefix=SHARED
// RUN: %after(split-regions) | FileCheck %s --check-prefix=SKIPPED
// RUN: %after(schedule, avx2) | FileCheck %s --check-prefix=PARTS

// The third waits for the first two, which share a barrier.
// SHARED-LABEL: define void @three.one_lane.item(
// SHARED-COUNT-2: call void @ioc.barrier.sub_group()
// SHARED-NOT: @ioc.barrier
// SHARED: {{^}$}}
// PARTS: three.vector, region 0: 1 x 8 lanes
__attribute__((reqd_work_group_size(8, 4, 1))) kernel void three(global int2 *p)
{
    int2 v = p[get_global_id(0)];
    int sum = sub_group_shuffle(v.x, 1) * sub_group_shuffle(v.y + 1, 2);
    p[get_global_id(0)].x = sub_group_shuffle(sum + v.x, 3);
}

// The first region ends before the later tests.
// SKIPPED-LABEL: define void @skipped.one_lane.region0(
// SKIPPED-NOT: and i32 %mask, 1024
// SKIPPED: {{^}$}}
// SKIPPED: and i32 %mask, 1024
#define STEP(i) if (mask & 1 << (i)) v += sub_group_shuffle(v, i);
#define FOUR(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)
kernel void skipped(global int *p, int mask)
{
    int v = p[get_global_id(0)];
    FOUR(0) FOUR(4) FOUR(8)
    p[get_global_id(0)] = v;
}

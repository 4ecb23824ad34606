// Fused groups of several rows are cut into tiles only if the kernel might gain by that.
// RUN: %after(entry-points, avx2) | FileCheck %s
// RUN: %after(export, avx2) | FileCheck %s --check-prefix=FLAGS
// RUN: %after(schedule, avx2) | FileCheck %s --check-prefix=PLAN

// CHECK-LABEL: define internal void @streams.vector(
// CHECK-NOT: udiv i64 256
// CHECK: {{^}$}}
kernel void streams(global float *p, int n) { p[get_global_id(1) * n + get_global_id(0)] += 1; }

// CHECK-LABEL: define internal void @gathers.vector(
// CHECK: udiv i64 256
kernel void gathers(global float *to, global const float *from, global const int *places, int n)
{
    size_t i = get_global_id(1) * n + get_global_id(0);
    to[i] = from[places[i]];
}

// 1 + 16 + 32 + (1 << 19): its patches are long along y.
// FLAGS: @{{.*}}by_columns = {{.*}}, i64 524337 }
kernel void by_columns(global float *p, int n) { p[get_global_id(0) * n + get_global_id(1)] += 1; }

// One walk down a tile of 16 words takes both halves of each line.
// PLAN: ; tile.vector, region 0: 2 x 8 lanes, down the group
kernel void tile(global float *p, local float *copy, int n)
{
    int x = get_local_id(0), y = get_local_id(1);
    copy[16 * y + x] = p[y * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    p[y * n + x] = copy[16 * (15 - y) + x];
}

// Nothing tells whether its groups are 8 wide or 16.
// PLAN: ; no_tile.vector, region 0: {{.*}} rows of 1 x 8 jammed
kernel void no_tile(global float *p, global const float *points, int n)
{
    float x = get_local_id(0), y = get_local_id(1), sum = 0;
    for (int k = 0; k < n; k++)
        sum += (points[2 * k] - x) * (points[2 * k + 1] - y);
    p[get_global_id(1) * 64 + get_global_id(0)] = sum;
}

// A guard that is the same for every row is tested once.
// PLAN: ; first_column.vector, region 0: {{.*}}down the group, split at guards
// PLAN: ; first_column.vector, region 1: {{.*}}row by row, split at guards
kernel void first_column(global float *p, local float *copy)
{
    int x = get_local_id(0), y = get_local_id(1);
    if (x == 0)
        copy[y] = p[y];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x < y)
        p[16 * y + x] = copy[x];
}

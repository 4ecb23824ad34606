// RUN: %after(schedule, avx2) | FileCheck %s
// RUN: %after(strips, avx2) | FileCheck %s --check-prefix=CUT
// RUN: env IOC_SCHEDULE=strips=0 %after(schedule, avx2) | FileCheck %s --check-prefix=OFF

// CHECK: ; schedule of down: lanes along x, groups fused, in strips
// CHECK: ; down.vector, region 2:
// OFF: ; schedule of down: lanes along x, groups fused{{$}}
// The sum crosses the barrier in the context, and the guard is no part of the loop's region.
// CUT-LABEL: define void @down.vector.region1(
// CUT-SAME: %height
// CUT-NOT: %width
// CUT: load float, ptr %
// CUT: %trips_left = phi
// CUT: store float {{.*}}, ptr %
kernel void down(global float *sums, global const float *a, int width, int pitch, int height)
{
    int x = get_global_id(0);
    float sum = 0;
    if (x < width) {
        for (int y = 0; y < height; y++)
            sum += a[y * pitch + x];
        sums[x] = sum;
    }
}

// Its next trip is in the cache already.
// CHECK: ; schedule of along: lanes along x, groups fused{{$}}
kernel void along(global float *sums, global const float *a, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[get_global_id(0) + k];
    sums[get_global_id(0)] = sum;
}

// Work-items leave the loop at different times.
// CHECK: ; schedule of ragged: lanes along x, groups fused{{(, timed.*)?$}}
kernel void ragged(global float *sums, global const float *a, global const int *heights, int pitch)
{
    int x = get_global_id(0);
    float sum = 0;
    for (int y = 0; y < heights[x]; y++)
        sum += a[y * pitch + x];
    sums[x] = sum;
}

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

// CHECK: ; schedule of deepest: lanes along x, groups fused, in strips
kernel void deepest(global float *most, global const float *volume, int width, int plane, int depth)
{
    int i = get_global_id(1) * width + get_global_id(0);
    float found = 0;
    for (int z = 0; z < depth; z++)
        found = fmax(found, volume[z * plane + i]);
    most[i] = found;
}

// CHECK: ; schedule of product: lanes along x, groups fused{{$}}
kernel void product(global float *c, global const float *a, global const float *b, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// A kernel gets a variant for buffers that are apart only if it gains by one.
// RUN: %after(variants) | FileCheck %s --implicit-check-not=overlapping
// RUN: %after(export) | FileCheck %s --check-prefix=EXPORT

// CHECK-LABEL: define void @sums.one_lane.item(
// CHECK: phi float
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store float
// The mask has a bit for `c`.
// EXPORT: @ioc_kernel.sums = {{.*}} { ptr @sums.overlapping.vector, ptr @sums.overlapping.one_lane, {{.*}} ptr @sums.vector, ptr @sums.overlapping.one_lane, {{.*}}, i64 2, i64 0, i64 4 }
kernel void sums(global const float *a, global float *c, int n)
{
    for (int k = 0; k < n; k++)
        c[get_global_id(0)] += a[k * n + get_global_id(0)];
}

// CHECK-LABEL: define void @promised.one_lane.item(
// CHECK: phi float
// CHECK-NOT: store
// CHECK: br i1
kernel void promised(global const float *a, global float *restrict c, int n)
{
    for (int k = 0; k < n; k++)
        c[get_global_id(0)] += a[k * n + get_global_id(0)];
}

// CHECK-LABEL: define void @copies.one_lane.item(
kernel void copies(global const float *a, global float *c, int n)
{
    for (int k = 0; k < n; k++)
        c[k * n + get_global_id(0)] = a[k * n + get_global_id(0)];
}

// CHECK-LABEL: define void @sums.overlapping.one_lane.item(
// CHECK: phi float
// CHECK-NOT: br
// CHECK: store float

// RUN: %after(fusing) | FileCheck %s
// RUN: %after(fusing, sse42) | FileCheck %s --check-prefix=OPEN --implicit-check-not=llvm.fma.

// Work-items leave this loop at different times, so each waits for its own sum.
// CHECK-LABEL: define void @sparse.one_lane.item(
// CHECK: %[[PRODUCT:[0-9]+]] = fmul float
// CHECK-NEXT: fadd float %{{.*}}, %[[PRODUCT]]
// OPEN: call float @llvm.fmuladd.f32
kernel void sparse(global float *y, global const int *starts, global const float *a)
{
    float sum = 0;
    for (int k = starts[get_global_id(0)]; k < starts[get_global_id(0) + 1]; k++)
        sum += a[k] * a[k];
    y[get_global_id(0)] = sum;
}

// CHECK-LABEL: define void @dense.one_lane.item(
// CHECK: call float @llvm.fma.f32
kernel void dense(global float *y, global const float *a, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[k] * a[k * n + get_global_id(0)];
    y[get_global_id(0)] = sum;
}

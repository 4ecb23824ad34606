// A leading guard on the id moves to a bounds function, and the body needs no mask.
// RUN: %after(trim) | FileCheck %s --implicit-check-not=@both_sides.vector.item.bounds --implicit-check-not=@on_data.vector.item.bounds

// CHECK-LABEL: define void @guarded.vector.item(
// CHECK-NOT: br i1
// CHECK: store i32 1
kernel void guarded(global int *p, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= 1 && x < width && y < height)
        p[y * width + x] = 1;
}

// CHECK-LABEL: define void @both_sides.vector.item(
// CHECK: br i1
kernel void both_sides(global int *p, global float *q, int n)
{
    int x = get_global_id(0);
    if (x < n)
        p[x] = 1;
    else
        q[x] += 2;
}

// CHECK-LABEL: define void @on_data.vector.item(
// CHECK: br i1
kernel void on_data(global int *p)
{
    if (p[get_global_id(0)] < 0)
        p[get_global_id(0)] = 1;
}

// CHECK-LABEL: define i64 @guarded.vector.item.bounds(
// CHECK-NOT: store i32 1
// CHECK: @llvm.umin

// Private arrays move to scratch memory, interleaved where their address does not escape.
// RUN: %after(private-arrays) | FileCheck %s
// RUN: %after(shapes) | FileCheck %s --check-prefix=SHAPES

// CHECK-LABEL: define void @plain.one_lane.item(
// CHECK: alloca [100 x i32]
// CHECK-LABEL: define void @plain.vector.item(
// CHECK-NOT: alloca
// CHECK: getelementptr {{.*}} ptr %lane_memory,
// SHAPES-LABEL: ; shapes of plain.
// SHAPES: address strided by 4: store i32 %{{.*}}, ptr %
// SHAPES: address strided by 4: %{{.*}} = load i32, ptr %
kernel void plain(global int *p, int n)
{
    int a[100];
    for (int i = 0; i < n; i++)
        a[i] = i + get_global_id(0);
    p[get_global_id(0)] = a[n / 2];
}

// CHECK-LABEL: define void @kept.vector.item(
// CHECK: getelementptr {{.*}} ptr %item_memory,
kernel void kept(global int *p, int n)
{
    int a[100];
    for (int i = 0; i < n; i++)
        a[i] = p[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[get_global_id(0)] = a[n / 2];
}

// SHAPES-LABEL: ; shapes of escapes.
// SHAPES: address strided by 400: store i32 %{{.*}}, ptr %
kernel void escapes(global ulong *p, int n)
{
    int a[100];
    for (int i = 0; i < n; i++)
        a[i] = i;
    p[get_global_id(0)] = a[n / 2] + (ulong)a;
}

// Only the entry points are left.
// RUN: %after(inline-regions) | FileCheck %s --implicit-check-not=define

// CHECK: define internal void @k.one_lane(
// CHECK: define internal void @k.vector(
// CHECK: store <16 x i32>
kernel void k(global int *p)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[get_global_id(0)] = 1;
}

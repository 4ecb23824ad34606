// RUN: %after(entry-points) | FileCheck %s

// CHECK-LABEL: define internal void @k.one_lane(
// CHECK: call void @k.one_lane.region0(
// CHECK: call void @k.one_lane.region1(
// CHECK-LABEL: define internal void @k.vector(
// CHECK-SAME: ptr addrspace(3) noalias align 128
// CHECK: call void @k.vector.region0.narrow(
// CHECK: call void @k.vector.region0.tail(
// CHECK: switch i32
// CHECK: call i64 @k.vector.region1.bounds(
// CHECK: call void @k.vector.region1.narrow(
kernel void k(global int *p, local int *s)
{
    s[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < 20)
        p[get_global_id(0)] = s[0];
}

// With many regions, each gets a function for its loops, which keeps compile time linear.
// CHECK-LABEL: define internal void @many.vector(
// CHECK: call void @many.one_lane(
// CHECK: call void @many.vector.region12.loops(
// CHECK-LABEL: define internal void @many.vector.region12.loops(
// CHECK: call void @many.vector.region12.tail(
kernel void many(global int *p)
{
#pragma unroll
    for (int i = 0; i < 13; i++) {
        p[get_global_id(0) + i]++;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

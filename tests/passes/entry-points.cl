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

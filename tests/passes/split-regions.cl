// Across a barrier, an index is recomputed, a group's value is kept once, the rest per work-item.
// RUN: %after(split-regions) | FileCheck %s --implicit-check-not='call void @ioc.barrier'

// CHECK-LABEL: define void @k.vector.region0(
// CHECK-DAG: getelementptr {{.*}} ptr %shared_out, i64 4
// CHECK-DAG: getelementptr {{.*}} ptr %context, i64 %item
// CHECK-DAG: store i32 1, ptr %shared_out
// CHECK-LABEL: define void @k.vector.region1(
// CHECK-DAG: getelementptr {{.*}} ptr %shared_in, i64 4
// CHECK-DAG: getelementptr {{.*}} ptr %context, i64 %item
// CHECK-DAG: getelementptr {{.*}} ptr addrspace(1) %p, i64 %global_id.0
// CHECK: ret void
kernel void k(global float *p, global float *scale)
{
    size_t i = get_global_id(0);
    float own = p[i], common = *scale;
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[i] = own * common;
}

// A work-item that returned before a barrier stays finished.
// CHECK-LABEL: define void @early.vector.region1(
// CHECK: %[[WAITING:[^ ]+]] = load i32, ptr
// CHECK: icmp eq i32 %[[WAITING]], 1
// CHECK: store i32 5, ptr addrspace(1)
kernel void early(global int *p, uint n)
{
    if (get_global_id(0) >= n)
        return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[get_global_id(0)] = 5;
}

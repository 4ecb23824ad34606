// Work-item functions become parameters.
// RUN: %after(collectives) | FileCheck %s --implicit-check-not='call {{.*}}@_Z'

// CHECK-LABEL: define void @ids.one_lane.item(
// CHECK: store i64 %global_id.1,
// CHECK: store i64 1,
// CHECK: call void @ioc.barrier.group()
// CHECK: select i1 %{{.*}}, i64 %group_id.0, i64 0
// CHECK: select i1 %{{.*}}, i64 %group_id.2,
kernel void ids(global ulong *p, uint d)
{
    p[0] = get_global_id(1);
    p[1] = get_local_size(3);
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[2] = get_group_id(d);
}

// CHECK-LABEL: define void @fixed.one_lane.item(
// CHECK: store i64 24,
__attribute__((reqd_work_group_size(24, 1, 1))) kernel void fixed(global ulong *p)
{
    p[0] = get_local_size(0);
}

// Local variables get aligned places, also where a constant expression holds their address.
// RUN: %after(local-variables) | FileCheck %s
// RUN: %ioc | FileCheck %s --check-prefix=LOG

// CHECK-LABEL: define void @k.one_lane.item(
// CHECK: %[[FLAG:[^ ]+]] = getelementptr inbounds i8, ptr addrspace(3) %local_memory, i64 0
// CHECK: %[[TILE:[^ ]+]] = getelementptr inbounds i8, ptr addrspace(3) %local_memory, i64 64
// CHECK: %[[THIRD:[^ ]+]] = getelementptr {{.*}} %[[TILE]],
// CHECK: store i8 1, ptr addrspace(3) %[[FLAG]]
// CHECK: store i32 7, ptr addrspace(3) %[[THIRD]]
// LOG: Local memory size: 192
kernel void k(global int *p)
{
    local char flag;
    local int tile[32];
    flag = 1;
    tile[3] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    p[0] = tile[p[1]] + flag;
}

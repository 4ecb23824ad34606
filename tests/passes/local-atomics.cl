// Local atomics need no lock; global ones keep it.
// RUN: %after(local-atomics) | FileCheck %s --implicit-check-not='{{atomicrmw .*|cmpxchg}} ptr addrspace(3)'

// CHECK-LABEL: define internal void @k.one_lane(
// CHECK: %[[OLD:[0-9]+]] = load i32, ptr addrspace(3)
// CHECK: %[[NEW:[0-9]+]] = call i32 @llvm.smax.i32(i32 %[[OLD]], i32 9)
// CHECK: store i32 %[[NEW]], ptr addrspace(3)
// CHECK: atomicrmw add ptr addrspace(1)
kernel void k(global int *p, local int *s)
{
    int old = atomic_max(s, 9) + atomic_cmpxchg(s + 1, 2, 3);
    atomic_add(p, old);
}

// A generic pointer gets its real address space where that is known.
// RUN: %after(generic-pointers) -bo=-cl-std=CL2.0 | FileCheck %s

static void put(int *p) { *p = to_local(p) ? 7 : 9; }

// CHECK-LABEL: define void @known.one_lane.item(
// CHECK-NOT: ptrtoint
// CHECK: store i32 %{{.*}}, ptr addrspace(1)
kernel void known(global int *p) { put(p); }

// CHECK-LABEL: define void @either.one_lane.item(
// CHECK: ptrtoint ptr addrspace(3) %local_memory
// CHECK: store i32 %{{.*}}, ptr addrspace(4)
kernel void either(global int *p, local int *q, int i) { put(i ? (int *)p : (int *)q); }

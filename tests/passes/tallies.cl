// An addition to a buffer that the kernel only adds to gets a twin for a thread's own copy.
// RUN: %after(tallies) | FileCheck %s

// CHECK-LABEL: define void @histogram.one_lane.item(
// CHECK-DAG: atomicrmw add ptr addrspace(1)
// CHECK-DAG: atomicrmw add ptr %
kernel void histogram(global const uchar *keys, global int *bins)
{
    atomic_inc(&bins[keys[get_global_id(0)]]);
}

// CHECK-LABEL: define void @tickets.one_lane.item(
// CHECK-NOT: atomicrmw add ptr %
// CHECK: atomicrmw add ptr addrspace(1)
// CHECK-NOT: atomicrmw
kernel void tickets(global int *next, global int *out) { out[get_global_id(0)] = atomic_inc(next); }

// CHECK-LABEL: define void @peeks.one_lane.item(
// CHECK-NOT: atomicrmw add ptr %
// CHECK: atomicrmw add ptr addrspace(1)
// CHECK-NOT: atomicrmw
kernel void peeks(global int *bins, global int *out)
{
    atomic_inc(&bins[get_global_id(0) % 4]);
    out[get_global_id(0)] = bins[0];
}

// RUN: env CL_CONFIG_CPU_VECTORIZER_MODE=16 %after(widen) | FileCheck %s

// CHECK-LABEL: define void @divide.vector.item.narrow(
// CHECK-NOT: sdiv
// CHECK: fdiv <16 x double>
kernel void divide(global int *p, global int *q) { p[get_global_id(0)] /= q[get_global_id(0)]; }

// Lanes that are off get a divisor of 1.
// CHECK-LABEL: define void @divide_long.vector.item.tail(
// CHECK: %[[SAFE:[0-9]+]] = select <16 x i1> %in_range, <16 x i64> %{{.*}}, <16 x i64> splat (i64 1)
// CHECK: udiv <16 x i64> %{{.*}}, %[[SAFE]]
kernel void divide_long(global ulong *p, global ulong *q) { p[get_global_id(0)] /= q[get_global_id(0)]; }

// CHECK-LABEL: define void @count.vector.item.narrow(
// CHECK: %[[SUM:[0-9]+]] = call i32 @llvm.vector.reduce.add.v16i32
// CHECK: atomicrmw add ptr addrspace(1) %total, i32 %[[SUM]]
kernel void count(global int *total) { atomic_add(total, total[get_global_id(0) + 1]); }

// CHECK-LABEL: define void @ticket.vector.item.narrow(
// CHECK: atomicrmw add ptr addrspace(1) %next, i32 16
kernel void ticket(global int *next, global int *p) { p[get_global_id(0)] = atomic_inc(next); }

// CHECK-LABEL: define void @bins.vector.item.narrow(
// CHECK: each_lane:
// CHECK: @llvm.cttz.i64
// CHECK: atomicrmw add ptr addrspace(1) %{{.*}}, i32 1
kernel void bins(global int *bin, global int *p) { atomic_inc(bin + p[get_global_id(0)]); }

// RUN: %after(truncations) | FileCheck %s

// CHECK-LABEL: define void @whole.one_lane.item(
// CHECK: [[WHOLE:%.*]] = call double @llvm.trunc.f64
// CHECK: fadd double [[WHOLE]], 0.0
kernel void whole(global double *p) { p[0] = (int)p[1]; }

// An integer that does not fit must be the same wherever it is used.
// CHECK-LABEL: define void @seen.one_lane.item(
// CHECK-NOT: @llvm.trunc
// CHECK: sitofp
kernel void seen(global double *p, global int *q) { p[0] = q[0] = (int)p[1]; }

// Vector arithmetic is split, but each load and store stays one access.
// RUN: %after(scalarise) | FileCheck %s

// CHECK-LABEL: define void @k.one_lane.item(
// CHECK: fmul <4 x float>
// CHECK-LABEL: define void @k.vector.item(
// CHECK: load <4 x float>
// CHECK-COUNT-4: fmul float
// CHECK: store <4 x float>
kernel void k(global float4 *p) { p[get_global_id(0)] *= 3.0f; }

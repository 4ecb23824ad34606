// Loop counters and the group's values become registers, and invariants leave the loops.
// RUN: %after(clean-up) | FileCheck %s --implicit-check-not=alloca

// CHECK-LABEL: define internal void @k.vector(
// CHECK: fdiv float
// CHECK: phi i32
// CHECK-NOT: fdiv
// CHECK: store <16 x float>
kernel void k(global float *p, float a, float b) { p[get_global_id(0)] *= a / b; }

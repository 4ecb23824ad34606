// Buffers may be host memory that is less aligned than a vector type; local memory is ours.
// RUN: %after(relax-alignment) | FileCheck %s

// CHECK-LABEL: define void @k.one_lane.item(
// CHECK: load <8 x float>, ptr addrspace(1) %p, align 8
// CHECK: store <8 x float> %{{.*}}, ptr addrspace(3) %l, align 32
kernel void k(global float8 *p, local float8 *l) { *l = *p; }

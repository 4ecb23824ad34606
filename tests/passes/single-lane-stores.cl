// LLVM 22 would store all four bytes of the shifted value here.
// RUN: env CL_CONFIG_CPU_VECTORIZER_MODE=4 %after(single-lane-stores) | FileCheck %s --implicit-check-not='<i1 true, i1 false, i1 false, i1 false>)'

// CHECK-LABEL: define internal void @k.vector(
// CHECK-COUNT-4: store i8
// CHECK: @llvm.masked.store.v4i8
kernel void k(global uchar *p, global uint *q) { p[4 * get_global_id(0)] = 1u << q[get_global_id(0)]; }

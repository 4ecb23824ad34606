// Everything is inlined, `noinline` included, except the library's rare cases.
// RUN: %after(inline-calls) | FileCheck %s --implicit-check-not=@twice --implicit-check-not=@_Z3sinf

__attribute__((noinline)) float twice(float x) { return 2 * x; }

// CHECK-LABEL: define {{.*}} @k(
// CHECK: fmul float 2.0
// CHECK: call {{.*}} @__ioc_cold_
kernel void k(global float *p) { p[0] = sin(twice(p[1])); }

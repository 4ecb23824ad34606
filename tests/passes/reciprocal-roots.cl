// RUN: %after(reciprocal-roots) | FileCheck %s --check-prefix=FUSED
// RUN: %after(reciprocal-roots) -bo=-cl-fp32-correctly-rounded-divide-sqrt | FileCheck %s --check-prefix=EXACT

// FUSED: call float @__ioc_rsqrt(
// EXACT: fdiv float 1.0
kernel void k(global float *p) { *p = 1 / sqrt(*p); }

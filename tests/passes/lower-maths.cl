// Both paths use the same instructions, so that they give the same bits.
// RUN: %after(lower-maths) | FileCheck %s --implicit-check-not='call {{.*}}@__ioc_'
// RUN: %after(lower-maths, avx2) | FileCheck %s --check-prefix=AVX2

// CHECK-LABEL: define internal void @k.one_lane(
// CHECK: @llvm.x86.avx512.rsqrt14.ps.128
// CHECK: @llvm.fma.v4f32
// CHECK-LABEL: define internal void @k.vector(
// CHECK: @llvm.x86.avx512.rsqrt14.ps.512
// CHECK: @llvm.fma.v16f32
// AVX2-LABEL: define internal void @k.vector(
// AVX2: @llvm.sqrt.v8f32
// AVX2: @llvm.x86.avx.rsqrt.ps.256
kernel void k(global float *p) { p[get_global_id(0)] = native_rsqrt(rsqrt(p[get_global_id(0)])); }

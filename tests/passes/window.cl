// A gather whose lanes are likely to be close is tried as two vectors and a permutation.
// RUN: %after(widen) | FileCheck %s
// RUN: %after(widen, avx2) | FileCheck %s --check-prefix=AVX2

// CHECK-LABEL: define void @resample.vector.item.narrow(
// CHECK: and i32 %{{.*}}, 4095
// CHECK-COUNT-2: load <16 x i32>
// CHECK: @llvm.x86.avx512.vpermi2var.d.512
// CHECK: @llvm.masked.gather
// AVX2-LABEL: define void @resample.vector.item.narrow(
// AVX2-COUNT-2: @llvm.x86.avx2.permd
kernel void resample(global float *out, global const float *in, float scale)
{
    out[get_global_id(0)] = in[(int)(get_global_id(0) * scale)];
}

// CHECK-LABEL: define void @column.vector.item.narrow(
// CHECK-NOT: vpermi2var
// CHECK: @llvm.masked.gather
// CHECK-NOT: vpermi2var
// CHECK: {{^}$}}
kernel void column(global float *out, global const float *in, int n)
{
    out[get_global_id(0)] = in[get_global_id(0) * n];
}

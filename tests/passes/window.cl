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

// Four bytes may lie across two words.
// CHECK-LABEL: define void @pixels.vector.item.tail(
// CHECK-COUNT-2: @llvm.x86.avx512.vpermi2var.d.512
// CHECK: @llvm.fshr.v16i32
typedef uint __attribute__((aligned(1))) any_uint;
kernel void pixels(global uint *out, global const uchar *in, float scale)
{
    out[get_global_id(0)] = *(global any_uint *)(in + 3 * (int)(get_global_id(0) * scale));
}

// CHECK-LABEL: define void @reflect.vector.item.tail(
// CHECK: @llvm.x86.avx512.vpermi2var.d.512
kernel void reflect(global float *out, global const float *in, int n)
{
    int x = get_global_id(0) - 2;
    while (x < 0 || x >= n)
        x = x < 0 ? -x : 2 * n - 2 - x;
    out[get_global_id(0)] = in[x];
}

// With AVX alone, the operands are fenced. Otherwise this build would never end.
// RUN: env IOC_DUMP=unsigned-comparisons timeout 60 %ioc -q -simd=avx 2>&1 | FileCheck %s
// RUN: %after(unsigned-comparisons, avx2) | FileCheck %s --check-prefix=LATER

// CHECK-LABEL: define {{.*}} @least.vector(
// CHECK-COUNT-2: call <16 x float> @llvm.arithmetic.fence
// CHECK: call <8 x i64> @llvm.umin
// LATER-LABEL: define {{.*}} @least.vector(
// LATER-NOT: @llvm.arithmetic.fence
// LATER: call <8 x i64> @llvm.umin
kernel void least(global ulong *a, global ulong *b, global const ulong *c)
{
    int i = get_global_id(0);
    ulong old = b[i * 3];
    b[i * 3] = min(b[i * 3 + 2], c[i * 3 + 2]);
    a[i * 3 + 1] = old;
}

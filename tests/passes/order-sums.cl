// Deep in a chain, a sum's constant is added to the earliest term, and stays there.
// RUN: %after(order-sums) | FileCheck %s
// RUN: %ioc -q -simd=avx512 -asm=%t.s && FileCheck %s --check-prefix=ASM < %t.s

#define STEP(x) x = rotate(x, 5u) ^ (x * x)

// CHECK-LABEL: define {{.*}} @deep.vector(
// CHECK: %[[SUM:[0-9]+]] = add <[[N:[0-9]+]] x i32> %{{.*}}, splat (i32 1234567)
// CHECK-NEXT: %[[REAL:[0-9]+]] = bitcast <[[N]] x i32> %[[SUM]] to
// CHECK-NEXT: call {{.*}} @llvm.arithmetic.fence.{{.*}} %[[REAL]])
// ASM: ARITH_FENCE
kernel void deep(global uint *p)
{
    uint early = p[get_global_id(0)], late = early;
#pragma unroll
    for (int i = 0; i < 8; i++)
        STEP(late);
    p[get_global_id(0)] = early + late + 1234567;
}

// CHECK-LABEL: define {{.*}} @shallow.vector(
// CHECK-NOT: call {{.*}} @llvm.arithmetic.fence
kernel void shallow(global uint *p)
{
    uint early = p[get_global_id(0)], late = early;
    STEP(late);
    p[get_global_id(0)] = early + late + 1234567;
}

// Short loops are unrolled so that private arrays become values; counters stay 32 bits wide.
// RUN: %after(simplify) | FileCheck %s --implicit-check-not=alloca

// CHECK-LABEL: define void @k.one_lane.item(
// CHECK-NOT: phi i64
// CHECK: phi i32
// CHECK-NOT: phi i64
// CHECK: ret void
kernel void k(global float *p, int n)
{
    float sums[4] = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 4; j++)
            sums[j] += p[i] * j;
    p[0] = sums[0] + sums[1] + sums[2] + sums[3];
}

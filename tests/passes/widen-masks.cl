// A loop's mask is carried in 32-bit lanes, unless there are mask registers.
// RUN: %after(widen-masks, avx2) | FileCheck %s --check-prefix=AVX2 --implicit-check-not='phi <8 x i1>'
// RUN: %after(widen-masks) | FileCheck %s

// AVX2: %[[MASK:[0-9]+]] = phi <8 x i32> {{.*}}splat (i32 -1)
// AVX2: and <8 x i32> %[[MASK]],
// CHECK: phi <16 x i1>
kernel void k(global float *p)
{
    float x = p[get_global_id(0)];
    do
        x = x * x + 1;
    while (x < 100);
    p[get_global_id(0)] = x;
}

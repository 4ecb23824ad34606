// A short inner loop's addresses become running sums. A long one would gain nothing for the time
// that this takes, and keeps its multiplication.
// RUN: %ioc -q -simd=avx2 -asm=%t.s && FileCheck %s < %t.s

#define STEP x = x * x + 0.5F;
#define EIGHT(step) step step step step step step step step

// CHECK: # Hot loop
// CHECK-NOT: imul
// CHECK: vbroadcastss (%{{[a-z0-9]+}}),
// CHECK-NOT: imul
// CHECK: {{^}}brief.vector:
kernel void brief(global float *restrict out, global const float *in, long n, long stride)
{
    float x = out[get_global_id(0)];
    for (long i = 0; i < n; i++)
        x = x * x + in[i * stride];
    out[get_global_id(0)] = x;
}

// CHECK: # Hot loop
// CHECK: imulq
// CHECK: {{^}}lengthy.vector:
kernel void lengthy(global float *restrict out, global const float *in, long n, long stride)
{
    float x = out[get_global_id(0)];
    for (long i = 0; i < n; i++) {
        x = x * x + in[i * stride];
        EIGHT(EIGHT(STEP))
    }
    out[get_global_id(0)] = x;
}

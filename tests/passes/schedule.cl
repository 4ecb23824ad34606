// RUN: %after(schedule, avx2) | FileCheck %s
// RUN: env IOC_SCHEDULE=parts=4 %after(schedule, avx2) | FileCheck %s --check-prefix=PARTS
// RUN: env IOC_SCHEDULE=order=3 %after(schedule, avx2) | FileCheck %s --check-prefix=ORDER
// RUN: env IOC_SCHEDULE=axis=1 %after(schedule, avx2) | FileCheck %s --check-prefix=AXIS
// RUN: env IOC_SCHEDULE=rows=2,groups=1 %after(schedule, avx2) | FileCheck %s --check-prefix=ROWS

// RUN: not env IOC_SCHEDULE=parts=3 %ioc 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env IOC_SCHEDULE=colour=1 %ioc 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not env IOC_SCHEDULE=rows %ioc 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: IOC_SCHEDULE is not a list of

// RUN: %ioc -simd=avx2 -asm=%t.s
// RUN: FileCheck %s --check-prefix=LISTING < %t.s
// LISTING: # Kernel scale: 8 lanes, 16 work-items a pass, neighbouring groups run as one
// LISTING-NEXT: # scale.vector: most launches
// LISTING-NEXT: # 2 x 8 lanes

// CHECK: ; schedule of scale: lanes along x, groups fused{{$}}
// PARTS: ; scale.vector, region 0: 4 x 8 lanes, row by row
// ORDER: ; scale.vector, region 0: 2 x 8 lanes, in turns
// AXIS: ; schedule of scale: lanes along y
kernel void scale(global float *p, int n) { p[get_global_id(1) * n + get_global_id(0)] *= 2; }

// CHECK: ; product.vector, region 0: {{.*}} in bands, 4 rows of
// ROWS: ; product.vector, region 0: {{.*}} in bands, 2 rows of
kernel void product(global float *c, global const float *a, global const float *b, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// What divergence costs depends on the data.
// CHECK: ; schedule of digits: {{.*}}, timed against one lane
kernel void digits(global int *p)
{
    int sum = 0;
    for (int rest = get_global_id(0); rest; rest /= 3)
        sum += rest % 3;
    p[get_global_id(0)] = sum;
}

// Bytes that fill a register may not be worth sorting into lanes.
// CHECK: ; schedule of swizzle: {{.*}}, timed against one lane
kernel void swizzle(global uchar16 *p)
{
    p[get_global_id(0)] += p[get_global_id(0)].sfedcba9876543210;
}

// The forms might round this differently.
// CHECK: ; schedule of relaxed: lanes along x, groups fused{{$}}
kernel void relaxed(global float *p)
{
#pragma clang fp reassociate(on)
    float sum = 0;
    for (int rest = get_global_id(0); rest; rest /= 3)
        sum += rest * 0.1f;
    p[get_global_id(0)] = sum;
}

// CHECK: ; schedule of unrolled: one lane, since hundreds of its accesses would go lane by lane
kernel void unrolled(global uchar *out, global const uchar *in, global const int *at)
{
    int id = get_global_id(0);
    global uchar *to = out + at[id];
#pragma unroll
    for (int i = 0; i < 512; i++)
        to[i] = in[id * 512 + i];
}

// A row may be walked backwards, or a few elements at a time.
// CHECK: ; schedule of backwards: one lane, {{.*}} own row
kernel void backwards(global float *out, global const float *in, int n)
{
    for (int i = n - 2; i >= 0; i -= 2)
        out[get_global_id(0) * n + i] = in[get_global_id(0) * n + i] * 2;
}

// One lane would take a single element of each cache line that it reads.
// CHECK: ; schedule of to_rows: lanes along x
kernel void to_rows(global float *out, global const float *in, int n)
{
    for (int i = 0; i < n; i++)
        out[get_global_id(0) * n + i] = in[i * n + get_global_id(0)];
}

// CHECK: ; schedule of lone: {{.*}}, timed against one lane
kernel void lone(global int *p, int n)
{
    int sum = 0;
    for (int i = 1; i < n; i++)
        sum += p[i];
    p[0] = sum;
}

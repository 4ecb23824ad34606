// RUN: %after(shapes) | FileCheck %s

// CHECK-LABEL: ; shapes of indices.
// CHECK: address strided by 4: store i32 1,
// CHECK: address strided by 4: store i32 2,
// CHECK: address strided by 4 in 34 bits: store i32 3,
// CHECK: address strided by -8{{.*}}: store i32 4,
// CHECK: address uniform: store i32 5,
// CHECK: address likely by 4: store i32 6,
// CHECK: address likely by 4: store i32 7,
// CHECK: address varying: store i32 8,
kernel void indices(global int *a, global int *b, global int *c, global int *d, uint bias, int n)
{
    size_t wide = get_global_id(0);
    int x = wide;
    a[wide] = 1;
    b[x] = 2;
    c[(uint)x + bias] = 3;
    d[n - 2 * x] = 4;
    a[get_global_id(1)] = 5;
    b[clamp(x - 1, 0, a[0])] = 6;
    c[(uchar)(x + a[0])] = 7;
    d[x * n] = 8;
}

// A counter is uniform inside a loop, but not after it if lanes leave at different times.
// CHECK-LABEL: ; shapes of temporal.
// CHECK: divergent loop
// CHECK-NEXT: uniform: %{{.*}} = phi i32
// CHECK: ; block {{[0-9]+}}, join
// CHECK-NEXT: varying: %{{.*}} = phi i32
kernel void temporal(global int *p, global int *limits)
{
    int own = p[get_global_id(0)], i = 0;
    while (limits[i] < own)
        i++;
    p[get_global_id(0)] = i;
}

// CHECK-LABEL: ; shapes of ticket.
// CHECK: address uniform: %[[OLD:[^ ]+]] = atomicrmw
// CHECK: varying: {{.*}} %[[OLD]]
kernel void ticket(global int *p) { p[1 + atomic_inc(p)] = 1; }

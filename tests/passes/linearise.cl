// RUN: %after(linearise) | FileCheck %s

// Both sides of a divergent branch run in turn, and the join has all lanes again.
// CHECK-LABEL: ; order of divergent.
// CHECK-NEXT: block 0: mask of 0, goes to 1{{$}}
// CHECK-NEXT: block 1: mask of 1, goes to 2{{$}}
// CHECK-NEXT: block 2: mask of 2, goes to 3{{$}}
// CHECK-NEXT: block 3: mask of 0{{$}}
kernel void divergent(local int *p, local float *q)
{
    size_t i = get_local_id(0);
    if (p[i])
        p[i] = 1;
    else
        q[i] = 2;
}

// However cheap, an access to a buffer is not made for nobody.
// CHECK-LABEL: ; order of past_the_end.
// CHECK: block 1: mask of 1, skips to 2
kernel void past_the_end(global const int *inside, global float *q)
{
    if (inside[get_global_id(0)])
        q[get_global_id(0)] = 2;
}

// CHECK-LABEL: ; order of uniform.
// CHECK-NEXT: block 0: mask of 0, goes to {{[12]}}, or to {{[12]}}
// CHECK-NEXT: block 1: mask of 0, goes to 3
// CHECK-NEXT: block 2: mask of 0, goes to 3
kernel void uniform(global int *p, global float *q, int choice)
{
    size_t i = get_global_id(0);
    if (choice)
        p[i] = 1;
    else
        q[i] += 2;
}

// A uniform load must not run when no lane wants it.
// CHECK-LABEL: ; order of needs_lane.
// CHECK: block 1: mask of 1, skips to 2, goes to 2
kernel void needs_lane(global int *p, global int *far)
{
    if (p[get_global_id(0)])
        p[get_global_id(0)] = *far;
}

// CHECK-LABEL: ; order of loop.
// CHECK: block [[HEADER:[0-9]+]]: mask of [[HEADER]], masked loop until {{[0-9]+}}, goes to test after [[HEADER]]
kernel void loop(global uint *p)
{
    uint x = p[get_global_id(0)];
    do
        x = x * x + 1;
    while (x & 8);
    p[get_global_id(0)] = x;
}

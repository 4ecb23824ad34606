// A loop that may wait for another work-item stays at one lane; a lock-free one does not.
// RUN: %ioc -simd=avx2 | FileCheck %s

// CHECK: Kernel "lock" was not vectorized
kernel void lock(volatile global int *held, global int *sum)
{
    // CHECK-NEXT: obstacles.cl:[[@LINE+1]]:{{[0-9]+}}: note: {{.*}}deadlock
    while (atomic_cmpxchg(held, 0, 1) != 0)
        continue;
    *sum += 1;
    atomic_xchg(held, 0);
}

// CHECK: Kernel "flag" was not vectorized
kernel void flag(volatile global int *turn)
{
    while (*turn != get_global_id(0))
        continue;
    *turn += 1;
}

// CHECK: Kernel "lock_bit" was not vectorized
kernel void lock_bit(volatile global int *word, global int *sum)
{
    int seen;
    do
        seen = *word;
    while ((seen & 1) || atomic_cmpxchg(word, seen, seen | 1) != seen);
    *sum += 1;
    atomic_and(word, ~1);
}

// CHECK: Kernel "semaphore" was not vectorized
kernel void semaphore(volatile global int *users, global int *sum)
{
    while (atomic_inc(users) != 0)
        atomic_dec(users);
    *sum += 1;
    atomic_dec(users);
}

// CHECK: Kernel "forever" was not vectorized
// CHECK-NEXT: a loop never ends
kernel void forever(volatile global int *p)
{
    for (;;)
        p[get_global_id(0)]++;
}

// CHECK: Kernel "add_float" was successfully vectorized (8)
kernel void add_float(volatile global int *sum, float x)
{
    int seen;
    do
        seen = *sum;
    while (atomic_cmpxchg(sum, seen, as_int(as_float(seen) + x)) != seen);
}

// CHECK: Kernel "tickets" was successfully vectorized (8)
kernel void tickets(volatile global int *next, global int *p, int n)
{
    for (int i; (i = atomic_inc(next)) < n;)
        p[i] = i;
}

// CHECK: Kernel "largest" was successfully vectorized (8)
kernel void largest(volatile global int *most, global const float *x)
{
    float own = x[get_global_id(0)];
    for (int seen = *most, expected; as_float(seen) < own;) {
        expected = seen;
        seen = atomic_cmpxchg(most, expected, as_int(own));
        if (seen == expected)
            break;
    }
}

// What it watches decides only where it stores.
// CHECK: Kernel "append" was successfully vectorized (8)
kernel void append(volatile global int *count, global int *out, global const int *ends)
{
    for (int i = 0; i < ends[get_global_id(0)]; i++)
        if (atomic_inc(count) < 100)
            out[atomic_inc(count + 1)] = i;
}

// CHECK: Kernel "own_counter" was successfully vectorized (8)
kernel void own_counter(global float *p)
{
    float x = p[get_global_id(0)];
    for (volatile int i = 0; i < 100; i++)
        x = sqrt(x + 1);
    p[get_global_id(0)] = x;
}

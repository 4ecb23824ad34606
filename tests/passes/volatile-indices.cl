// A private volatile integer that is set once becomes a plain value. Other volatiles stay.
// RUN: %after(simplify) | FileCheck %s

// CHECK-LABEL: define void @index.one_lane.item(
// CHECK-NOT: volatile
kernel void index(global float *a)
{
    volatile int id = get_global_id(0);
    a[id] += a[id + 1];
}

// CHECK-LABEL: define void @rounding.one_lane.item(
// CHECK: store volatile float
// CHECK: load volatile float
kernel void rounding(global float *a)
{
    volatile float product = a[0] * a[1];
    a[2] += product;
}

// CHECK-LABEL: define void @delay.one_lane.item(
// CHECK: load volatile i32
kernel void delay(int n)
{
    for (volatile int i = 0; i < n; i++)
        continue;
}

// CHECK-LABEL: define void @flag.one_lane.item(
// CHECK: store volatile i32 1
// CHECK: load volatile i32
kernel void flag(volatile global int *p)
{
    p[0] = 1;
    p[1] = p[0];
}

// In a vector form a counter is plain too, once its loop is safe from the optimiser.
// RUN: %after(volatile-counters) | FileCheck %s --check-prefix=VECTOR
// VECTOR-LABEL: define void @rounding.vector.item(
// VECTOR: store volatile float
// VECTOR-LABEL: define void @delay.vector.item(
// VECTOR-NOT: volatile
// VECTOR: phi i32
// VECTOR-NOT: volatile
// VECTOR-LABEL: define void @flag.vector.item(
// VECTOR: store volatile i32 1

// Each lane runs a compare-and-swap loop to its end before the next starts.
// RUN: %after(widen) | FileCheck %s

// CHECK-LABEL: define internal float @add.vector.item.retry(
// CHECK: cmpxchg
// CHECK-LABEL: define void @add.vector.item.{{narrow|wide}}(
// CHECK-NOT: cmpxchg
// CHECK: each_lane:
// CHECK: call float @add.vector.item.retry(
kernel void add(volatile global uint *sum, global float *terms)
{
    float term = terms[get_global_id(0)], total;
    uint old;
    do {
        old = *sum;
        total = as_float(old) + term;
    } while (atomic_cmpxchg(sum, old, as_uint(total)) != old);
    terms[get_global_id(0)] = total;
}

// Vectors whose components are all treated alike are not sorted into components.
// RUN: %after(widen, avx2) | FileCheck %s

// CHECK-LABEL: define void @alike.vector.item.narrow(
// CHECK-NOT: shufflevector <{{4|8|16|32}} x float>
// CHECK-COUNT-4: store <8 x float>
kernel void alike(global float4 *a, global const float4 *b)
{
    size_t i = get_global_id(0);
    a[i] += sqrt(b[i]);
}

// CHECK-LABEL: define void @unalike.vector.item.narrow(
// CHECK: shufflevector <{{4|8|16|32}} x float>
// CHECK-LABEL: define void @unalike.vector.item.tail(
kernel void unalike(global float4 *a) { a[get_global_id(0)] *= (float4)(2, 2, 2, 3); }

// One component is also wanted for itself.
// CHECK-LABEL: define void @shared.vector.item.narrow(
// CHECK: shufflevector <{{4|8|16|32}} x float>
// CHECK-LABEL: define void @shared.vector.item.tail(
kernel void shared(global float4 *a, global float *first)
{
    size_t i = get_global_id(0);
    first[i] = (a[i] *= 2).x;
}

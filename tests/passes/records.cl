// Records of 16 bytes are stored whole wherever they go, and a uniform pair is loaded in halves.
// RUN: %after(widen) | FileCheck %s

// CHECK-LABEL: define void @permute.vector.item.narrow(
// CHECK-NOT: masked.scatter
// CHECK-COUNT-16: store <4 x float>
// CHECK-NOT: store
// CHECK: {{^}$}}
// Lanes that are off store to the stack.
// CHECK-LABEL: define void @permute.vector.item.tail(
// CHECK: %nowhere = alloca
// CHECK-COUNT-16: select i1 {{.*}}, ptr addrspace(1)
// CHECK-COUNT-16: store <4 x float>
kernel void permute(global float4 *to, global const float4 *from, global const int *places)
{
    to[places[get_global_id(0)]] = from[get_global_id(0)];
}

// CHECK-LABEL: define void @scale.vector.item.narrow(
// CHECK-NOT: load <2 x float>
// CHECK-COUNT-2: load float
kernel void scale(global float *a, global const float2 *factors)
{
    float2 both = *factors;
    a[get_global_id(0)] = a[get_global_id(0)] * both.x + both.y;
}

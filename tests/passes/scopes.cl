// RUN: %after(simplify) | FileCheck %s

// A sum in global memory stays in a register while the loop reads only local memory.
// CHECK-LABEL: define void @sum.one_lane.item(
// CHECK: load float, ptr addrspace(1)
// CHECK: phi float
// CHECK-NOT: addrspace(1)
// CHECK: fadd
// CHECK-NOT: addrspace(1)
// CHECK: br i1
// CHECK: store float {{.*}}, ptr addrspace(1)
kernel void sum(global float *out, local float *tile, int n)
{
    for (int j = 0; j < n; j++)
        out[get_global_id(0)] += tile[j];
}

// One buffer may be both `constant` and `global`.
// CHECK-LABEL: define void @twice.one_lane.item(
// CHECK: load i32, ptr addrspace(2)
// CHECK: store i32
// CHECK: load i32, ptr addrspace(2)
kernel void twice(global int *out, constant int *in)
{
    out[0] = in[0] + 1;
    out[1] = in[0];
}

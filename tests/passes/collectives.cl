// A reduction over the group is one vector reduction for each pass, and needs no lock.
// RUN: %after(clean-up) -bo=-cl-std=CL3.0 | FileCheck %s --implicit-check-not=atomicrmw

// CHECK-LABEL: define internal void @sum.vector(
// CHECK: call reassoc float @llvm.vector.reduce.fadd.v{{[0-9]+}}f32
kernel void sum(global float *p)
{
    p[get_global_id(0)] = work_group_reduce_add(p[get_global_id(0)]);
}

// A pointer that differs between work-items becomes its start and a count.
// RUN: %after(pointer-walks) | FileCheck %s

// CHECK-LABEL: define void @sum.vector.item(
// CHECK-NOT: phi ptr
// CHECK: %count = phi i32
// CHECK-NOT: phi ptr
// CHECK: ret void
kernel void sum(global float *out, global const float *in, global const int *starts)
{
    int i = get_global_id(0);
    float total = 0;
    for (global const float *p = in + starts[i]; p < in + starts[i + 1]; p++)
        total += *p;
    out[i] = total;
}

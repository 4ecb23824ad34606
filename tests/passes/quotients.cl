// In the interior, a flattened index is divided once for a whole stretch of a row.
// RUN: %after(widen) | FileCheck %s --implicit-check-not=.room(

// CHECK-LABEL: define i64 @flat.vector.item.room(
// CHECK-LABEL: define void @flat.vector.item.interior.narrow(
// CHECK-NOT: {{gather|x double>}}
// CHECK: udiv i32
// CHECK-NOT: {{gather|x double>}}
// CHECK: store <16 x float>
// CHECK-LABEL: define void @flat.vector.item.tail(
// CHECK: <16 x double>
kernel void flat(global float *out, global const float *in, int width, int pitch)
{
    int i = get_global_id(0);
    out[i] = in[i / width * pitch + i % width];
}

// These rows are shorter than a vector.
kernel void channels(global float *out, global const float *bias)
{
    int i = get_global_id(0);
    out[i] += bias[i % 3];
}

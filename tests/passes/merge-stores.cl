// The stores that fill a work-item's record become one.
// RUN: %after(merge-stores) | FileCheck %s
// RUN: %after(entry-points) | FileCheck %s --check-prefix=ENTRY --implicit-check-not=close_buffers:

// CHECK-LABEL: define void @rgb.vector.item(
// CHECK-NOT: store
// CHECK: store <3 x i8>
// CHECK-NEXT: ret void
kernel void rgb(global uchar *out, global const uint *in)
{
    uint i = get_global_id(0), pixel = in[i];
    out[3 * i + 2] = pixel;
    out[3 * i + 1] = pixel >> 8;
    out[3 * i] = pixel >> 16;
}

// CHECK-LABEL: define void @past_a_load.vector.item(
// CHECK: store <2 x float>
// ENTRY-LABEL: define internal void @past_a_load.vector(
// ENTRY: close_buffers:
kernel void past_a_load(global float *out, global const float *in)
{
    int i = get_global_id(0);
    out[2 * i] = in[2 * i];
    out[2 * i + 1] = -in[2 * i + 1];
}

// This load may be of what was just stored.
// CHECK-LABEL: define void @past_any_load.vector.item(
// CHECK-COUNT-2: store float
kernel void past_any_load(global float *out, global const float *in, int k)
{
    int i = get_global_id(0);
    out[2 * i] = 1;
    out[2 * i + 1] = in[k];
}

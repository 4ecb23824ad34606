// Whole vectors of a stencil run a version with no edges. The tail keeps them.
// RUN: %after(widen) | FileCheck %s

// CHECK-LABEL: define i64 @blur.vector.item.room(
// CHECK-LABEL: define void @blur.vector.item.interior.wide(
// CHECK-NOT: {{gather|@llvm.smin|masked}}
// CHECK-COUNT-4: load <16 x float>
// CHECK-NOT: {{gather|@llvm.smin|masked}}
// CHECK-LABEL: define void @blur.vector.item.tail(
// CHECK: @llvm.masked.gather
kernel void blur(global float *out, global const float *in, int width, int radius)
{
    int x = get_global_id(0);
    float sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += in[clamp(x + i, 0, width - 1)];
    out[x] = sum;
}

// RUN: %after(interior) | FileCheck %s --check-prefix=ROOM --implicit-check-not=.room(
// ROOM: define i64 @blur.vector.item.room(
// ROOM: define i64 @padded.vector.item.room(
kernel void padded(global float *out, global const float *in, int width)
{
    int x = get_global_id(0);
    out[x] = (x > 0 ? in[x - 1] : 0) + (x + 1 < width ? in[x + 1] : 0);
}

// Where the limit is loaded, or no address depends on it, there is no telling an interior.
kernel void loaded(global float *out, global const float *in, global const int *last)
{
    int x = get_global_id(0);
    out[x] = in[min(x, *last)];
}

kernel void saturates(global int *out) { out[get_global_id(0)] = min((int)get_global_id(0), 100); }

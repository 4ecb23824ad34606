// RUN: %after(share-counters, avx2) | FileCheck %s --implicit-check-not='%count = phi'
// RUN: %after(clean-up, avx2) | FileCheck %s --check-prefix=LOOP

// CHECK-LABEL: define void @clipped.vector.item(
// CHECK: %count = phi i32 [ 0,
// CHECK: add i32 {{.*}}, %count
// Nothing in the loop looks for a lane to measure the others against.
// LOOP-LABEL: define internal void @clipped.vector(
// LOOP: %count{{.*}} = phi i32
// LOOP-NOT: @llvm.cttz
// LOOP: fadd <8 x float>
kernel void clipped(global float *out, global const float *in, global const int *ends, float scale)
{
    int x = get_global_id(0), end = ends[x];
    float sum = 0;
    for (int k = x * scale; k < end; k++)
        sum += in[k];
    out[x] = sum;
}

// Its lanes may be anywhere, so there is no test to save.
kernel void sparse(global float *out, global const float *in, global const int *starts)
{
    int x = get_global_id(0);
    float sum = 0;
    for (int k = starts[x]; k < starts[x + 1]; k++)
        sum += in[k];
    out[x] = sum;
}

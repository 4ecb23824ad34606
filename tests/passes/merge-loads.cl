// Loads that would be gathers are merged with their neighbours, and then transposed.
// RUN: %after(merge-loads) | FileCheck %s
// RUN: env CL_CONFIG_CPU_VECTORIZER_MODE=8 %after(widen, avx2) | FileCheck %s --check-prefix=WIDE

// CHECK-LABEL: define void @rows.vector.item(
// CHECK: load <4 x float>
// WIDE-LABEL: define void @rows.vector.item.narrow(
// WIDE-COUNT-8: load <4 x float>
kernel void rows(global float *y, global const float *a, uint n)
{
    uint row = get_global_id(0);
    float sum = 0;
    for (uint k = 0; k < n; k++)
        sum += a[row * n + k];
    y[row] = sum;
}

// A store comes between these, and may change the second pair.
// CHECK-LABEL: define void @interrupted.vector.item(
// CHECK: load <2 x float>
// CHECK: store float
// CHECK: load <2 x float>
kernel void interrupted(global float *y, global const float *a, int n)
{
    global const float *own = a + get_global_id(0) * n;
    y[0] = own[0] + own[1];
    y[1] = own[2] + own[3];
}

// instcombine spells the last of these indices `x | 3`.
// CHECK-LABEL: define void @quads.vector.item(
// CHECK: load <4 x float>
// CHECK-NOT: = load
kernel void quads(global float *y, global const float *a)
{
    int x = get_local_id(0);
    global const float *quad = a + x / 4 * 4;
    y[x] = quad[0] + quad[1] + quad[2] + quad[3];
}

// Under a mask, with a gap, and past a store to the same record that is not in the way.
// CHECK-LABEL: define void @gaps.vector.item(
// CHECK: load <5 x double>
// CHECK-NOT: = load
// WIDE-LABEL: define void @gaps.vector.item.tail(
// WIDE-NOT: gather.v8f64
// WIDE: load <2 x double>
kernel void gaps(global double *a, global const int *at)
{
    global double *own = a + at[get_global_id(0)];
    if (get_global_id(0) % 3) {
        own[7] = own[0] + own[1];
        own[8] = own[3] * own[4];
    }
}

// Rows run in bands if that shares loads or follows a column.
// RUN: %after(widen) | FileCheck %s --implicit-check-not=.stacked(
// RUN: %after(entry-points) | FileCheck %s --check-prefix=ENTRY

// Four rows of four vectors load each vector of `b` once.
// CHECK-LABEL: define void @product.vector.item.stacked(
// CHECK-COUNT-4: load <16 x float>
// CHECK-NOT: load <16 x float>
// CHECK-COUNT-16: @llvm.fma.v16f32
// CHECK-LABEL: define void @product.vector.item.stacked_tail(
kernel void product(global float *c, global const float *a, global const float *b, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// ENTRY-LABEL: define internal void @transpose.vector(
// ENTRY: {{^}}band{{[0-9]*}}:
kernel void transpose(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

// ENTRY-LABEL: define internal void @copy.vector(
// ENTRY-NOT: {{^}}band
// ENTRY: {{^}$}}
kernel void copy(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[y * n + x] = in[y * n + x];
}

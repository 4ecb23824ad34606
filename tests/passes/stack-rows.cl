// Rows of a tile run together, share what does not depend on y, and prefetch the next tile.
// RUN: %after(widen) | FileCheck %s

// CHECK-LABEL: define void @product.vector.region1.stacked(
// CHECK: %[[COLUMN:[0-9]+]] = load <16 x float>, ptr addrspace(3)
// CHECK-COUNT-8: @llvm.fma.v16f32({{.*}}, <16 x float> %[[COLUMN]],
// CHECK-LABEL: define void @product.vector.region2.narrow(
// CHECK: @llvm.prefetch
kernel void product(global float *c, global const float *a, int n)
{
    local float tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        tile[y][x] = a[(t + y) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += tile[y][k] * tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}

// Rows that branch differently stay apart.
// CHECK-NOT: @triangle.vector.item.stacked
// CHECK-LABEL: define void @triangle.vector.item.wide(
kernel void triangle(global float *c, global const float *a)
{
    float sum = 0;
    for (int k = 0; k < get_local_id(1); k++)
        sum += a[k * 16 + get_local_id(0)];
    c[get_local_id(1) * 16 + get_local_id(0)] = sum;
}

// Each row must print, although the call does not depend on y.
// CHECK-NOT: @greets.vector.item.stacked
// CHECK-LABEL: define void @greets.vector.item.tail(
kernel void greets(global int *c)
{
    c[get_local_id(1) * 16 + get_local_id(0)] = 1;
    printf("hello\n");
}

// Groups that fill a tile alike run as one, and fill it once.
// RUN: %after(fork-forms) | FileCheck %s --implicit-check-not=.bundle.item(
// RUN: %ioc -simd=avx512 | FileCheck %s --check-prefix=LOG

#define PRODUCT(name, side, left)                                                                  \
    kernel void name(global float *c, global const float *a, global const float *b, int n)         \
    {                                                                                              \
        local float a_tile[side][side], b_tile[side][side];                                        \
        int x = get_local_id(0), y = get_local_id(1);                                              \
        int column = get_global_id(0), row = get_global_id(1);                                     \
        float sum = 0;                                                                             \
        for (int t = 0; t < n; t += side) {                                                        \
            a_tile[y][x] = left;                                                                   \
            b_tile[y][x] = column < n ? b[(t + y) * n + column] : 0;                               \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            for (int k = 0; k < side; k++)                                                         \
                sum += a_tile[y][k] * b_tile[k][x];                                                \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        }                                                                                          \
        c[row * n + column] = sum;                                                                 \
    }

// One store for the common tile, and one for each group's own.
// CHECK-LABEL: define void @shares.bundle.item(
// CHECK-COUNT-5: store float {{.*}} ptr addrspace(3)
// CHECK-NOT: store float {{.*}} ptr addrspace(3)
// CHECK: {{^}$}}
// LOG: "shares" was successfully vectorized (16)
PRODUCT(shares, 16, a[row * n + t + x])

// Both tiles differ between groups. They are also too small to fill 16 lanes.
// LOG: "apart" was successfully vectorized (8)
PRODUCT(apart, 8, a[row * n + t + column])

// A long loop body is in one region, and not also in the one before the loop.
// RUN: %after(split-regions, avx2) | FileCheck %s --implicit-check-not='call float @llvm.sqrt'

#define STEP(k) x = x * tile[me + k] + tile[me + k + 64];
#define FOUR(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3)

// The flag is read by all or by none, so the group is known to stay together.
// CHECK: define {{.*}} @settle.one_lane.region
// CHECK: call float @llvm.sqrt
// CHECK: define {{.*}} @settle.vector.region
// CHECK: call float @llvm.sqrt
kernel void settle(global float *out, local float *tile, local int *is_done, int most)
{
    int me = get_local_id(0);
    float x = 0;
    for (int i = 0; !*is_done && i < most; i++) {
        FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24) FOUR(28)
        tile[me + 256] = sqrt(x);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me == 0)
            *is_done = tile[300] < 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = x;
}

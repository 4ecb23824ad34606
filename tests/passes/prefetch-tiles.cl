// In a loop with a barrier, each work-item prefetches the next piece of its own row.
// RUN: %after(widen, avx2) | FileCheck %s

// CHECK-LABEL: define void @pieces.vector.region0.narrow(
// CHECK-COUNT-8: call void @llvm.prefetch
// CHECK-NOT: call void @llvm.prefetch
// CHECK: {{^}$}}
kernel void pieces(global float *out, global const float4 *in, local float *sums, int n)
{
    int x = get_local_id(0);
    for (int k = 0; k < n; k++) {
        sums[x] = length(in[x * n + k]);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[x] += sums[x ^ 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

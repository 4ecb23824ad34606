// Each buffer that work-items walk in step is prefetched once.
// RUN: %after(prefetch) | FileCheck %s --implicit-check-not='call void @llvm.prefetch'
// RUN: %after(entry-points) | FileCheck %s --check-prefix=ENTRY

// Neighbouring elements are one stream, and an output that may go around the cache is none.
// CHECK-LABEL: define void @smooth.vector.item(
// CHECK: %[[AHEAD:[0-9]+]] = getelementptr i8, ptr addrspace(1) %{{.*}}, i64 2048
// CHECK-NEXT: call void @llvm.prefetch.p1(ptr addrspace(1) %[[AHEAD]],
// ENTRY-LABEL: define internal void @smooth.vector(
// ENTRY: {{^}}turn{{[0-9]*}}:
kernel void smooth(global float *to, global const float *from)
{
    int i = get_global_id(0);
    to[i] = from[i] + from[i + 1] + from[i + 2];
}

// Rows of a grid are too short to cut into turns.
// CHECK-LABEL: define void @scale.vector.item(
// CHECK: %[[AHEAD:[0-9]+]] = getelementptr i8, ptr addrspace(1) %{{.*}}, i64 4096
// CHECK-NEXT: call void @llvm.prefetch.p1(ptr addrspace(1) %[[AHEAD]],
// ENTRY-LABEL: define internal void @scale.vector(
// ENTRY-NOT: {{^}}turn
// ENTRY: {{^}$}}
kernel void scale(global float *grid, int width) { grid[get_global_id(1) * width + get_global_id(0)] *= 2; }

// A gather is no stream.
// CHECK-LABEL: define void @pick.vector.item(
kernel void pick(global float *to, global const float *from, int n) { to[get_global_id(0)] = from[get_global_id(0) * n]; }

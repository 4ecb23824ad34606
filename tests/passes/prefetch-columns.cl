// A band prefetches the columns of its next pass, once for each cache line.
// RUN: %after(prefetch) | FileCheck %s
// RUN: %after(widen) | FileCheck %s --check-prefix=LANES

// CHECK-LABEL: define void @floats.vector.item(
// CHECK: and i64 %{{.*}}, 15
// CHECK: %[[FAR:[0-9]+]] = getelementptr i8, ptr addrspace(1) %{{.*}}, i64 60
// CHECK-NEXT: call void @llvm.prefetch.p1(ptr addrspace(1) %[[FAR]],
kernel void floats(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

// With a constant pitch too, each lane has a line of its own. One more is for the row.
// LANES-LABEL: define void @fixed_pitch.vector.item.narrow(
// LANES-COUNT-9: call void @llvm.prefetch
// LANES-NOT: call void @llvm.prefetch
// LANES: {{^}$}}
// CHECK-LABEL: define void @fixed_pitch.vector.item(
kernel void fixed_pitch(global float *out, global const float *in)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * 1000 + y] = in[y * 1000 + x];
}

// A quarter turn goes up its columns.
// CHECK-LABEL: define void @turn.vector.item(
// CHECK: and i64 %{{.*}}, 7
// CHECK: %[[FAR:[0-9]+]] = getelementptr i8, ptr addrspace(1) %{{.*}}, i64 -56
// CHECK-NEXT: call void @llvm.prefetch.p1(ptr addrspace(1) %[[FAR]],
kernel void turn(global long *out, global const long *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + n - 1 - y] = in[y * n + x];
}

// The next pass's columns are not known without a load, which might be out of bounds.
// CHECK-LABEL: define void @looked_up.vector.item(
// CHECK-NOT: and i64 %{{.*}}, 15
// CHECK: {{^}$}}
kernel void looked_up(global float *out, global const float *in, global const int *starts, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[starts[x] + y] = in[y * n + x];
}

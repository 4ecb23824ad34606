// Struct copies become loads and stores on the vector form: written out, or as a loop.
// RUN: %after(expand-copies) | FileCheck %s

typedef struct { int a[3]; } small;
typedef struct { int a[100]; } large;

// CHECK-LABEL: define void @few.one_lane.item(
// CHECK: call void @llvm.memcpy
// CHECK-LABEL: define void @few.vector.item(
// CHECK-NOT: @llvm.memcpy
// CHECK-COUNT-3: store i32
// CHECK-NEXT: ret void
kernel void few(global small *p, global small *q) { p[get_global_id(0)] = q[get_global_id(0)]; }

// CHECK-LABEL: define void @many.vector.item(
// CHECK: phi i64
// CHECK: store i32
// CHECK: icmp ne i64 %{{.*}}, 100
kernel void many(global large *p, global large *q)
{
    large own = q[get_global_id(0)];
    own.a[own.a[0]]++;
    p[get_global_id(0)] = own;
}

// The C library is quicker than lanes for a long copy between buffers.
// CHECK-LABEL: define void @whole.vector.item(
// CHECK: call void @llvm.memcpy
kernel void whole(global large *p, global large *q) { p[get_global_id(0)] = q[get_global_id(0)]; }

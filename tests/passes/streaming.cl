// Stores that fill a buffer which is not read can go around the cache.
// RUN: %after(streaming) | FileCheck %s

// CHECK-LABEL: define internal void @copy.vector(
// CHECK: @llvm.x86.sse.sfence
// CHECK-NEXT: ret void
// CHECK: store <16 x float> %[[VALUE:[0-9]+]], ptr addrspace(1) %[[AT:[^,]+]], align 64, {{.*}}!nontemporal
// CHECK: store <16 x float> %[[VALUE]], ptr addrspace(1) %[[AT]], align 4
kernel void copy(global float *to, global float *from) { to[get_global_id(0)] = 2 * from[get_global_id(0)]; }

// CHECK-LABEL: define internal void @update.vector(
// CHECK-NOT: nontemporal
// CHECK: store <16 x float>
// CHECK-NOT: nontemporal
// CHECK: {{^}$}}
kernel void update(global float *p) { p[get_global_id(0)] *= 2; }

// A release would not wait for them.
// CHECK-LABEL: define internal void @publish.vector(
// CHECK-NOT: nontemporal
// CHECK: store <16 x float>
// CHECK-NOT: nontemporal
// CHECK: {{^}$}}
kernel void publish(global float *p, volatile global int *ready)
{
    p[get_global_id(0)] = 1;
    ready[get_global_id(0)] = 1;
}

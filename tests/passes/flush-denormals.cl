// RUN: %after(flush-denormals) -bo=-cl-denorms-are-zero | FileCheck %s
// RUN: %after(flush-denormals) | FileCheck %s --check-prefix=KEPT --implicit-check-not=mxcsr

// CHECK: @ioc_kernel.k = {{.*}} ptr @k.vector.flushing, ptr @k.one_lane.flushing,
// CHECK-LABEL: define internal void @k.vector.flushing(
// CHECK: or i32 %[[SAVED:[0-9]+]], 32832
// CHECK: @llvm.x86.sse.ldmxcsr(
// CHECK-NEXT: call void @k.vector(
// CHECK: store i32 %[[SAVED]], ptr %[[MODE:[a-z0-9]+]]
// CHECK-NEXT: @llvm.x86.sse.ldmxcsr(ptr %[[MODE]])
// KEPT: @ioc_kernel.k = {{.*}} ptr @k.vector, ptr @k.one_lane,
kernel void k(global float *p) { p[get_global_id(0)] *= 3; }

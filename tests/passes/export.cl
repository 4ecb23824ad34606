// The descriptor: entry points, buffer limit, scratch sizes, step and flags.
// RUN: %after(export) | FileCheck %s

// A size_t index sets no limit, and groups that cannot be told apart are fused.
// CHECK: @ioc_kernel.wide = constant {{.*}} { ptr @wide.vector, ptr @wide.one_lane, i64 -1, i64 0, i64 0, i64 16, i64 1 }
kernel void wide(global int *p) { p[get_global_id(0)] = 1; }

// A 32-bit index that might wrap is trusted in buffers of just under 2^32 elements.
// CHECK: @ioc_kernel.narrow = constant {{.*}}, i64 16642998272, i64 0, i64 0, i64 16, i64 0 }
kernel void narrow(global int *p, uint bias) { p[(uint)get_local_id(0) + bias] = 1; }

// CHECK: @ioc_kernel.waits = constant {{.*}} { ptr @waits.one_lane, ptr @waits.one_lane, i64 -1, i64 0, i64 0, i64 1,
kernel void waits(volatile global int *p) { while (*p) continue; }

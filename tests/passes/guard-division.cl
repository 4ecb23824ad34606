// Division must not trap, on zero or on INT_MIN / -1.
// RUN: %after(guard-division) | FileCheck %s

// CHECK-LABEL: define {{.*}} @quotient(
// CHECK: %[[Y:[0-9]+]] = freeze i32
// CHECK: %[[ZERO:[0-9]+]] = icmp eq i32 %[[Y]], 0
// CHECK: %[[MINUS:[0-9]+]] = icmp eq i32 %[[Y]], -1
// CHECK: %[[BAD:[0-9]+]] = or i1 %[[ZERO]], %[[MINUS]]
// CHECK: %[[SAFE:[0-9]+]] = select i1 %[[BAD]], i32 1, i32 %[[Y]]
// CHECK: sdiv i32 %{{[0-9]+}}, %[[SAFE]]
int quotient(int x, int y) { return x / y; }

// CHECK-LABEL: define {{.*}} @seventh(
// CHECK-NOT: select
// CHECK: sdiv i32 %{{[0-9]+}}, 7
int seventh(int x) { return x / 7; }

kernel void k(global int *p) { p[0] = quotient(p[1], p[2]) + seventh(p[3]); }

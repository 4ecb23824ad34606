// Only the built-ins in use are linked, and the module becomes x86 code.
// RUN: %after(link-builtins) | FileCheck %s --implicit-check-not=_Z3logf --implicit-check-not='call {{.*}}@__ioc_has_fma'

// CHECK: target triple = "x86_64-unknown-linux-gnu"
// CHECK-DAG: define internal {{.*}} @_Z3sinf(
// CHECK-DAG: declare {{.*}} @_Z13get_global_idj(
kernel void k(global float *p) { p[get_global_id(0)] = sin(p[0]); }

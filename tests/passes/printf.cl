// RUN: %after(printf) -bo=-w | FileCheck %s
// RUN: %ioc | FileCheck %s --check-prefix=LOG
// RUN: %after(printf) -bo=-DCHOOSE | FileCheck %s --check-prefix=CHOOSE

// CHECK: c"%5.1f,%5.1f %llu%%\0A\00"
// CHECK-LABEL: define void @k.one_lane.item(
// CHECK: call i32 (ptr, ptr, ...) @fprintf(ptr %[[STREAM:[0-9]+]], ptr @{{[0-9]+}}, double %{{.*}}, double %{{.*}}, i64 %{{.*}})
// CHECK-NEXT: call i32 @fflush(ptr %[[STREAM]])
// CHECK-NOT: @fprintf
// CHECK: store i32 -1
kernel void k(global float2 *p, global int *result)
{
    printf("%5.1v2hlf %lu%%\n", *p, get_global_id(0));
    // LOG: printf.cl:[[@LINE+1]]:15: warning: this call of 'printf' prints nothing: the format has a conversion
    *result = printf("%n", result);
#ifdef CHOOSE
    // CHOOSE: call i32 @__ioc_cold_printf(ptr addrspace(2) %{{.*}}, i64 0)
    printf(*result ? "a" : "b");
#endif
}

// A record's fields are stored together. A copy of the whole would otherwise wait until both
// stores had left the processor's queue.
// RUN: %after(tune-one-lane, avx2) | FileCheck %s

typedef struct {
    double re, im;
} complex_number;

// CHECK-NOT: @scale.vector
// CHECK-LABEL: define {{.*}}@scale.one_lane.item(
// CHECK: fmul <2 x double>
// CHECK: store <2 x double>
kernel void scale(global complex_number *a, global complex_number *b, global double *by, int n)
{
    for (int i = get_global_id(0) * n, end = i + n; i < end; i++) {
        a[i] = (complex_number){a[i].re * by[i], a[i].im * by[i]};
        b[i] = a[i];
    }
}

// RUN: %after(line-starts, avx2) | FileCheck %s --implicit-check-not=to_line

// CHECK: define i64 @shifted.vector.item.to_line(
// CHECK: getelementptr {{.*}}%out
// CHECK: and i64 {{.*}}, 63
kernel void shifted(global float *out, int width, int first)
{
    out[get_global_id(1) * width + get_global_id(0) + first] += 1;
}

// The address is not known before the work-item runs.
kernel void looked_up(global float *out, global const int *starts)
{
    out[starts[get_global_id(1)] + get_global_id(0)] += 1;
}

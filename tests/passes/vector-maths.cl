// The common maths functions stay in vector registers: the only calls are for rare arguments.
// RUN: %ioc -q -simd=avx2 -llvm=%t.ll
// RUN: FileCheck %s --input-file=%t.ll --implicit-check-not='@llvm.{{sin|cos|exp|log|pow}}'

// CHECK-LABEL: define internal void @k.vector(
// CHECK-NOT: {{fmul|fadd|fdiv}} float
// CHECK: @llvm.sqrt.v8f32
// CHECK-NOT: {{fmul|fadd|fdiv}} float
// CHECK: {{^[}]$}}
kernel void k(global float *p)
{
    float x = p[get_global_id(0)];
    p[get_global_id(0)] = exp(x) + log(x) + pow(x, x) + sin(x) + cos(x) + sqrt(x) + rsqrt(x);
}

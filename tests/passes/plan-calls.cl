// Past its budget, a kernel calls its large functions, in vector form if they only compute.
// RUN: %after(widen) | FileCheck %s
// RUN: %ioc -simd=avx512 2>&1 | FileCheck %s --check-prefix=LOG

#define TEN(x) x x x x x x x x x x

// CHECK-DAG: define internal {{.*}}@_Z3sinf.batch{{[0-9]}}(
// CHECK-DAG: define { <16 x float> } @_Z3sinf.batch{{[0-9]}}.v16(<16 x float> %{{.*}}, i16 %{{.*}})
// CHECK-DAG: call { <16 x float> } @_Z3sinf.batch{{[0-9]}}.v16(
// LOG-DAG: "waves" was successfully vectorized
kernel void waves(global float *p)
{
    float x = p[get_global_id(0)];
    TEN(TEN(x += sin(x); x *= sin(x);))
    p[get_global_id(0)] = x;
}

void stir(uint *state) { TEN(TEN(state[state[0] % 8] += state[state[1] % 8] * 3;)) }

// LOG-DAG: "stirs" was not vectorized
// LOG-DAG: too large to inline all its calls
kernel void stirs(global uint8 *p)
{
    uint8 state = p[get_global_id(0)];
    TEN(stir((uint *)&state); stir((uint *)&state); stir((uint *)&state);)
    p[get_global_id(0)] = state;
}

// A function that does little to each component of its vectors is smaller than a call.
// RUN: %after(inline-calls) | FileCheck %s --check-prefix=SMALL --implicit-check-not=@_Z3mad
// SMALL: @llvm.fm
kernel void products(global float8 *p)
{
    float8 x = p[get_global_id(0)], y = p[0];
    TEN(TEN(x = mad(x, y, x); y = mad(y, y, x); x = mad(x, x, y);))
    p[get_global_id(0)] = x;
}

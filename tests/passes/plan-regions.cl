// RUN: %after(schedule, avx2) | FileCheck %s
// RUN: env CL_CONFIG_CPU_VECTORIZER_MODE=4 %after(schedule, avx2) | FileCheck %s --check-prefix=FORCED

// A pass takes a whole cache line.
// CHECK: ; streams.vector, region 0: 2 x 8 lanes
// FORCED: ; streams.vector, region 0: 1 x 4 lanes
kernel void streams(global float *p) { p[get_global_id(0)] += 1; }

// One chain of dependent operations leaves room for four.
// CHECK: ; chain.vector, region 0: 4 x 8 lanes
// FORCED: ; chain.vector, region 0: 1 x 4 lanes
kernel void chain(global float *p, int n)
{
    float x = p[get_global_id(0)];
    for (int i = 0; i < n; i++)
        x = x * x + 0.25f;
    p[get_global_id(0)] = x;
}

// CHECK: ; crowded.vector, region 0: 1 x 8 lanes
kernel void crowded(global float16 *p, int n)
{
    float16 x = p[get_global_id(0)];
    for (int i = 0; i < n; i++)
        x = x * x + 0.25f;
    p[get_global_id(0)] = x;
}

// Rows of different lengths are faster one at a time, unless there is work to do on them.
// RUN: %ioc | FileCheck %s --check-prefix=LOG
// LOG: "sparse" was not vectorized
// LOG: gather along each work-item's own row
// LOG: "heavy" was successfully vectorized
kernel void sparse(global float *y, global float *a, global int *ends)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int k = ends[i]; k < ends[i + 1]; k++)
        sum += a[k] * a[ends[k]];
    y[i] = sum;
}

kernel void heavy(global float *y, global float *a, global int *ends)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int k = ends[i]; k < ends[i + 1]; k++)
        sum += sin(a[k]);
    y[i] = sum;
}

// LOG: "chunks" was not vectorized
// LOG: load and store along each work-item's own row
kernel void chunks(global float *p, int n)
{
    for (int k = 0; k < n; k++)
        p[get_global_id(0) * n + k] *= 2;
}

// LOG: "fields" was not vectorized
// LOG: the fields of each work-item's own record
kernel void fields(global float *p)
{
    global float *own = p + 8 * get_global_id(0);
    own[0] = own[7];
    own[2] = 2;
    own[4] = 3;
    own[6] = 4;
}

// A long stride is a row, not a record.
// LOG: "columns" was successfully vectorized
kernel void columns(global float *p)
{
    global float *own = p + 1024 * get_global_id(0);
    own[0] += own[3];
    own[1] += own[4];
}

// More rows at once would compete for the same sets of the cache.
// CHECK: ; own_rows.vector, region 0: 1 x 8 lanes
kernel void own_rows(global float *y, global float *a, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[get_global_id(0) * n + k];
    y[get_global_id(0)] = sum;
}

// CHECK: ; bytes.vector, region 0: 4 x 8 lanes
kernel void bytes(global uchar *p) { p[get_global_id(0)] += 1; }

// RUN: %ioc -simd=avx2 | FileCheck %s --check-prefix=EMULATED
// RUN: %ioc -simd=avx512 | FileCheck %s --check-prefix=SCATTERS
// EMULATED: "counts" was not vectorized
// EMULATED: gather and scatter
// SCATTERS: "counts" was successfully vectorized
kernel void counts(global int *bins, global const uchar *keys, int n)
{
    int i = get_global_id(0);
    for (int k = 0; k < n; k++)
        bins[256 * i + keys[i * n + k]]++;
}

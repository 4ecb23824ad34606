// AVX2's masked store is the last resort.
// RUN: %after(widen, avx2) | FileCheck %s

// CHECK-LABEL: define void @to_global.vector.item.wide(
// CHECK: icmp eq i8 {{.*}}, -1
// CHECK: store <8 x float>
// CHECK: @llvm.masked.store
kernel void to_global(global float *out, global const float *in)
{
    float x = in[get_global_id(0)];
    if (x > 0)
        out[get_global_id(0)] = x;
}

// CHECK-LABEL: define void @to_local.vector.item.narrow(
// CHECK: [[OLD:%[0-9]+]] = load <8 x float>, ptr addrspace(3)
// CHECK-NEXT: freeze <8 x float> [[OLD]]
// CHECK-NEXT: select
// CHECK-NEXT: store <8 x float> {{.*}} ptr addrspace(3)
kernel void to_local(local float *out, global const float *in)
{
    float x = in[get_global_id(0)];
    if (x > 0)
        out[get_local_id(0)] = x;
}

// CHECK-LABEL: define void @restricted.vector.item.narrow(
// CHECK-NOT: load <8 x float>, ptr addrspace(3)
// CHECK: @llvm.masked.store
kernel void restricted(local float *restrict out, global const float *in)
{
    float x = in[get_global_id(0)];
    if (x > 0)
        out[get_local_id(0)] = x;
}

// It has none for bytes. Lanes that are off store to the stack, and no branch comes back.
// RUN: %after(clean-up, avx2) | FileCheck %s --check-prefix=BYTES
// BYTES-LABEL: define internal void @bytes.vector(
// BYTES-NOT: @llvm.masked.store
// BYTES: [[TO:%[0-9]+]] = select i1 {{.*}} !unpredictable
// BYTES-NEXT: store i8 1, ptr addrspace(1) [[TO]]
// BYTES-NOT: @llvm.masked.store
// BYTES: {{^}$}}
kernel void bytes(global char *out, global const char *in)
{
    if (in[get_global_id(0)])
        out[get_global_id(0)] = 1;
}

// Masked bytes come from two aligned loads.
// BYTES-LABEL: define internal void @read_bytes.vector(
// BYTES-NOT: load i8
// BYTES: @llvm.fshr.i64
// BYTES-NOT: load i8
// BYTES: {{^}$}}
kernel void read_bytes(global int *out, global const uchar *in)
{
    if (out[get_global_id(0)])
        out[get_global_id(0)] = in[get_global_id(0)];
}

// A lane that has no work-item may store to its copy of a private array. Another blends.
// CHECK-LABEL: define void @to_private.vector.item.tail(
// CHECK-NOT: @llvm.masked.store.v8f32.p0
// CHECK: store <8 x float> {{.*}}, ptr %
// CHECK-NOT: @llvm.masked.store.v8f32.p0
// CHECK: select <8 x i1> {{.*}} <8 x float>
// CHECK-NEXT: store <8 x float> {{.*}}, ptr %
// CHECK-NOT: @llvm.masked.store.v8f32.p0
// CHECK: {{^}$}}
kernel void to_private(global float *p, int n, int m)
{
    float own[64], x = p[get_global_id(0)];
    for (int i = 0; i < n; i++)
        own[i] = x * i;
    for (int i = 0; i < x; i++)
        own[i] += x;
    p[get_global_id(0)] = own[m];
}

// A vector of bytes moves as words.
// CHECK-LABEL: define void @packed.vector.item.narrow(
// CHECK-NOT: store i8
// CHECK: store <4 x i32>
// CHECK-NOT: store i8
// CHECK: {{^}$}}
kernel void packed(global uchar16 *p, global const int *to)
{
    if (to[get_global_id(0)] >= 0)
        p[to[get_global_id(0)]] = (uchar16)(get_global_id(0));
}

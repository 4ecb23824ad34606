// RUN: env CL_CONFIG_CPU_VECTORIZER_MODE=16 %after(widen) | FileCheck %s

// CHECK-LABEL: define void @contiguous.vector.item.narrow(
// CHECK: load <16 x float>, ptr
// CHECK: store <16 x float>
// CHECK-LABEL: define void @contiguous.vector.item.tail(
// CHECK: @llvm.masked.load.v16f32
// CHECK: @llvm.masked.store.v16f32
kernel void contiguous(global float *p, uint bias) { p[(uint)get_global_id(0) + bias] *= 2; }

// CHECK-LABEL: define void @interleaved.vector.item.narrow(
// CHECK-COUNT-4: load <16 x float>, ptr
// CHECK-NOT: gather
// CHECK-COUNT-4: store <16 x float>
kernel void interleaved(global float4 *p) { p[get_global_id(0)] = p[get_global_id(0)].wzyx + 1; }

// A store must leave the gaps alone, and a load must end with the last element.
// CHECK-LABEL: define void @gaps.vector.item.narrow(
// CHECK: getelementptr i8, ptr addrspace(1) %{{.*}}, i64 60
// CHECK: @llvm.masked.store.v16i32{{.*}}<i1 true, i1 false, i1 true, i1 false,
kernel void gaps(global int *p, global int *q) { p[2 * get_global_id(0)] = q[2 * get_global_id(0)]; }

// CHECK-LABEL: define void @clamped.vector.item.narrow(
// CHECK: icmp ne <16 x i32>
// CHECK: load <16 x float>, ptr
// CHECK: @llvm.masked.gather.v16f32
kernel void clamped(global float *p, global float *q, constant int *last)
{
    int x = get_global_id(0);
    p[x] = q[min(x + 1, *last)];
}

// CHECK-LABEL: define void @table.vector.item.narrow(
// CHECK: getelementptr [1 x i8], ptr addrspace(2) %{{.*}}, <16 x i32>
// CHECK: @llvm.masked.gather.v16i32
kernel void table(global uint *p, constant uchar *box) { p[get_global_id(0)] = box[p[get_global_id(0)]]; }

// CHECK-LABEL: define void @strides.vector.item.narrow(
// CHECK: @llvm.prefetch
kernel void strides(global uint *bins, global uchar *data, uint n)
{
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[data[i]]);
}

// A pixel's three bytes come in one word.
// CHECK-LABEL: define void @pixels.vector.item.narrow(
// CHECK: @llvm.masked.gather.v16i32
// CHECK-NOT: @llvm.masked.gather
// CHECK: ret void
kernel void pixels(global uint *p, global uchar *image)
{
    uchar3 pixel = vload3(0, image + (int)p[get_global_id(0)]);
    p[get_global_id(0)] = pixel.x + pixel.y * pixel.z;
}

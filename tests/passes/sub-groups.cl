// A sub-group that fits one pass needs no barrier: its work-items are the lanes.
// RUN: %after(widen) | FileCheck %s
// RUN: %after(widen, sse42) | FileCheck %s --check-prefix=SSE
// RUN: %after(single-lane-stores) | FileCheck %s --check-prefix=ONE

// CHECK-LABEL: define void @exchange.vector.item.wide(
// CHECK-COUNT-2: @llvm.x86.avx512.vpermi2var.d.512
// CHECK-NOT: @llvm.masked.gather
// CHECK: {{^}$}}
// CHECK-LABEL: define void @exchange.vector.item.wide_tail(
// Eight parts would be too many, so the words go through local memory, between two regions.
// SSE: define void @exchange.vector.region1.
kernel void exchange(global int *p)
{
    p[get_global_id(0)] = sub_group_shuffle(p[get_global_id(0)], get_global_id(0) * 7 % 32);
}

// The guard stays a mask, since the two runs that it would give are one sub-group.
// CHECK-NOT: @guarded.vector.item.bounds
// CHECK-LABEL: define void @guarded.vector.item.narrow(
// CHECK: bitcast <16 x i1> %{{.*}} to i16
// CHECK-NOT: atomicrmw
// CHECK: {{^}$}}
__attribute__((intel_reqd_sub_group_size(16))) kernel void guarded(global uint *p, int n)
{
    int i = get_global_id(0);
    if (i != n)
        p[i] = sub_group_ballot(p[i] > 3).x;
}

// Its sub-groups span rows.
// CHECK-LABEL: define void @spanning.vector.region1.
__attribute__((intel_reqd_sub_group_size(16), reqd_work_group_size(8, 4, 1))) kernel void
spanning(global int *p)
{
    p[get_global_id(0)] = sub_group_shuffle_xor(p[get_global_id(0)], 9);
}

// A block's pointer is the same for all, whatever it looks like. A program's own function is no block.
// CHECK-LABEL: define void @block.vector.item.narrow(
// CHECK-NOT: @llvm.masked.gather
// CHECK: load <16 x i32>
// CHECK-NOT: @llvm.masked.gather
// CHECK: {{^}$}}
__attribute__((intel_reqd_sub_group_size(16))) kernel void block(global uint *p, global uint *q)
{
    p[get_global_id(0)] = intel_sub_group_block_read(q + p[get_global_id(0)]);
}

// CHECK-LABEL: define void @own.vector.item.narrow(
// CHECK: @llvm.masked.gather
__attribute__((overloadable)) ulong intel_sub_group_block_read_ul(const global ulong *q)
{
    return q[get_sub_group_local_id()];
}

__attribute__((intel_reqd_sub_group_size(16))) kernel void own(global uint *p, global ulong *q)
{
    p[get_global_id(0)] = intel_sub_group_block_read_ul(q + p[get_global_id(0)] * 5);
}

// ONE-LABEL: define internal void @leader.vector(
// ONE-NOT: @llvm.masked.scatter{{.*}}<i1 true, i1 false
// ONE: [[TO:%.*]] = extractelement <16 x ptr
// ONE-NEXT: store i32 %{{.*}} [[TO]]
__attribute__((intel_reqd_sub_group_size(16))) kernel void leader(global int *p, global int *to)
{
    int sum = sub_group_reduce_add(p[get_global_id(0)]);
    if (get_sub_group_local_id() == 0)
        p[to[get_global_id(0)] * 3] = sum;
}

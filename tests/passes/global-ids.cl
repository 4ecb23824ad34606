// RUN: %after(schedule) | FileCheck %s
// RUN: %after(schedule) -bo=-cl-std=CL3.0 | FileCheck %s --check-prefix=SHORT

// CHECK: ; schedule of by_hand: lanes along x, groups fused
// The last group may be short, and its own size says nothing of where it starts.
// SHORT: ; schedule of by_hand: lanes along x{{$}}
kernel void by_hand(global float *p)
{
    p[get_group_id(0) * get_local_size(0) + get_local_id(0)] += 1;
}

// CHECK: ; schedule of in_ints: lanes along x, groups fused
kernel void in_ints(global float *p, int first)
{
    int group = get_group_id(0), size = get_local_size(0), id = get_local_id(0);
    p[id + first + size * group] += 1;
}

// CHECK: ; schedule of mixed: lanes along x{{$}}
kernel void mixed(global float *p)
{
    p[get_group_id(0) * get_local_size(1) + get_local_id(0)] += 1;
}

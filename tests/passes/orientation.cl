// A kernel that is contiguous along y or z gets a form on columns, with that id in place of x.
// RUN: %after(widen) | FileCheck %s --implicit-check-not=.columns.item.narrow(

// CHECK-LABEL: define void @rows.columns.item.narrow(
// CHECK-NOT: {{gather|scatter}}
// CHECK: store <16 x float>
kernel void rows(global float *out, global const float *in, int n)
{
    int row = get_global_id(0), column = get_global_id(1);
    out[row * n + column] = in[row * n + column] + in[row];
}

// CHECK-LABEL: define void @planes.columns.item.narrow(
// CHECK-NOT: {{gather|scatter}}
// CHECK: store <16 x float>
kernel void planes(global float *p, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    p[(x * n + y) * n + z] *= 2;
}

// Neither way is better.
kernel void transpose(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

// Its groups run as one along x, but could not along y.
kernel void counts_groups(global float *p, int n)
{
    p[get_global_id(0) * n + get_global_id(1)] += get_group_id(1);
}

// A copy tests for the group's first work-item, which says nothing of the group's shape.
kernel void copies(global float *out, global const float *in, local float *row)
{
    event_t copied = async_work_group_copy(row, in, 1024, 0);
    wait_group_events(1, &copied);
    for (int i = get_local_id(0); i < 1000; i += get_local_size(0))
        out[i] = row[i] + row[i + 8];
}

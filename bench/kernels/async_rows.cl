/* Each group copies a row in, and a row out. */
kernel void async_rows(global float *out, global const float *in)
{
    local float a[1024 + 16], b[1024];
    event_t e = async_work_group_copy(a, in + 1024 * get_group_id(0), 1024 + 16, 0);
    wait_group_events(1, &e);
    for (int i = get_local_id(0); i < 1024; i += get_local_size(0))
        b[i] = a[i] + a[i + 8] - a[i + 16];
    barrier(CLK_LOCAL_MEM_FENCE);
    e = async_work_group_copy(out + 1024 * get_group_id(0), b, 1024, 0);
    wait_group_events(1, &e);
}

kernel void endless(volatile global int *flag)
{
    for (;;)
        *flag = 1;
}

kernel void stray(global int *out)
{
    *(volatile global int *)(ulong)(*out + 9) = 1;
}

kernel void parent(global int *out)
{
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = 7; });
}

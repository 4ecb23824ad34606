/* The work-item functions and barrier of OpenCL C 2.0, for a vendor's library to include after
 * those of 1.2. Work-groups are always uniform. */
#ifndef IOC_CODEGEN_GPU_WORK_ITEM_2_0_H
#define IOC_CODEGEN_GPU_WORK_ITEM_2_0_H

enum memory_scope {
    SCOPE_DEVICE = 2,
    SCOPE_ALL_DEVICES
};

BUILTIN size_t get_enqueued_local_size(uint d)
{
    return get_local_size(d);
}

BUILTIN size_t get_local_linear_id(void)
{
    size_t id = 0;
    for (int d = 2; d >= 0; d--)
        id = id * get_local_size(d) + get_local_id(d);
    return id;
}

BUILTIN size_t get_global_linear_id(void)
{
    size_t id = 0;
    for (int d = 2; d >= 0; d--)
        id = id * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    return id;
}

BUILTIN void work_group_barrier(uint flags)
{
    barrier(flags);
}

/* The vendors' mem_fence reaches the whole device. */
BUILTIN void work_group_barrier(uint flags, enum memory_scope scope)
{
    bool wide = scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES;
    if (wide)
        mem_fence(flags);
    barrier(flags);
    if (wide)
        mem_fence(flags);
}

#endif

/* The work-item functions and barriers of OpenCL C 2.0 that follow from others, for a vendor's
 * library to include after those. */
#ifndef IOC_CODEGEN_GPU_GROUPS_2_0_H
#define IOC_CODEGEN_GPU_GROUPS_2_0_H

enum memory_scope {
    SCOPE_DEVICE = 2,
    SCOPE_ALL_DEVICES
};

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

#define VOLUME(size) ((uint)size(0) * (uint)size(1) * (uint)size(2))

BUILTIN uint get_sub_group_id(void)
{
    return (uint)get_local_linear_id() / get_max_sub_group_size();
}

BUILTIN uint get_num_sub_groups(void)
{
    return (VOLUME(get_local_size) - 1) / get_max_sub_group_size() + 1;
}

BUILTIN uint get_enqueued_num_sub_groups(void)
{
    return (VOLUME(get_enqueued_local_size) - 1) / get_max_sub_group_size() + 1;
}

BUILTIN uint get_sub_group_size(void)
{
    uint most = get_max_sub_group_size(), rest = VOLUME(get_local_size) % most;
    return rest && get_sub_group_id() == VOLUME(get_local_size) / most ? rest : most;
}

/* The vendors' mem_fence reaches the whole device, or with no flags the group. */
#define SCOPED(name, wait)                                                                         \
    BUILTIN void name(uint flags, enum memory_scope scope)                                         \
    {                                                                                              \
        bool wide = scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES;                           \
        if (wide)                                                                                  \
            mem_fence(flags);                                                                      \
        wait(flags);                                                                               \
        if (wide)                                                                                  \
            mem_fence(flags);                                                                      \
    }
SCOPED(work_group_barrier, barrier)
SCOPED(sub_group_barrier, sub_group_barrier)

BUILTIN void work_group_barrier(uint flags)
{
    barrier(flags);
}

#endif

/* The work-item functions (OpenCL C 1.2, section 6.12.1). */
#include "codegen-gpu/amd/library/library.h"

/* The start of HSA's kernel dispatch packet. The runtime gives unused dimensions a size of 1. */
struct dispatch_packet {
    ushort header, setup;
    ushort group_size[3], reserved;
    uint grid_size[3];
};

#define PACKET ((constant struct dispatch_packet *)__builtin_amdgcn_dispatch_ptr())
#define BY_DIMENSION(d, x, y, z, beyond) (d == 0 ? x : d == 1 ? y : d == 2 ? z : beyond)
#define ELEMENT(array, d, beyond) BY_DIMENSION(d, array[0], array[1], array[2], beyond)

BUILTIN uint get_work_dim(void) { return PACKET->setup & 3; }
BUILTIN size_t get_global_size(uint d) { return ELEMENT(PACKET->grid_size, d, 1); }
BUILTIN size_t get_enqueued_local_size(uint d) { return ELEMENT(PACKET->group_size, d, 1); }
BUILTIN size_t get_global_offset(uint d) { return ELEMENT(GLOBAL_OFFSET, d, 0); }

BUILTIN size_t get_num_groups(uint d)
{
    return ((uint)get_global_size(d) - 1) / (uint)get_enqueued_local_size(d) + 1;
}

BUILTIN size_t get_local_id(uint d)
{
    return BY_DIMENSION(d, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
                        __builtin_amdgcn_workitem_id_z(), 0);
}

BUILTIN size_t get_group_id(uint d)
{
    return BY_DIMENSION(d, __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
                        __builtin_amdgcn_workgroup_id_z(), 0);
}

/* The last group may be short. LLVM knows this form, and folds it where groups are uniform. */
BUILTIN size_t get_local_size(uint d)
{
    uint size = get_enqueued_local_size(d), left = get_global_size(d) - (uint)get_group_id(d) * size;
    return left < size ? left : size;
}

BUILTIN size_t get_global_id(uint d)
{
    /* This is less than the grid's size, which has 32 bits. */
    uint place = (uint)get_group_id(d) * (uint)get_enqueued_local_size(d) + (uint)get_local_id(d);
    return get_global_offset(d) + place;
}

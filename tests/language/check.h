/* A test is a kernel that leaves, for each work-item, the line of its last failed check or 0.
 * It runs as GROUPS work-groups of GROUP_SIZE. `scratch` starts with arbitrary contents. */
#define GROUPS 3
#define GROUP_SIZE 20

#define TEST(name) kernel void name(global uint *failed, global ulong *scratch)
#define START                                                                                      \
    const int id = get_global_id(0), lid = get_local_id(0);                                        \
    failed[id] = 0
#define CHECK(condition)                                                                           \
    if (!(condition))                                                                              \
    failed[id] = __LINE__

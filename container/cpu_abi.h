/* The calling convention between the runtime and a CPU slice.
 *
 * For each kernel K, the slice's shared object exports a `struct cpu_kernel` under the name
 * CPU_KERNEL_PREFIX K, and a `struct cpu_program`. It may import
 * functions from libc and libm.
 *
 * Stored binaries depend on all of this. Any change needs a new CPU_ABI_VERSION, except a flag that
 * a runtime is free to ignore, and the runtime keeps serving each that was released.
 */
#ifndef IOC_CONTAINER_CPU_ABI_H
#define IOC_CONTAINER_CPU_ABI_H

#include <stddef.h>
#include <stdint.h>

#define CPU_KERNEL_PREFIX "ioc_kernel."
#define CPU_PROGRAM_SYMBOL "ioc_program"
/* What intel_reqd_sub_group_size may ask for. */
#define CPU_REQUIRED_SUB_GROUP_SIZES 4, 8, 16, 32, 64

enum {
    CPU_ABI_VERSION = 2,
    CPU_MAX_GROUP_SIZE = 4096,
    CPU_MAX_SUB_GROUP_SIZE = 32,
    /* Of the argument block, local memory, each `local` argument, scratch memory, and every
     * buffer that the runtime allocates. */
    CPU_ALIGNMENT = 128,
    /* Scratch memory is sized for a group rounded up to this many work-items. */
    CPU_ITEM_ROUNDING = 16,
    /* The vector entry point needs global_offset + global_size <= this, in each dimension. */
    CPU_VECTOR_ID_LIMIT = 0x7fff0000
};

/* The memory that a pointer may reach. */
struct cpu_extent {
    uint64_t start, size;
    const char *name; /* NULL if it is all memory, or none */
};

enum cpu_access {
    CPU_ACCESS_READ,
    CPU_ACCESS_WRITE,
    CPU_ACCESS_UPDATE
};

/* An access that was not made, because it is outside its pointer's extent. */
struct cpu_fault {
    const char *position; /* FILE:LINE:COLUMN */
    uint64_t access;      /* enum cpu_access */
    uint64_t address, size;
    struct cpu_extent extent;
    uint64_t global_id[3];
};

/* What the runtime does for a kernel with CPU_KERNEL_CHECKS_BOUNDS. Each call has its own. */
struct cpu_checker {
    const struct cpu_extent *arguments; /* a `local` one's has no start */
    /* Returns non-zero if the work-item must end. */
    uint32_t (*report)(struct cpu_checker *checker, const struct cpu_fault *fault);
    /* The kernel tells of each pointer that it stores outside global memory, with its extent, and
     * of each copy that may move pointers there. */
    void (*remember)(struct cpu_checker *checker, const void *slot, const void *pointer,
                     uint64_t start, uint64_t size, const char *name);
    void (*copy)(struct cpu_checker *checker, const void *to, const void *from, uint64_t size);
    /* Gives the extent of a pointer that was loaded from `slot` or, if that is NULL, made from an
     * integer. `variables` are those of program scope, and end with one that has no name. */
    const struct cpu_extent *(*recall)(struct cpu_checker *checker, const void *slot,
                                       const void *pointer, const struct cpu_extent *variables);
};

enum cpu_launch_fact {
    CPU_LAUNCH_OUTGROWS_CACHE = 1, /* its output is best written around the cache */
    /* Only for a kernel with `tally_arguments`, each of which then points to memory that no other
     * thread uses. */
    CPU_LAUNCH_OWNS_TALLIES = 2
};

/* One NDRange or, if its groups differ in size, a block of groups that do not. Unused dimensions
 * have offset 0 and sizes 1. */
struct cpu_launch {
    uint64_t work_dim;
    uint64_t global_offset[3];
    uint64_t global_size[3];
    uint64_t local_size[3];  /* of the block's groups */
    uint64_t group_count[3]; /* in the block */
    uint64_t first_group[3]; /* the id of the block's first group */
    uint64_t whole_group_count[3];
    uint64_t enqueued_size[3];
    uint64_t facts;              /* enum cpu_launch_fact */
    uint64_t workspace_size;     /* from `local_memory` to the end of `scratch`, which follows it */
    struct cpu_checker *checker; /* NULL unless the kernel checks bounds */
};

/* Runs the work-groups numbered from `first_group` up to, not including, `end_group`, where group
 * (x, y, z) has the number x + group_count[0] * (y + group_count[1] * z).
 *
 * `args` holds the arguments in order, each at cpu_arg_offset(): a value's bytes, a buffer's
 * address, or for a `local` argument its 64-bit offset in `local_memory`. The kernel's own
 * `local` variables take the first container_kernel.local_size bytes there.
 *
 * `local_memory` and `scratch` belong to the calling thread and need no initial contents. The
 * thread's floating-point state must be the default one.
 */
typedef void cpu_entry(const void *args, const struct cpu_launch *launch, void *local_memory,
                       void *scratch, uint64_t first_group, uint64_t end_group);

enum cpu_kernel_flag {
    /* Groups that are neighbours along x run as one, so small groups still fill the vectors
     * when a call covers enough of them. */
    CPU_KERNEL_FUSES_GROUPS = 1,
    /* The last group along a dimension may be short. If the kernel has a required group size, a
     * block of short groups needs `one_lane_entry`. */
    CPU_KERNEL_ALLOWS_SHORT_GROUPS = 2,
    /* Its sub-groups follow cpu_sub_group_size(). Otherwise a work-group is one sub-group. */
    CPU_KERNEL_HAS_SUB_GROUPS = 4,
    /* It needs cpu_launch.checker. */
    CPU_KERNEL_CHECKS_BOUNDS = 8,
    /* It fuses groups in more dimensions, and runs fastest on blocks that are a few steps wide and
     * several rows high. Any box of groups may be given to it as a block. */
    CPU_KERNEL_PREFERS_PATCHES = 16,
    /* With that, another dimension takes the place of x in its steps and its best blocks. */
    CPU_KERNEL_STEPS_ALONG_Y = 32,
    CPU_KERNEL_STEPS_ALONG_Z = 64,
    /* `one_lane_entry` gives the same bits as `vector_entry`, and may be the faster. */
    CPU_KERNEL_HAS_RIVAL = 128,
    /* With that, it is the likelier to be. */
    CPU_KERNEL_FAVOURS_RIVAL = 1 << 16,
    /* It is the first field of a struct cpu_kernel_extras. */
    CPU_KERNEL_HAS_EXTRAS = 1 << 17,
    /* It cannot tell the size of its groups, and its work-items have loops. So a few large groups
     * are best cut smaller, for all threads to share. */
    CPU_KERNEL_TAKES_ANY_GROUPS = 1 << 18,
    /* Its patches are best as long as can be, or if it has none, its calls CPU_LONG_RUN long. */
    CPU_KERNEL_PREFERS_LONG_RUNS = 1 << 19
};

enum {
    /* The flags' second byte is the size of sub-groups that the kernel requires, or 0. */
    CPU_KERNEL_SUB_GROUP_SHIFT = 8,
    CPU_LONG_RUN = 1024, /* work-items */
    CPU_MOST_MARKED = 64 /* arguments that a mask has a bit for */
};

struct cpu_kernel {
    /* For launches within CPU_VECTOR_ID_LIMIT and `vector_buffer_limit`. */
    cpu_entry *vector_entry;
    /* For any launch. It equals `vector_entry` in a kernel that was not vectorised. */
    cpu_entry *one_lane_entry;
    /* The size in bytes of the largest buffer that `vector_entry` may be given. A pointer into
     * shared virtual memory counts as a buffer of at least four times its offset. */
    uint64_t vector_buffer_limit;
    /* See cpu_scratch_size(). */
    uint64_t scratch_fixed;
    uint64_t scratch_per_item;
    /* Work-items along x that one pass of the widest code handles. */
    uint64_t step;
    uint64_t flags;
};

struct cpu_kernel_extras {
    struct cpu_kernel general;
    /* The same or faster code, for launches in which no argument with a bit in `apart_arguments`
     * shares a byte with the buffer of another. */
    struct cpu_kernel apart;
    uint64_t apart_arguments;
    /* The kernel only adds to the 32-bit words of these, and never sees a sum. */
    uint64_t tally_arguments;
    /* Integers that bound loops. Code that is built for their values gives the same results. */
    uint64_t tunable_arguments;
};

struct cpu_program {
    uint64_t variable_size; /* bytes of program-scope variables in global memory */
};

/* Where an argument of `size` bytes starts, when the one before it ends at `end`. */
static inline size_t cpu_arg_offset(size_t end, size_t size)
{
    size_t alignment = (size | CPU_ALIGNMENT) & -(size | CPU_ALIGNMENT);
    return (end + alignment - 1) & ~(alignment - 1);
}

/* A sub-group is this many work-items, in the order of their linear ids, unless the kernel requires
 * another number. `size` is the enqueued one. With several rows, the result divides their length.
 */
static inline uint64_t cpu_sub_group_size(const uint64_t size[3])
{
    uint64_t x = size[0];
    if (size[1] * size[2] > 1 && x > CPU_MAX_SUB_GROUP_SIZE)
        x &= -x;
    return x < CPU_MAX_SUB_GROUP_SIZE ? x : CPU_MAX_SUB_GROUP_SIZE;
}

static inline uint64_t cpu_scratch_size(const struct cpu_kernel *kernel, uint64_t group_size)
{
    uint64_t items = (group_size + CPU_ITEM_ROUNDING - 1) / CPU_ITEM_ROUNDING * CPU_ITEM_ROUNDING;
    return kernel->scratch_fixed + kernel->scratch_per_item * items;
}

#endif

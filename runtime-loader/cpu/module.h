/* A CPU slice that is loaded, and its kernels. */
#ifndef IOC_RUNTIME_CPU_MODULE_H
#define IOC_RUNTIME_CPU_MODULE_H

#include "container/cpu_abi.h"
#include "runtime-loader/core/device.h"
#include "runtime-loader/cpu/brevity.h"
#include "runtime-loader/cpu/contest.h"
#include "runtime-loader/cpu/tuning.h"
#include "targets/cpu_isa.h"

/* Loads the best slice that needs no more than `ceiling`. See device_ops.load. */
cl_int cpu_module_load(const struct container *container, enum cpu_isa ceiling,
                       struct module **result, char **why);
void cpu_module_unload(struct module *loaded);

/* Copies what it needs of the recipe. */
void cpu_module_allow_tuning(struct module *loaded, struct recipe recipe);
/* Returns NULL for a kernel that is never tuned. */
struct tuning *cpu_module_tuning(struct kernel_code code);

/* The kernel of a block, counted from 1; or zeros. */
struct kernel_code cpu_module_block(const struct module *loaded, int64_t number);

const struct cpu_kernel *cpu_module_kernel(struct kernel_code code);

struct sub_groups {
    size_t size, count;
};
struct sub_groups cpu_divide_group(struct kernel_code code, const size_t local[3]);

/* The fastest variant of a kernel that may be given some arguments. */
struct cpu_choice {
    const struct cpu_kernel *kernel;
    struct contest *contests; /* CONTESTS_PER_KERNEL of them, or NULL */
    uint64_t tally_arguments;
    struct brevity *brevity;
};
struct cpu_choice cpu_module_choose(struct kernel_code code, const struct argument *arguments);

/* See device_ops.rank. */
unsigned cpu_slice_rank(const struct container_slice *slice, enum cpu_isa ceiling);

#endif

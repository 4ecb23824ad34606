/* What the back end has made so far of a batch of kernels. Its choices are in plan/schedule.h. */
#ifndef IOC_CODEGEN_CPU_STATE_H
#define IOC_CODEGEN_CPU_STATE_H

#include "codegen-cpu/batches.h"
#include "codegen-cpu/lower/params.h"
#include "codegen-cpu/plan/schedule.h"
#include "codegen-cpu/target.h"
#include "ir/llvm_helpers.h"

/* The parameters of a cpu_entry. */
enum cpu_entry_param {
    CPU_ENTRY_ARGS,
    CPU_ENTRY_LAUNCH,
    CPU_ENTRY_LOCAL_MEMORY,
    CPU_ENTRY_SCRATCH,
    CPU_ENTRY_FIRST_GROUP,
    CPU_ENTRY_END_GROUP,
    CPU_ENTRY_PARAM_COUNT
};

#define CPU_VARIABLE_SIZE "private memory must have a constant size"
/* The name of a loop that runs an instruction lane by lane. Advice looks for it in the assembly. */
#define CPU_EACH_LANE "each_lane"
/* How the name of every kind of barrier starts. */
#define CPU_BARRIER "ioc.barrier"
/* Likewise for what sub-groups do among a pass's lanes: see widen/lanes.c. */
#define CPU_LANES "ioc.lanes"
#define CPU_LANES_READ CPU_LANES ".read" /* (value, lane) */
#define CPU_LANES_VOTE CPU_LANES ".vote" /* (holds, address for the set of lanes) */
/* Metadata on an access for which a sub-group's work-items are sure to have consecutive elements.
 */
#define CPU_IN_BLOCK "ioc.in_block"

enum {
    CPU_LEAST_APART = 128, /* as buffers and sub-buffers always are */
    CPU_GENERIC = 4        /* the address space */
};

/* Regions are numbered in this order, so of those that work-items wait for, the last must run. */
enum cpu_barrier {
    CPU_GROUP_BARRIER,
    CPU_SUB_GROUP_BARRIER,
    CPU_YIELD /* it waits for nothing, but lets the other sub-groups have a turn */
};

/* The code from the start of the kernel, or from a barrier, to the next barriers. */
struct cpu_region {
    LLVMValueRef scalar;
    enum cpu_barrier follows;
    bool repeats; /* it starts at a barrier in a loop */
    /* The numbers of the regions that can follow. 0 stands for the kernel's end. */
    LIST(unsigned) successors;
    const struct cpu_region_schedule *schedule; /* in a vector form, once it is planned */

    /* See transform/ranges/. */
    LLVMValueRef bounds;  /* NULL if every work-item must run */
    bool is_idle;         /* `bounds` does all its work, which is the same for every work-item */
    LLVMValueRef to_line; /* see transform/align.c; may be NULL */
    LLVMValueRef border,
        room; /* with these, `scalar` is for the interior, and `tail` of `border` */

    /* Its widened versions. Any may be NULL. */
    LLVMValueRef stacked;      /* several rows */
    LLVMValueRef stacked_tail; /* as many rows of `tail`, in a band */
    LLVMValueRef wide;         /* several full vectors of work-items */
    LLVMValueRef wide_tail;    /* as many, cut short; for a form that holds sub-groups */
    LLVMValueRef narrow;       /* one full vector */
    LLVMValueRef tail;         /* one vector, cut short at CPU_REMAINING */
};

/* Two buffer parameters whose addresses must differ by CPU_LEAST_APART bytes or more. */
struct cpu_apart {
    unsigned params[2];
    bool may_coincide; /* or else not at all */
};

/* One way to run a whole kernel, with an entry point of its own. */
struct cpu_form {
    struct cpu_kernel_state *kernel;
    enum cpu_form_kind kind;
    const struct cpu_form_schedule *schedule;
    const char *name;
    LLVMValueRef item;      /* NULL once it is split into regions */
    unsigned barrier_count; /* once they are final */
    LIST(struct cpu_region) regions;
    LLVMValueRef strip_bounds; /* as a region's `bounds`, but for all of them; may be NULL */
    uint64_t shared_size, context_size; /* bytes */
    uint64_t item_memory, lane_memory;  /* bytes for each work-item */
    uint64_t local_size;                /* bytes of `local` variables */
    LIST(struct cpu_apart) apart;       /* see transform/merge.c */
    uint64_t buffer_limit;
    LLVMValueRef entry;
    ir_values functions; /* those that the regions are inlined into, `entry` first */
};

struct cpu_argument {
    uint64_t offset; /* in the argument block */
    bool by_reference, restricted;
    bool is_worth_knowing; /* see plan/steadiness.c */
    bool is_tally;         /* see lower/tallies.c */
    bool is_checked_apart; /* the runtime sees to it that no other buffer overlaps this one */
};

/* A kernel, or one of its two variants: see plan/variants.c. */
struct cpu_kernel_state {
    const char *name;                       /* with which its functions' names start */
    const struct cpu_kernel_state *general; /* of the variant for buffers that are apart */
    bool is_seldom_run;                     /* it is such a general one */
    struct cpu_kernel_report *report;
    LLVMMetadataRef subprogram; /* may be NULL */
    LIST(struct cpu_argument) arguments;
    unsigned required_size[3];        /* zeros unless the kernel has reqd_work_group_size */
    bool allows_short_groups;         /* the local size need not divide the global size */
    bool has_sub_groups;              /* otherwise the work-group is its one sub-group */
    unsigned required_sub_group_size; /* or 0 */
    bool yields;                      /* a sub-group may wait for another */
    bool rejoins;                     /* see regions/rejoin.c */
    bool may_part;         /* so, in either case, work-items may wait at different barriers */
    bool synchronises;     /* see ir_synchronises() */
    bool is_ordered;       /* its work-items must run in the order of their linear ids */
    bool is_tiled;         /* it reads its local ids along both x and y */
    uint64_t longest_side; /* of any `local` array, in elements; 0 if there is none */
    struct cpu_schedule schedule;
    struct cpu_form forms[CPU_FORM_COUNT];
};

struct cpu_build {
    const struct cpu_options *options;
    const struct cpu_batch *batch;
    const struct cpu_target *target;
    LLVMTargetMachineRef machine;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMDIBuilderRef debug; /* for the entry points; made on first use */
    LLVMTypeRef i1, i8, i32, i64, pointer;
    struct arena *arena;   /* lasts as long as the report */
    struct arena *scratch; /* emptied after each pass */
    struct ir_facts facts; /* which live there */
    struct cpu_wishes wishes;
    struct diag *diag;
    struct cpu_report *report;
    LIST(struct cpu_kernel_state *) kernels;
    uint64_t variable_size; /* before any are optimised away */
    struct text *notes;     /* where a pass explains itself if it is being dumped, or NULL */
};

/* Runs the passes on a batch's kernels, and drops the others. The report lives in `arena`. Returns
 * false after reporting to `diag`. */
bool cpu_lower_module(LLVMModuleRef module, const struct cpu_batch *batch,
                      LLVMTargetMachineRef target, const struct cpu_options *options,
                      struct arena *arena, struct cpu_report *report, struct diag *diag);

static inline void cpu_clear_scratch(struct cpu_build *build)
{
    arena_free(build->scratch);
    build->facts.known = (struct map){0};
}

/* -g -cl-opt-disable: every variable stays in memory, and no kernel is split into regions. */
static inline bool cpu_is_debuggable(const struct cpu_options *options)
{
    return options->debug_info && !options->optimise;
}

/* Whether a listing or advice will describe the final code. */
static inline bool cpu_is_described(const struct cpu_options *options)
{
    return options->wants_listing || options->wants_llvm || options->wants_bitcode ||
           options->wants_advice || options->wants_hot_listing || options->wants_hot_llvm;
}

static inline bool cpu_may_part(const struct cpu_form *form)
{
    return form->kernel->may_part && !form->schedule->holds_sub_groups;
}

static inline bool cpu_is_vector(const struct cpu_form *form)
{
    return form->kind != CPU_ONE_LANE;
}

/* A variant has no one-lane form of its own unless that may be the fastest. */
static inline const struct cpu_form *cpu_one_lane_form(const struct cpu_kernel_state *kernel)
{
    return &(kernel->schedule.forms[CPU_ONE_LANE].is_used ? kernel : kernel->general)
                ->forms[CPU_ONE_LANE];
}

/* Returns NULL unless `value` is the parameter for one of the kernel's own arguments. */
static inline const struct cpu_argument *cpu_argument_of(const struct cpu_form *form,
                                                         LLVMValueRef value)
{
    for (unsigned i = 0; LLVMIsAArgument(value) && i < form->kernel->arguments.count; i++)
        if (LLVMGetParam(LLVMGetParamParent(value), CPU_FIRST_ARGUMENT + i) == value)
            return &form->kernel->arguments.items[i];
    return NULL;
}

static inline bool cpu_is_apart(const struct cpu_argument *buffer)
{
    return buffer->restricted || buffer->is_checked_apart;
}

static inline uint64_t cpu_round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

#endif

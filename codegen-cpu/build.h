/* The state that the back end's passes share, and the passes. pipeline.c gives their order. */
#ifndef IOC_CODEGEN_CPU_BUILD_H
#define IOC_CODEGEN_CPU_BUILD_H

#include "codegen-cpu/batches.h"
#include "codegen-cpu/lower/params.h"
#include "codegen-cpu/target.h"
#include "ir/build.h"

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

enum {
    CPU_TURNS = 2, /* see `turn_items` */
    CPU_BAND_ROWS = 32,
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
    LLVMValueRef bounds; /* see trim.c; NULL if every work-item must run */
    /* See interior.c. With these, `scalar` is for the interior alone, and `tail` is of `border`. */
    LLVMValueRef border, room;
    bool is_idle;   /* `bounds` does all its work, which is the same for every work-item */
    unsigned parts; /* registers for each value in `wide` */
    bool is_large;  /* so large that `narrow` would gain too little for its compile time */
    bool is_heavy;  /* arithmetic outweighs what masks would cost */
    /* If not 0, `narrow` walks CPU_TURNS stretches of a long row, this much of each in turn. */
    unsigned turn_items;
    unsigned rows, row_parts;  /* the shape of `stacked` */
    LLVMValueRef stacked;      /* several rows, or NULL */
    LLVMValueRef stacked_tail; /* as many rows of `tail`, in a band; or NULL */
    LLVMValueRef wide;         /* `parts` full vectors of work-items, or NULL */
    LLVMValueRef narrow;       /* one full vector, or NULL */
    LLVMValueRef tail;         /* one vector, cut short at CPU_REMAINING */
};

/* Two buffer parameters whose addresses must differ by CPU_LEAST_APART bytes or more. */
struct cpu_apart {
    unsigned params[2];
    bool may_coincide; /* or else not at all */
};

/* One of a kernel's forms: vectorised, or one work-item at a time. */
struct cpu_path {
    struct cpu_kernel_state *kernel;
    bool vectorised;
    const char *name;
    LLVMValueRef item;      /* NULL once it is split into regions */
    unsigned barrier_count; /* once they are final */
    LIST(struct cpu_region) regions;
    uint64_t shared_size, context_size; /* bytes */
    uint64_t item_memory, lane_memory;  /* bytes for each work-item */
    uint64_t local_size;                /* bytes of `local` variables */
    unsigned groups;                    /* that a bundle runs together */
    bool repeats_group; /* at the end of a row that is one group short, it runs the last twice */
    bool has_bands;     /* see bands.c */
    LIST(struct cpu_apart) apart; /* see merge_stores.c */
    uint64_t buffer_limit;
    unsigned step;
    LLVMValueRef entry;
    ir_values functions; /* those that the regions are inlined into, `entry` first */
};

struct cpu_argument {
    uint64_t offset; /* in the argument block */
    bool by_reference, restricted;
};

struct cpu_kernel_state {
    struct cpu_kernel_report *report;
    LLVMMetadataRef subprogram; /* may be NULL */
    LIST(struct cpu_argument) arguments;
    unsigned required_size[3];        /* zeros unless the kernel has reqd_work_group_size */
    bool allows_short_groups;         /* the local size need not divide the global size */
    bool has_sub_groups;              /* otherwise the work-group is its one sub-group */
    unsigned required_sub_group_size; /* or 0 */
    bool yields;                      /* a sub-group may wait for another */
    bool synchronises;                /* see ir_synchronises() */
    bool fuses_groups;
    bool prefers_columns;      /* see orientation.c */
    unsigned column_dimension; /* 1 or 2, if it has a path on columns */
    bool is_ordered;           /* its work-items must run in the order of their linear ids */
    bool is_tiled;             /* it reads its local ids along both x and y */
    uint64_t longest_side;     /* of any `local` array, in elements; 0 if there is none */
    struct cpu_path one_lane;
    /* These are in use if their `vectorised` is set. */
    struct cpu_path vector;
    struct cpu_path columns; /* with x and `column_dimension` exchanged */
    struct cpu_path bundle;  /* several groups at once, if they have no tail and no odd row */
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

/* The bytes of the program-scope variables in global memory. */
uint64_t cpu_program_variable_size(LLVMModuleRef module);

/* Whether the options allow any vector path. */
bool cpu_vectorises(const struct cpu_options *options);

/* The lanes of a vector: fewer than a register has if the rows would never fill one. */
unsigned cpu_lanes_for(const struct cpu_build *build, const struct cpu_kernel_state *kernel);

/* Works out `is_tiled`. */
bool cpu_is_tiled(const struct cpu_kernel_state *kernel);

/* The dimension along which its vectors are best formed. */
unsigned cpu_best_dimension(struct cpu_build *build, const struct cpu_kernel_state *kernel);

/* Whether a path will run in bands because an access is contiguous along y and not along x. */
bool cpu_walks_columns(struct cpu_build *build, const struct cpu_path *path);

/* Starts a vector path as a copy of the one-lane path. */
void cpu_fork_path(struct cpu_build *build, struct cpu_kernel_state *kernel, struct cpu_path *path,
                   const char *kind);

/* Gives up on vectorising a kernel. `cause` is an instruction, or NULL for the kernel as a whole.
 */
void cpu_keep_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel, const char *why,
                       LLVMValueRef cause);

/* Passes over the module. */
void cpu_keep_batch(struct cpu_build *build);
void cpu_guard_division(struct cpu_build *build);
void cpu_name_image_functions(struct cpu_build *build);
void cpu_lower_images(struct cpu_build *build);
void cpu_link_builtins(struct cpu_build *build);
void cpu_keep_frames(struct cpu_build *build);
void cpu_inline_calls(struct cpu_build *build);
void cpu_make_item_functions(struct cpu_build *build);
void cpu_relax_alignment(struct cpu_build *build);
void cpu_fork_paths(struct cpu_build *build);
void cpu_inline_regions(struct cpu_build *build);
void cpu_lower_maths(struct cpu_build *build);
void cpu_guard_signalling_nans(struct cpu_build *build);
void cpu_export_kernels(struct cpu_build *build);

/* Passes over one path. */
void cpu_plan_sub_groups(struct cpu_build *build, struct cpu_path *path);
void cpu_answer_queries(struct cpu_build *build, struct cpu_path *path);
void cpu_lower_collectives(struct cpu_build *build, struct cpu_path *path);
void cpu_lower_generic_pointers(struct cpu_build *build, struct cpu_path *path);
void cpu_check_calls(struct cpu_build *build, struct cpu_path *path);
void cpu_check_bounds(struct cpu_build *build, struct cpu_path *path);
void cpu_lower_printf(struct cpu_build *build, struct cpu_path *path);
void cpu_fork_bundle(struct cpu_build *build, struct cpu_path *one_lane);
void cpu_place_local_variables(struct cpu_build *build, struct cpu_path *path);
void cpu_relax_volatile_indices(struct cpu_build *build, struct cpu_path *path);
void cpu_simplify(struct cpu_build *build, struct cpu_path *path);
void cpu_fuse_reciprocal_roots(struct cpu_build *build, struct cpu_path *path);
void cpu_scalarise(struct cpu_build *build, struct cpu_path *path);
void cpu_expand_copies(struct cpu_build *build, struct cpu_path *path);
void cpu_add_barriers(struct cpu_build *build, struct cpu_path *path);
void cpu_place_private_arrays(struct cpu_build *build, struct cpu_path *path);
void cpu_prefetch_tiles(struct cpu_build *build, struct cpu_path *path);
void cpu_split_regions(struct cpu_build *build, struct cpu_path *path);
void cpu_make_fibres(struct cpu_build *build, struct cpu_path *path);
void cpu_trim(struct cpu_build *build, struct cpu_path *path);
void cpu_find_obstacles(struct cpu_build *build, struct cpu_path *path);
void cpu_outline_retry_loops(struct cpu_build *build, struct cpu_path *path);
void cpu_count_pointer_walks(struct cpu_build *build, struct cpu_path *path);
void cpu_merge_stores(struct cpu_build *build, struct cpu_path *path);
void cpu_merge_loads(struct cpu_build *build, struct cpu_path *path);
void cpu_find_interior(struct cpu_build *build, struct cpu_path *path);
void cpu_choose_width(struct cpu_build *build, struct cpu_path *path);
void cpu_choose_bands(struct cpu_build *build, struct cpu_path *path);
void cpu_prefetch_streams(struct cpu_build *build, struct cpu_path *path);
void cpu_prefetch_columns(struct cpu_build *build, struct cpu_path *path);
void cpu_widen(struct cpu_build *build, struct cpu_path *path);
void cpu_make_entry(struct cpu_build *build, struct cpu_path *path);
void cpu_flush_denormals(struct cpu_build *build, struct cpu_path *path);

/* Passes over each function in a path's `functions`. */
void cpu_lower_local_atomics(struct cpu_build *build, const struct cpu_path *path,
                             LLVMValueRef function);
void cpu_clean_up(struct cpu_build *build, const struct cpu_path *path, LLVMValueRef function);
void cpu_lower_single_lane_stores(struct cpu_build *build, const struct cpu_path *path,
                                  LLVMValueRef function);
void cpu_stream_stores(struct cpu_build *build, const struct cpu_path *path, LLVMValueRef function);
void cpu_widen_masks(struct cpu_build *build, const struct cpu_path *path, LLVMValueRef function);
void cpu_order_sums(struct cpu_build *build, const struct cpu_path *path, LLVMValueRef function);

/* Passes that only add to `notes`. */
void cpu_note_shapes(struct cpu_build *build, struct cpu_path *path);
void cpu_note_linear_order(struct cpu_build *build, struct cpu_path *path);

/* Whether `function` is one of the source's that is not inlined, for a debugger's sake. */
bool cpu_stays_a_call(LLVMValueRef function);

/* Gives generic pointers their real address space where that is known. */
void cpu_infer_address_spaces(struct cpu_build *build, LLVMValueRef function);

/* Builds the size of the kernel's sub-groups, given the three 64-bit sizes that were enqueued. */
LLVMValueRef cpu_max_sub_group_size(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                                    const LLVMValueRef *size);

/* Records that offsets within what `address` points to must fit `bits` bits, signed. */
void cpu_limit_buffers(struct cpu_build *build, struct cpu_path *path, LLVMValueRef address,
                       unsigned bits);

/* The bytes of scratch memory that a path needs whatever the size of the group. */
uint64_t cpu_fixed_scratch_size(const struct cpu_path *path);

/* -g -cl-opt-disable: every variable stays in memory, and no kernel is split into regions. */
static inline bool cpu_is_debuggable(const struct cpu_options *options)
{
    return options->debug_info && !options->optimise;
}

static inline bool cpu_is_bundle(const struct cpu_path *path)
{
    return path == &path->kernel->bundle;
}

static inline bool cpu_is_on_columns(const struct cpu_path *path)
{
    return path == &path->kernel->columns;
}

/* See CPU_KERNEL_STEPS_ALONG_Y. */
static inline bool cpu_fuses_columns(const struct cpu_kernel_state *kernel)
{
    return kernel->columns.vectorised && kernel->fuses_groups;
}

/* See CPU_KERNEL_PREFERS_PATCHES. */
static inline bool cpu_prefers_patches(const struct cpu_kernel_state *kernel)
{
    return kernel->vector.has_bands || cpu_fuses_columns(kernel);
}

static inline uint64_t cpu_round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

#endif

/* Building the loops around the regions. Counters are variables until `sroa` runs. */
#ifndef IOC_CODEGEN_CPU_ENTRY_NEST_H
#define IOC_CODEGEN_CPU_ENTRY_NEST_H

#include "codegen-cpu/state.h"

/* Its work-items are numbered from `start` up to `end` in the group, and may be in several rows. */
struct nest_sub_group {
    LLVMValueRef start, end;
    LLVMValueRef first[3]; /* local ids */
};

struct nest {
    struct cpu_build *build;
    struct cpu_form *form;
    LLVMBuilderRef builder;
    LLVMValueRef function; /* the one being written */
    /* Of ids. Telling LLVM that the vector form's fit 32 bits lets it drop their conversions. */
    LLVMTypeRef id;
    LLVMValueRef *args; /* for the next call of a region */
    unsigned arg_count;
    LLVMValueRef group_count[3], first_group[3]; /* see struct cpu_launch */
    LLVMValueRef size[3], first_id[3];           /* of the groups that are running, as ids */
    LLVMValueRef row_start;                      /* the number of the row's first work-item */
    LLVMValueRef outgrows_cache;                 /* see enum cpu_launch_fact */
    const struct nest_sub_group *sub_group;      /* the one that is running, or NULL */
    bool rows_inside; /* the loops over y and z are inside the one over x */
};

struct nest_loop {
    LLVMValueRef counter, value;
    LLVMBasicBlockRef body, after;
};

/* nest.c */

/* Starts the body of `function`, which becomes one of the form's. */
void nest_start(struct nest *self, LLVMValueRef function);
LLVMBasicBlockRef nest_new_block(const struct nest *self, const char *name);
void nest_continue_in(const struct nest *self, LLVMBasicBlockRef block);
LLVMValueRef nest_read(const struct nest *self, LLVMValueRef variable);
LLVMValueRef nest_new_variable(const struct nest *self, LLVMValueRef value, const char *name);
/* No id, size or count overflows. */
LLVMValueRef nest_compute(const struct nest *self, LLVMOpcode opcode, LLVMValueRef left,
                          LLVMValueRef right);
LLVMValueRef nest_as_id(const struct nest *self, LLVMValueRef value);
void nest_pass_id(const struct nest *self, unsigned param, LLVMValueRef id);
LLVMValueRef nest_is_below(const struct nest *self, LLVMValueRef left, LLVMValueRef right);
/* Starts a loop that runs while `counter` is below `end`. NULL means at least once. */
struct nest_loop nest_open_loop(const struct nest *self, LLVMValueRef counter, LLVMValueRef end,
                                const char *name);
void nest_close_loop(const struct nest *self, const struct nest_loop *loop, LLVMValueRef step,
                     LLVMValueRef end);
/* Sets the ids of the group that is at `in_block` along a dimension. */
void nest_enter_group(struct nest *self, unsigned dimension, LLVMValueRef in_block);
/* Has another form run some of the groups. */
void nest_call_entry(const struct nest *self, const struct cpu_form *other, LLVMValueRef first,
                     LLVMValueRef end);
/* Leaves the whole call to another form if `condition` holds. */
void nest_hand_over_if(const struct nest *self, LLVMValueRef condition, const char *name,
                       const struct cpu_form *other);

/* groups.c */

/* The most work-items along a dimension that this call of the entry point runs as one. */
LLVMValueRef nest_longest_run(const struct nest *self, unsigned dimension);
void nest_run_groups(struct nest *self);

/* items.c */

struct nest_rows {
    struct nest_loop z, y;
};

void nest_pass_position(const struct nest *self, unsigned dimension, LLVMValueRef local_id);
/* Calls one of a region's functions for the work-item at `x` of a run that stops at `end`. */
LLVMValueRef nest_call_at(const struct nest *self, LLVMValueRef function, LLVMValueRef x,
                          LLVMValueRef end);
/* Of a result of `bounds`. */
LLVMValueRef nest_run_length(const struct nest *self, LLVMValueRef run);
void nest_run_row(struct nest *self, const struct cpu_region *region, LLVMValueRef start,
                  LLVMValueRef end);
struct nest_rows nest_open_rows(struct nest *self);
void nest_close_rows(const struct nest *self, const struct nest_rows *rows, unsigned step);
void nest_copy_shared(const struct nest *self, LLVMValueRef to, LLVMValueRef from);
/* Runs a region for every work-item of the group, or of the sub-group that is running. */
void nest_run_region(struct nest *self, const struct cpu_region *region);
/* The number of the region that the last one asked for. */
LLVMValueRef nest_wanted_region(const struct nest *self);
/* Runs a group from start to end, unless its sub-groups have barriers. */
void nest_run_regions(struct nest *self);
/* What `bounds` says of the work-items from `start` on; or if it is NULL, that all of them run. */
LLVMValueRef nest_next_run(struct nest *self, LLVMValueRef bounds, LLVMValueRef start,
                           LLVMValueRef end);

/* bands.c */
void nest_run_bands(const struct nest *self, const struct cpu_region *region);

/* strips.c */
void nest_run_strips(struct nest *self);

/* bundles.c */
void nest_hand_over_ragged_groups(struct nest *self);
void nest_run_bundles(struct nest *self);

/* held_sub_groups.c */
void nest_hand_over_spanning_sub_groups(const struct nest *self);
void nest_run_held_sub_groups(struct nest *self, const struct cpu_region *region);

/* sub_groups.c */
void nest_run_sub_group(struct nest *self, const struct cpu_region *region);
/* Runs the whole of a group. */
void nest_run_sub_groups(struct nest *self);

#endif

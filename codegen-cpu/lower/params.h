/* The parameters of an item function, and all that is known of each. */
#ifndef IOC_CODEGEN_CPU_LOWER_PARAMS_H
#define IOC_CODEGEN_CPU_LOWER_PARAMS_H

#include "ir/analysis/facts.h"

/* A kernel becomes an item function: the code of one work-item, which gets all that it knows of
 * its surroundings as these parameters. The kernel's own arguments follow them, and then, if it
 * checks bounds, its struct cpu_checker. Regions and their widened forms take the same parameters.
 * Those with dimensions come first, in threes. */
enum cpu_param { // NOLINT(readability-enum-initial-value): only the threes need numbers
    CPU_LOCAL_ID = 0,
    CPU_GLOBAL_ID = 3,
    CPU_GROUP_ID = 6,
    CPU_LOCAL_SIZE = 9,
    CPU_GLOBAL_SIZE = 12,
    CPU_GROUP_COUNT = 15,
    CPU_GLOBAL_OFFSET = 18,
    CPU_ENQUEUED_SIZE = 21,
    CPU_WORK_DIM = 24,
    CPU_ITEM,       /* the work-item's number in its group */
    CPU_ITEM_COUNT, /* work-items in the group, rounded up */
    CPU_LANE,       /* the work-item's number among those that run together */
    CPU_LANE_COUNT, /* work-items that run together, at most */
    CPU_REMAINING,  /* work-items along x that are still to run, this one included */
    CPU_RUN_START,  /* the global id along x at which `room` was last called */
    CPU_SUB_GROUP_ID,
    CPU_SUB_GROUP_START, /* the number in the group of its first work-item */
    CPU_WORKSPACE_SIZE,  /* of local memory and the scratch memory that follows it */
    CPU_OWNS_TALLIES,    /* not 0 for CPU_LAUNCH_OWNS_TALLIES */

    CPU_LOCAL_MEMORY,
    CPU_CONTEXT,     /* each work-item's values that are live across a barrier */
    CPU_ITEM_MEMORY, /* private arrays that are live across a barrier */
    CPU_LANE_MEMORY, /* other private arrays */
    CPU_SHARED_IN,   /* the values common to the group, as they were at the last barrier */
    CPU_SHARED_OUT,  /* the same for the next barrier; it starts with the next region's number */

    CPU_FIRST_ARGUMENT
};

enum {
    CPU_MAX_STEP = 64 /* work-items in one pass */
};

enum cpu_param_type {
    CPU_INTEGER, /* of 64 bits */
    CPU_POINTER,
    CPU_LOCAL_POINTER
};

struct cpu_param_facts {
    const char *name;
    struct ir_id id; /* its bound is for a launch that the vector forms accept */
    enum cpu_param_type type;
    bool has_dimensions;
};

/* `param` is below CPU_FIRST_ARGUMENT. */
struct cpu_param_facts cpu_param_facts(unsigned param);

/* See struct ir_facts. */
bool cpu_find_id(LLVMValueRef value, struct ir_id *id);

/* `param` is an enum cpu_param, plus any dimension or argument number. */
static inline bool cpu_reads(LLVMValueRef function, unsigned param)
{
    return LLVMGetFirstUse(LLVMGetParam(function, param)) != NULL;
}

/* Whether it can tell one row of a group from another by their ids. `function` may be NULL. */
bool cpu_reads_row(LLVMValueRef function);

#endif

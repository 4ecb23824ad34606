/* All that is chosen about how a kernel runs. plan/ writes it, and the rest only read it. */
#ifndef IOC_CODEGEN_CPU_PLAN_SCHEDULE_H
#define IOC_CODEGEN_CPU_PLAN_SCHEDULE_H

#include "ir/llvm_helpers.h"
#include "support/map.h"

enum {
    CPU_MAX_PARTS = 4,
    CPU_TURNS = 2,
    CPU_CACHE_LINE = 64,
    CPU_BAND_ROWS = 32
};

/* A form's entry point may hand its work to those before it. */
enum cpu_form_kind {
    CPU_ONE_LANE,
    CPU_COLUMNS, /* lanes along y or z, which is exchanged with x */
    CPU_ROWS,    /* lanes along x */
    CPU_BUNDLE,  /* the same, with several groups jammed, if they have no tail and no odd row */
    CPU_FORM_COUNT
};

/* The order of the loops over a region's work-items. */
enum cpu_order {
    CPU_ROW_BY_ROW,
    CPU_DOWN_THE_GROUP, /* each column of vectors, through all the group's rows */
    CPU_IN_BANDS,       /* the same for up to CPU_BAND_ROWS rows of fused groups */
    CPU_IN_TURNS        /* CPU_TURNS pieces of a long row, `turn_items` of each in turn */
};

struct cpu_region_schedule {
    enum cpu_order order;
    unsigned turn_items;
    unsigned parts;             /* vectors side by side in the version `wide` */
    unsigned rows, row_parts;   /* rows jammed in the version `stacked`, and the vectors of each */
    unsigned chain_groups;      /* if not 0, a loop's independent chains run in this many groups */
    LLVMValueRef aligned_store; /* long runs are cut so that it fills whole cache lines; or NULL */
    bool is_large;        /* the version `narrow` would gain too little for its compile time */
    bool has_cheap_masks; /* `tail` is as quick as `narrow`, for what wider versions leave */
};

/* The address that `access` will have so many trips of its loop later, or so many work-items
 * further along x, plus so many bytes. */
struct cpu_prefetch {
    LLVMValueRef access;
    unsigned trips, items;
    int64_t bytes;
    unsigned period; /* if not 0, it is made only in one row of so many */
};

struct cpu_form_schedule {
    bool is_used;
    unsigned step;         /* work-items along x in one pass of the widest version */
    bool holds_sub_groups; /* each pass is one whole sub-group, which so needs no barrier */
    bool wants_long_rows;  /* it only streams through its buffers, so tiles would gain nothing */
    bool splits_at_guards, splits_at_edges; /* see transform/ranges/ */
    ir_values strip_latches; /* the branches that end the loops for strips: see plan/strips.c */
    struct cpu_region_schedule *regions;
    LIST(struct cpu_prefetch) prefetches; /* for the next run of that pass */
    struct map streamed;                  /* the stores that may go around the cache */
};

/* What LLVM's own vectorisers do within each work-item, in a kernel that is faster at one lane. */
enum cpu_tuning {
    CPU_UNTUNED,
    CPU_REGROUP_SCALARS,
    CPU_VECTORISE_LOOPS,
    CPU_UNROLL_ROWS
};

struct cpu_schedule {
    unsigned lanes;
    bool fuses_groups;         /* neighbours along x run as one long group */
    bool takes_any_groups;     /* see CPU_KERNEL_TAKES_ANY_GROUPS */
    unsigned column_dimension; /* 1 or 2, for CPU_COLUMNS */
    bool prefers_columns;      /* otherwise that form is only for short rows */
    unsigned shortest_row;     /* for these lanes; 0 if they run however few are on */
    unsigned groups;           /* in a bundle */
    bool repeats_group; /* at the end of a row that is one group short, a bundle runs the last twice
                         */
    bool has_rival;     /* the runtime times the one-lane form against the others */
    bool favours_rival; /* and starts with it */
    enum cpu_tuning tuning;
    struct cpu_form_schedule forms[CPU_FORM_COUNT];
};

/* What the user or a test asks for, where it is possible. Zero leaves a choice to the cost model.
 */
struct cpu_wishes {
    unsigned step, parts, rows, groups;
    unsigned axis, order, apart, calls, strips; /* plus one */
};

static inline bool cpu_has_bands(const struct cpu_form_schedule *form)
{
    return form->regions && form->regions[0].order == CPU_IN_BANDS;
}

static inline bool cpu_has_strips(const struct cpu_form_schedule *form)
{
    return form->strip_latches.count > 0;
}

#endif

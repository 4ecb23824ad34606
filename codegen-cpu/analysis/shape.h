/* How each value in an item function differs between work-items. */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_SHAPE_H
#define IOC_CODEGEN_CPU_ANALYSIS_SHAPE_H

#include "ir/cfg.h"

/* From most to least known. */
enum cpu_shape_kind {
    CPU_UNSET,
    CPU_UNIFORM, /* the same in all lanes that are running */
    CPU_STRIDED, /* lane l holds lane 0's value plus l * stride, modulo 2 to the power `bits` */
    CPU_LIKELY,  /* a guess that it is strided, such as for a clamped index; needs a test */
    CPU_VARYING
};

/* Widening a strided 32-bit index keeps the stride in the low 32 bits alone, since some lane may
 * wrap. Such a shape is not `exact`, but it is nearly as good: see widen/address.c. */
struct cpu_shape {
    enum cpu_shape_kind kind;
    int64_t stride;
    unsigned bits; /* at least 32, unless `exact` */
    bool exact;    /* `bits` covers the whole value; true for uniform values */
};

/* Which work-items are compared. */
enum cpu_span {
    CPU_ALONG_X, /* these three are numbered as their dimensions */
    CPU_ALONG_Y,
    CPU_ALONG_Z,
    CPU_WHOLE_GROUP /* gives only uniform and varying shapes */
};

struct cpu_block_shape {
    bool divergent_branch; /* its branch can send work-items different ways */
    bool join;             /* work-items that parted can arrive by different edges or times */
    bool partial;          /* some work-items may be elsewhere while it runs */
    bool divergent_loop;   /* it heads a loop that work-items can leave at different times */
};

struct cpu_shapes {
    struct arena *arena;
    const struct ir_cfg *cfg;
    enum cpu_span span;
    struct map values;
    struct cpu_block_shape *blocks; /* by number */
};

/* Expects the form that ir_canonicalise() gives. */
struct cpu_shapes *cpu_analyse_shapes(struct arena *arena, LLVMValueRef function,
                                      enum cpu_span span);
/* For an item function with isolated barriers. The shapes hold between work-items that pass at
 * different times, and not only between lanes in lockstep. */
struct cpu_shapes *cpu_analyse_across_barriers(struct arena *arena, LLVMValueRef function,
                                               enum cpu_span span);

struct cpu_shape cpu_shape_of(const struct cpu_shapes *shapes, LLVMValueRef value);
bool cpu_is_uniform(const struct cpu_shapes *shapes, LLVMValueRef value);

/* Records on a load the shape that its value had along x when it was stored. */
void cpu_promise_shape(LLVMValueRef load, struct cpu_shape shape);

/* Whether each work-item must run `instruction` for itself, even with uniform operands. */
bool cpu_runs_per_lane(LLVMValueRef instruction);

/* The shape of an instruction other than a phi, from those of its operands. */
struct cpu_shape cpu_transfer_shape(const struct cpu_shapes *shapes, LLVMValueRef instruction);
/* The shape of a value that, lane by lane, is one of two others. */
struct cpu_shape cpu_blend_shapes(struct cpu_shape left, struct cpu_shape right);
/* The same where all lanes choose alike. */
struct cpu_shape cpu_merge_shapes(struct cpu_shape left, struct cpu_shape right);

#endif

/* Widening: write a region again, for several work-items at once.
 *
 * The work-items are `parts` vectors of `lanes` each. A uniform value stays a scalar. A strided
 * one is the scalar of the first lane. Any other is a vector for each part of each component,
 * where the components are the elements of an OpenCL vector or the fields of a struct.
 */
#ifndef IOC_CODEGEN_CPU_WIDEN_WIDENER_H
#define IOC_CODEGEN_CPU_WIDEN_WIDENER_H

#include "codegen-cpu/plan/linearise.h"
#include "codegen-cpu/state.h"

struct wide_value {
    LLVMValueRef scalar;   /* if the shape is uniform or strided */
    LLVMValueRef *vectors; /* if it is not exact; indexed by component * parts + part */
};

struct widener {
    struct cpu_build *build;
    struct cpu_form *form;
    struct arena *arena;
    LLVMBuilderRef builder;
    const struct ir_shapes *shapes;
    const struct cpu_linear_block *plan;
    const struct map *may_wrap;    /* see widen_find_wrapping() */
    const struct map *elementwise; /* see widen_find_elementwise(); NULL in a tail */
    LLVMValueRef function;         /* the new one */
    unsigned lanes, parts;
    bool is_never_full;       /* a tail that gets only what is left after the whole vectors */
    bool is_large;            /* a tail of such a region: see struct cpu_region_schedule */
    bool is_stacked;          /* it will be copied for several rows: see transform/jam.c */
    bool is_callee;           /* it is not a region: see callee.c */
    struct map values;        /* scalar value to struct wide_value */
    LLVMValueRef image_lanes; /* see pixels.c; made on first use */

    /* Of the block being written. */
    const LLVMValueRef *masks;   /* by part; a constant if all lanes are on */
    const LLVMValueRef *entered; /* the same at the start of its masked loop, or NULL */
    bool first_lane_on;          /* it has all the work-items of the pass */
    bool has_lane_on;
};

/* widen.c: leaves `function`, `parts` and `masks` to be set. */
struct widener widen_start(struct cpu_build *build, struct cpu_form *form,
                           const struct ir_shapes *shapes);

/* values.c */
unsigned widen_component_count(LLVMTypeRef type);
LLVMTypeRef widen_component_type(LLVMTypeRef type, unsigned component);
LLVMTypeRef widen_type(const struct widener *self, LLVMTypeRef element);
/* One component of a value that is not widened. */
LLVMValueRef widen_component(const struct widener *self, LLVMValueRef whole, unsigned component);
/* Makes the empty entry for a value. */
struct wide_value *widen_define(struct widener *self, LLVMValueRef value);
LLVMValueRef widen_scalar(const struct widener *self, LLVMValueRef value);
LLVMValueRef widen_vector(const struct widener *self, LLVMValueRef value, unsigned component,
                          unsigned part);
/* The vector of first, first + step, first + 2 * step and so on. */
LLVMValueRef widen_steps(const struct widener *self, LLVMTypeRef element, int64_t first,
                         int64_t step);
/* Negative indices give poison. */
LLVMValueRef widen_shuffle(const struct widener *self, LLVMValueRef left, LLVMValueRef right,
                           const int *indices, unsigned count);
/* Joins vectors of one length end to end, padded to a power-of-two number of them. */
LLVMValueRef widen_concatenate(const struct widener *self, const LLVMValueRef *vectors,
                               unsigned count);
/* Regroups the bits of `from_count` vectors as `to_count` vectors of `element`. */
void widen_repack(const struct widener *self, const LLVMValueRef *from, unsigned from_count,
                  LLVMValueRef *to, unsigned to_count, LLVMTypeRef element);
bool widen_is_full(LLVMValueRef mask);
/* `mask` and `condition`, where `condition` may be poison in lanes that are off. */
LLVMValueRef widen_and(const struct widener *self, LLVMValueRef mask, LLVMValueRef condition);
LLVMValueRef widen_mask_bits(const struct widener *self, LLVMValueRef mask);
/* Of a mask for each part, in 64 bits. */
LLVMValueRef widen_all_mask_bits(const struct widener *self, const LLVMValueRef *masks);
/* The number of a lane. If none is on, it is still that of some lane. */
LLVMValueRef widen_first_lane_on(const struct widener *self, LLVMValueRef mask);
LLVMValueRef widen_any(const struct widener *self, const LLVMValueRef *masks, unsigned count);
LLVMBasicBlockRef widen_new_block(const struct widener *self, const char *name);

/* permute.c: each lane gets the element at its place in two vectors, laid end to end. The places
 * are 32 bits wide, and must be in range. */
LLVMValueRef widen_permute(const struct widener *self, const LLVMValueRef *halves,
                           LLVMValueRef places);

/* Each of these writes one instruction of the region. Those that return false cannot. */
void widen_instruction(struct widener *self, LLVMValueRef instruction); /* instruction.c */
bool widen_call(struct widener *self, LLVMValueRef call);               /* calls.c */
bool widen_kept_call(struct widener *self, LLVMValueRef call);          /* callee.c */
void widen_return(const struct widener *self, LLVMValueRef original);
bool widen_across_lanes(struct widener *self, LLVMValueRef call); /* lanes.c */
bool widen_pixel_call(struct widener *self, LLVMValueRef call);   /* pixels.c */
bool widen_access(struct widener *self, LLVMValueRef access);     /* memory.c */
/* Returns NULL unless `load` is a plain load of two words. Its address must be uniform. */
LLVMValueRef widen_uniform_pair(const struct widener *self, LLVMValueRef load);
bool widen_atomic(struct widener *self, LLVMValueRef atomic);        /* atomics.c */
void widen_per_lane(struct widener *self, LLVMValueRef instruction); /* per_lane.c */
LLVMValueRef widen_division(struct widener *self, LLVMValueRef instruction, unsigned component,
                            unsigned part); /* division.c */

/* Finds the strided values whose first lane may overflow where the kernel itself does not, because
 * that lane is off or the value goes unused there. They must lose `nsw` and the like. */
struct map widen_find_wrapping(struct arena *arena, const struct ir_shapes *shapes,
                               const struct cpu_linear_block *plan);

/* Finds instructions among which the loads and stores can keep the order of memory, if every lane
 * is on: see elementwise.c. */
struct map widen_find_elementwise(struct arena *arena, const struct ir_shapes *shapes,
                                  const struct cpu_linear_block *plan);

/* control.c: writes the whole of `function`, with `masks` on at its start. */
void widen_control_flow(struct widener *self);

#endif

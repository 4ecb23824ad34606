/* How each value in a kernel differs between work-items. */
#ifndef IOC_IR_ANALYSIS_SHAPE_H
#define IOC_IR_ANALYSIS_SHAPE_H

#include "ir/analysis/effects.h"
#include "ir/analysis/facts.h"

/* From most to least known. */
enum ir_shape_kind {
    IR_UNSET,
    IR_UNIFORM, /* the same in all lanes that are running */
    IR_STRIDED, /* lane l holds lane 0's value plus l * stride, modulo 2 to the power `bits` */
    IR_LIKELY,  /* a guess that it is strided, such as for a clamped index; needs a test */
    IR_VARYING
};

/* Widening a strided 32-bit index keeps the stride in the low 32 bits alone, since some lane may
 * wrap. Such a shape is not `exact`, but it is nearly as good: see codegen-cpu/widen/address.c. */
struct ir_shape {
    enum ir_shape_kind kind;
    int64_t stride;
    unsigned bits; /* at least 32, unless `exact` */
    bool exact;    /* `bits` covers the whole value; true for uniform values */
};

struct ir_block_shape {
    bool divergent_branch; /* its branch can send work-items different ways */
    bool join;             /* work-items that parted can arrive by different edges or times */
    bool partial;          /* some work-items may be elsewhere while it runs */
    bool divergent_loop;   /* it heads a loop that work-items can leave at different times */
};

struct ir_shapes {
    struct arena *arena;
    const struct ir_cfg *cfg;
    const struct ir_facts *facts;
    enum ir_axis axis;
    struct map values;
    struct ir_block_shape *blocks; /* by number */
};

/* ir_shapes_of() keeps the usual result. This also takes some instructions to vary regardless. */
const struct ir_shapes *ir_analyse_shapes(const struct ir_facts *facts, const struct ir_cfg *cfg,
                                          enum ir_axis axis, ir_values known_to_vary);

/* Appends a line for each block and instruction, as comments of LLVM's assembly. */
void ir_describe_shapes(const struct ir_shapes *shapes, struct text *out);

struct ir_shape ir_shape_of(const struct ir_shapes *shapes, LLVMValueRef value);
bool ir_is_uniform(const struct ir_shapes *shapes, LLVMValueRef value);

/* Records on a load the shape that its value had along x when it was stored. */
void ir_promise_shape(LLVMValueRef load, struct ir_shape shape);

/* The shape of an instruction other than a phi, from those of its operands. */
struct ir_shape ir_transfer_shape(const struct ir_shapes *shapes, LLVMValueRef instruction);
/* The shape of a value that, lane by lane, is one of two others. */
struct ir_shape ir_blend_shapes(struct ir_shape left, struct ir_shape right);
/* The same where all lanes choose alike. */
struct ir_shape ir_merge_shapes(struct ir_shape left, struct ir_shape right);

#endif

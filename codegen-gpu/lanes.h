/* How values in portable IR differ between the neighbouring work-items of a GPU. */
#ifndef IOC_CODEGEN_GPU_LANES_H
#define IOC_CODEGEN_GPU_LANES_H

#include "ir/analysis/shape.h"

enum {
    GPU_SECTOR = 32 /* the least that a GPU fetches from global memory */
};

/* For struct ir_facts. */
bool gpu_find_id(LLVMValueRef value, struct ir_id *id);

/* The distance between neighbours' values. Returns 0 unless it is a constant. */
int64_t gpu_stride_of(const struct ir_shapes *shapes, LLVMValueRef value);

/* Returns the load, or the product of an id and a size, that makes `value` vary, or NULL. Other
 * causes, such as a division of an id, mostly keep neighbours together. */
LLVMValueRef gpu_find_cause(const struct ir_shapes *shapes, LLVMValueRef value);

#endif

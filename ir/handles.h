/* Images, samplers and events: their types in portable IR, and their names. */
#ifndef IOC_IR_HANDLES_H
#define IOC_IR_HANDLES_H

#include "support/arena.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Turns an integer into a sampler. */
#define IR_SAMPLER_INITIALISER "__translate_sampler_initializer"

enum ir_access {
    IR_READ_ONLY,
    IR_WRITE_ONLY,
    IR_READ_WRITE
};

struct ir_image {
    const char *name;      /* in OpenCL C, less "_t" */
    const char *spir_name; /* in SPIR 1.2's mangled names */
    unsigned dimension;    /* SPIR-V's Dim */
    bool is_depth, is_array;
};

LLVMTypeRef ir_sampler_type(LLVMContextRef context);
LLVMTypeRef ir_event_type(LLVMContextRef context);
LLVMTypeRef ir_image_type(LLVMContextRef context, const struct ir_image *image,
                          enum ir_access access);

/* Each returns NULL unless it is given an image. A name may be OpenCL C's or any mangled one. */
const struct ir_image *ir_image_of_type(LLVMTypeRef type);
const struct ir_image *ir_image_of_name(const char *name);

enum ir_access ir_image_access(LLVMTypeRef image_type);
/* The name of an image type in Clang's mangled names. */
const char *ir_image_mangled_name(struct arena *arena, LLVMTypeRef image_type);

#endif

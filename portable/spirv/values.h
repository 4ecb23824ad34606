/* Reading and making values, for the edits to a SPIR-V module's code. */
#ifndef IOC_PORTABLE_SPIRV_VALUES_H
#define IOC_PORTABLE_SPIRV_VALUES_H

#include "portable/spirv/binary.h"

const struct spirv_instruction *spirv_type_of(const struct spirv_binary *b, uint32_t value);
/* The type of a vector's lanes, or any other type itself. */
const struct spirv_instruction *spirv_scalar_type(const struct spirv_binary *b, uint32_t type);
/* `scalar`, or a vector of it as long as `type` if that is a vector. */
uint32_t spirv_type_like(struct spirv_binary *b, uint32_t type, uint32_t scalar);
/* The type of a part of a composite type, or 0. */
uint32_t spirv_part_type(const struct spirv_instruction *type, uint32_t index);
bool spirv_is_scalar_type(const struct spirv_instruction *type);

/* Turns a constant of a scalar type into a plain one with this value. */
void spirv_set_scalar(struct spirv_binary *b, struct spirv_instruction *constant, uint64_t bits);
/* A new constant: a scalar, or a vector of equal lanes. */
uint32_t spirv_constant(struct spirv_binary *b, uint32_t type, uint64_t bits);
uint32_t spirv_undefined(struct spirv_binary *b, uint32_t type);
/* The bits of a scalar constant, or of a specialisation constant's default. */
bool spirv_read_constant(const struct spirv_binary *b, uint32_t id, uint64_t *bits);

/* Each appends to the code, and returns the result's id. */
uint32_t spirv_emit(struct spirv_binary *b, SpvOp op, uint32_t type, const uint32_t *operands,
                    unsigned count);
/* An instruction of OpenCL.std. */
uint32_t spirv_emit_standard(struct spirv_binary *b, uint32_t which, uint32_t type,
                             const uint32_t *operands, unsigned count);
/* Gives a boolean for each lane. */
uint32_t spirv_compare(struct spirv_binary *b, SpvOp op, uint32_t left, uint32_t right);
/* Truncates or zero-extends integers to `type`, unless they have it. */
uint32_t spirv_resize(struct spirv_binary *b, uint32_t value, uint32_t type);
/* A vector of `type` with `scalar` in each lane. */
uint32_t spirv_spread(struct spirv_binary *b, uint32_t scalar, uint32_t type);

bool spirv_is_standard(const struct spirv_binary *b, const struct spirv_instruction *instruction);
/* Turns `instruction` into a copy of `value`, which keeps its id. */
void spirv_become(struct spirv_binary *b, struct spirv_instruction *instruction, uint32_t value);

/* Calls `edit` on each instruction of a section. What it appends there goes before that one. */
void spirv_edit(struct spirv_binary *b, enum spirv_section section,
                void (*edit)(struct spirv_binary *, struct spirv_instruction *));

#endif

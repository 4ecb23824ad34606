/* A SPIR-V module as lists of instructions that can be edited. */
#ifndef IOC_PORTABLE_SPIRV_BINARY_H
#define IOC_PORTABLE_SPIRV_BINARY_H

#include "support/arena.h"
#include "support/text.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

/* In the order that a module must have them. */
enum spirv_section {
    SPIRV_CAPABILITIES,
    SPIRV_IMPORTS,
    SPIRV_ENTRIES,
    SPIRV_STRINGS,
    SPIRV_NAMES,
    SPIRV_DECORATIONS,
    SPIRV_GLOBALS,
    SPIRV_CODE,
    SPIRV_SECTION_COUNT
};

/* SPIR-V 1.N, as the header gives it. */
#define SPIRV_VERSION(minor) (0x10000U | (minor) << 8)

typedef LIST(uint32_t) spirv_words;

struct spirv_instruction {
    SpvOp op;          /* OpNop once it is removed */
    uint32_t type, id; /* 0 if it has none */
    spirv_words operands;
};

typedef LIST(struct spirv_instruction *) spirv_instructions;

struct spirv_binary {
    struct arena *arena;
    uint32_t version, generator;
    spirv_instructions sections[SPIRV_SECTION_COUNT];
    spirv_instructions definitions; /* by id */
};

/* A list of operands, as two arguments. */
#define SPIRV_WORDS(...)                                                                           \
    (const uint32_t[]){__VA_ARGS__}, (unsigned)COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

bool spirv_parse(struct arena *arena, const struct text *bytes, struct spirv_binary *binary);
void spirv_serialise(const struct spirv_binary *binary, struct text *result);

/* Returns an OpNop for an id that nothing defines. */
const struct spirv_instruction *spirv_definition(const struct spirv_binary *binary, uint32_t id);
/* The string that starts at an operand. */
const char *spirv_string(const struct spirv_instruction *instruction, unsigned operand);
/* The index of the operand that follows that string. */
unsigned spirv_after_string(const struct spirv_instruction *instruction, unsigned operand);

/* Each appends an instruction to `section`. A value gets a new id. */
struct spirv_instruction *spirv_add(struct spirv_binary *binary, enum spirv_section section,
                                    SpvOp op, const uint32_t *operands, unsigned count);
struct spirv_instruction *spirv_add_value(struct spirv_binary *binary, enum spirv_section section,
                                          SpvOp op, uint32_t type, const uint32_t *operands,
                                          unsigned count);
void spirv_append_string(struct spirv_binary *binary, struct spirv_instruction *instruction,
                         const char *text);

/* Each finds what is asked for, or adds it, and returns its id. */
uint32_t spirv_type(struct spirv_binary *binary, SpvOp op, const uint32_t *operands,
                    unsigned count);
uint32_t spirv_named(struct spirv_binary *binary, enum spirv_section section, SpvOp op,
                     const char *text);
void spirv_require(struct spirv_binary *binary, SpvCapability capability);

/* Returns `value` as a pointer to `pointee`, appending a cast to the code if it needs one.
 * What is not a pointer is returned as it is. */
uint32_t spirv_cast_pointer(struct spirv_binary *binary, uint32_t value, uint32_t pointee);

#endif

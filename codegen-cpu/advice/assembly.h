/* The blocks and loops of generated code, read from the comments in LLVM's assembly. */
#ifndef IOC_CODEGEN_CPU_ADVICE_ASSEMBLY_H
#define IOC_CODEGEN_CPU_ADVICE_ASSEMBLY_H

#include "support/diag.h"

struct asm_position {
    struct location where;
    bool is_kernels; /* as against the entry point's loops */
    unsigned items;  /* 0 unless it is in a fastest version: see advise.c */
};

struct asm_instruction {
    const char *text, *comment;
    struct asm_position position;
};

struct asm_block {
    unsigned number;
    LIST(struct asm_instruction) instructions;
    struct asm_block *next;   /* in memory */
    struct asm_block *header; /* of the innermost loop that it is in, or NULL */
    bool calls;

    /* Of a header. */
    struct asm_block *parent;
    LIST(struct asm_block *) members; /* less those of inner loops */
    bool is_innermost, is_per_lane;
};

struct asm_function {
    const char *label;                  /* starts with its name */
    LIST(struct asm_block *) by_number; /* with gaps of NULL */
};

typedef LIST(struct asm_function) asm_functions;

asm_functions asm_read(const char *assembly, const struct sources *sources, struct arena *arena);

/* Returns NULL unless `instruction` is a direct branch. */
struct asm_block *asm_target(const struct asm_function *function,
                             const struct asm_instruction *instruction);
/* Whether it never goes on to the next instruction. */
bool asm_is_jump(const struct asm_instruction *instruction);

#endif

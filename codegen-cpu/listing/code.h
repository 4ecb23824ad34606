/* Generated code, as assembly or as IR: its blocks and loops, and what each is for. */
#ifndef IOC_CODEGEN_CPU_LISTING_CODE_H
#define IOC_CODEGEN_CPU_LISTING_CODE_H

#include "codegen-cpu/cpu.h"
#include "support/map.h"

enum code_role {
    CODE_UNKNOWN, /* there are no source positions to tell by */
    /* The versions of a region. */
    CODE_MAIN,
    CODE_REST, /* whole vectors that the main version leaves */
    CODE_TAIL,
    CODE_EDGE,
    CODE_FALLBACK,
    CODE_BOUNDS,
    /* The entry point's own code. */
    CODE_OUTER, /* the loops over groups and rows */
    CODE_SETUP,
    CODE_ROLE_COUNT
};

/* Says which version an instruction is from: see marks.c. */
struct code_mark {
    enum code_role role;
    bool repeats; /* its region is in a loop that has a barrier */
    unsigned items;
};

struct code_mark code_mark_of_column(unsigned column);

struct code_position {
    bool is_missing; /* then the rest are those of the last instruction that had one */
    struct location where;
    bool is_kernels; /* as against the entry point's loops */
    struct code_mark mark;
};

struct code_instruction {
    const char *text, *comment;
    struct code_position position;
    struct code_block *target; /* of a direct branch */
    bool is_jump;              /* it never goes on to the next instruction */
};

struct code_block {
    const char *label;
    const char *origin; /* the name of the block of IR that it came from, or NULL */
    LIST(struct code_instruction *) instructions;
    struct code_block *next; /* in memory */
    struct code_loop *loop;  /* the innermost that it is in, or NULL */
    bool calls;
    bool is_rare; /* only branches that are seldom taken lead to it */

    enum code_role role; /* see code_find_roles() */
};

struct code_loop {
    const struct code_function *function;
    struct code_block *header;
    struct code_loop *parent;
    LIST(struct code_block *) blocks; /* less those of inner loops */
    bool is_per_lane;

    /* See code_find_roles(). */
    struct code_position exit;   /* of the last branch that leaves it */
    unsigned instructions, main; /* all of its own, and the usual ones of a main version */
    struct code_mark mark;       /* that most of them have */
    bool holds_usual_loop;
    bool is_outer; /* it holds a loop over work-items */
    double heat;   /* see code_hot_loops() */
};

typedef LIST(struct code_loop *) code_loops;

struct code_function {
    const char *name; /* followed by anything, in assembly */
    struct code_block *first;
    code_loops loops;

    /* See code_find_roles(). Both are NULL for a function that kernels only call. */
    struct cpu_kernel_report *kernel;
    const struct cpu_form_report *form;
};

typedef LIST(struct code_function *) code_functions;

/* loops.c */

/* Returns NULL unless the function of that name is part of one of the kernel's forms. */
const struct cpu_form_report *code_form_of(const struct cpu_kernel_report *kernel,
                                           const char *name);
void code_find_roles(struct code_function *function, const struct cpu_report *report);
/* Such as "main_loop" or "tail". */
const char *code_block_name(const struct code_block *block, struct arena *arena);
bool code_is_within(const struct code_block *block, const struct code_loop *loop);
/* The result lasts as long as `arena`. */
struct location code_place_of(const struct code_loop *loop, struct arena *arena);
bool code_usually_runs(const struct code_function *function,
                       const struct cpu_kernel_report *kernel);
/* False for the loops of built-ins, and for those that go lane by lane. */
bool code_is_users_loop(const struct code_loop *loop, const ir_sites *sites);
/* The loops that do a kernel's work, with the likeliest to take most of the time first. A
 * debuggable kernel has none: its loops over work-items only switch between fibres. */
code_loops code_hot_loops(code_functions functions, const struct cpu_kernel_report *kernel,
                          const struct cpu_options *options, struct arena *arena);
typedef LIST(const struct code_block *) code_blocks;
/* With those of its inner loops, from its header on. */
code_blocks code_blocks_of(const struct code_loop *loop, bool with_rare, struct arena *arena);
/* How many of its instructions are in the loop: a jump after the last branch may only leave it. */
unsigned code_size_within(const struct code_block *block, const struct code_loop *loop);

/* cycles.c, for assembly */

/* Its cycles are 0 if the loop holds another, or has no path that the model can follow. */
struct cpu_loop_estimate code_estimate(const struct code_loop *loop, enum cpu_isa isa,
                                       struct arena *arena);

/* read_assembly.c */

/* A line of assembly.  */
struct code_line {
    const char *text;
    const struct code_function *function; /* whose constants and directives start here */
    const struct code_block *block;       /* that starts here */
    struct code_instruction *instruction;
    bool has_label; /* of a block: a branch may lead to it */
};

struct code_assembly {
    code_functions functions;
    LIST(struct code_line) lines; /* less those that serve only debuggers and unwinders */
};

/* Also finds the roles, and names the labels for them. It cuts `text` into the result's lines. */
struct code_assembly code_read_assembly(char *text, unsigned batch, const struct cpu_report *report,
                                        const struct sources *sources, struct arena *arena);

/* read_ir.c */

/* Finds the roles, and names the blocks for them. `instructions` gets each one's struct
 * code_instruction, which has no text. */
code_functions code_read_ir(LLVMModuleRef module, const struct cpu_report *report,
                            struct map *instructions, struct arena *arena);

#endif

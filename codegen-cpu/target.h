/* What the back end needs to know about each instruction set. */
#ifndef IOC_CODEGEN_CPU_TARGET_H
#define IOC_CODEGEN_CPU_TARGET_H

#include "codegen-cpu/cpu.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdint.h>

/* What the instruction sets of one kind of processor share. */
struct cpu_family {
    uint16_t elf_machine;
    const char *linker_emulation;

    /* The intrinsics that read and write the floating-point mode. They take the address of a
     * 32-bit word, or else give and take a 64-bit value. */
    const char *get_mode, *set_mode;
    bool mode_is_in_memory;
    uint32_t flush_denormals; /* the mode's bits for that */

    /* What makes a function save the registers that it uses: an attribute, or a convention. */
    const char *saving_attribute;
    LLVMCallConv saving_convention;
    const char *saving_features; /* added for such a function */

    const char *streaming_fence; /* NULL if stores never go around the cache */

    bool calls_half_helpers; /* see ir/half_helpers.h */
    bool minimum_heeds_signalling_nans;
};

struct cpu_system {
    const char *triple;
    const struct cpu_family *family;
    const char *maths_library; /* which brings the C library with it */
    bool has_gnu_maths;
    bool is_windows; /* see container/cpu_windows.h */
};

/* The instructions that estimate reciprocals and their square roots. */
enum cpu_estimates {
    CPU_ESTIMATES_SSE,    /* 11 good bits */
    CPU_ESTIMATES_AVX512, /* 14 */
    CPU_ESTIMATES_NEON    /* 8 */
};

/* Rough costs for one vector of work-items, where a vector addition is 1. */
struct cpu_costs {
    unsigned contiguous, gather, divide, per_lane;
    unsigned real_latency, multiply_latency; /* in cycles */
    unsigned largest_pass;                   /* whose code fits the cache of decoded instructions */
    /* Of a first-level cache, at least. Rows are often a multiple of 4 KiB apart, and then it holds
     * a line from no more of them than this. */
    unsigned cache_ways;
    unsigned private_bytes; /* for all the lanes' arrays: half of that cache */
};

struct cpu_target {
    const struct cpu_costs *costs;
    const struct cpu_system *system;
    const char *cpu;      /* LLVM's name for the baseline */
    const char *features; /* added to the baseline */
    const char *tune;     /* the processor whose timings guide instruction choice */
    unsigned lanes;       /* 32-bit lanes in a register */
    unsigned registers;   /* vector registers */
    enum cpu_estimates estimates;
    bool has_fma, has_half_convert, has_unsigned_convert, has_gather;
    bool has_mask_registers; /* and with them, masked access to bytes and scatters */
};

const struct cpu_target *cpu_target_of(enum cpu_isa isa);

/* Makes LLVM ready for every instruction set. Any thread may call it, any number of times. */
void cpu_register_targets(void);

/* Returns a target machine that the caller disposes of. */
LLVMTargetMachineRef cpu_create_target(const struct cpu_options *options);

/* Sets the attributes that make LLVM compile `function` for `target`. */
void cpu_set_function_target(LLVMValueRef function, const struct cpu_target *target);

/* LLVM's vectorisers take gathers and scatters for quicker than they are on most processors. */
void cpu_avoid_gathers(LLVMValueRef function, const struct cpu_target *target);

/* LLVM does not align a frame for its spills alone, so they would straddle cache lines. */
void cpu_align_spills(LLVMValueRef function, const struct cpu_target *target);

#endif

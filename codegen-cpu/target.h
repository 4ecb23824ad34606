/* What the back end needs to know about each instruction set. */
#ifndef IOC_CODEGEN_CPU_TARGET_H
#define IOC_CODEGEN_CPU_TARGET_H

#include "codegen-cpu/cpu.h"

#include <llvm-c/TargetMachine.h>

#define CPU_TRIPLE "x86_64-unknown-linux-gnu"

struct cpu_target {
    const char *cpu;      /* LLVM's name for the baseline */
    const char *features; /* added to the baseline */
    const char *tune;     /* the processor whose timings guide instruction choice */
    unsigned lanes;       /* 32-bit lanes in a register */
    unsigned registers;   /* vector registers */
    bool has_fma, has_half_convert, has_gather;
    bool has_mask_registers; /* and with them, masked access to bytes and scatters */
};

const struct cpu_target *cpu_target_of(enum cpu_isa isa);

/* Returns a target machine that the caller disposes of. */
LLVMTargetMachineRef cpu_create_target(const struct cpu_options *options);

/* Sets the attributes that make LLVM compile `function` for `target`. */
void cpu_set_function_target(LLVMValueRef function, const struct cpu_target *target);

#endif

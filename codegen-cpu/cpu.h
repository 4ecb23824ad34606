/* The CPU back end: portable IR to an x86-64 shared object. */
#ifndef IOC_CODEGEN_CPU_CPU_H
#define IOC_CODEGEN_CPU_CPU_H

#include "container/cpu_isa.h"
#include "support/arena.h"
#include "support/diag.h"

#include <llvm-c/TargetMachine.h>
#include <stdint.h>

struct cpu_options {
    enum cpu_isa isa;
    bool optimise;        /* false for -cl-opt-disable, which also means one lane */
    bool vectorise;       /* false builds the one-lane path alone */
    unsigned lanes;       /* work-items for each pass; 0 leaves it to the cost model */
    bool debug_info;      /* -g */
    bool flush_denormals; /* -cl-denorms-are-zero */
};

/* What became of one kernel. */
struct cpu_kernel_report {
    const char *name;
    unsigned width;        /* work-items in one register; 1 if not vectorised */
    unsigned step;         /* work-items in one pass of the widest code: a multiple of `width` */
    const char *why_not;   /* a clause that says why `width` is 1, or NULL */
    struct location where; /* of the cause in `why_not`, if it has one */
    uint64_t local_size, private_size;
};

struct cpu_report {
    LIST(struct cpu_kernel_report) kernels; /* in the module's order */
};

/* Returns a target machine that the caller disposes of. */
LLVMTargetMachineRef cpu_create_target(const struct cpu_options *options);

/* Makes the constructors of C++ variables run when the slice is loaded. Until then, they count as
 * kernels. */
void cpu_adopt_constructors(LLVMModuleRef module);

/* Turns portable IR, as the front end gives it, into optimised x86 IR that follows
 * container/cpu_abi.h. The report lives in `arena`. Returns false after reporting to `diag`. */
bool cpu_lower_module(LLVMModuleRef module, LLVMTargetMachineRef target,
                      const struct cpu_options *options, struct arena *arena,
                      struct cpu_report *report, struct diag *diag);

#endif

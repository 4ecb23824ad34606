/* Running the CPU back end for each instruction set that was asked for. */
#ifndef IOC_IOC_CPU_SLICES_H
#define IOC_IOC_CPU_SLICES_H

#include "codegen-cpu/cpu.h"
#include "frontend/build_options.h"
#include "ioc/request.h"
#include "ir/describe.h"

struct cpu_slice {
    struct cpu_options options;
    struct arena arena;
    struct diag diag;
    struct cpu_report report;
    ir_kernels kernels;
    struct text code, listing, llvm; /* the last two only if the request has them */
};

struct cpu_slices {
    struct cpu_slice items[CPU_ISA_COUNT]; /* the best set last */
    unsigned count;
};

/* Leaves the portable `module` as it is. Returns false after reporting to `diag`. */
bool cpu_slices_build(LLVMModuleRef module, const struct request *request,
                      const struct build_options *options, struct cpu_slices *slices,
                      struct diag *diag);
void cpu_slices_free(struct cpu_slices *slices);

#endif

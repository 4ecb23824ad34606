/* Intel's compiler. It carries an LLVM of its own, so it runs as the program ocloc. */
#ifndef IOC_CODEGEN_GPU_INTEL_OCLOC_H
#define IOC_CODEGEN_GPU_INTEL_OCLOC_H

#include "codegen-gpu/intel/zebin.h"

/* What the compiler wrote about one of its attempts at a kernel. It has facts that the binary
 * lacks: exact sizes of spills and private memory, and each instruction's source line. */
struct intel_dump {
    const char *assembly;
    struct intel_bytes code;
};

typedef LIST(struct intel_dump) intel_dumps;

enum intel_outcome {
    INTEL_BUILT,
    INTEL_LACKS_CHIP,
    INTEL_FAILED /* and this has been reported */
};

/* Appends the binary to `binary`. `dumps` may be NULL. */
enum intel_outcome intel_run_ocloc(const struct gpu_job *job, const struct text *spirv,
                                   bool debug_info, struct text *binary, intel_dumps *dumps);

/* Returns true unless an installed ocloc denies it. */
bool intel_ocloc_knows(const struct gpu_arch *arch, struct arena *arena);

/* Returns the assembly text of the attempt that has just this kernel's code, or NULL. */
const char *intel_find_dump(const intel_dumps *dumps, const struct intel_kernel *kernel);

#endif

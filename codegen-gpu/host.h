/* This machine's GPUs, found from sysfs so that no driver is loaded into the compiler. */
#ifndef IOC_CODEGEN_GPU_HOST_H
#define IOC_CODEGEN_GPU_HOST_H

#include "codegen-gpu/gpu.h"

typedef LIST(const struct gpu_arch *) gpu_archs;

/* Returns the architecture of each GPU that has a back end. It may repeat. */
gpu_archs gpu_archs_of_host(struct arena *arena);

/* What to build for if there is none: Skylake, unless the installed tools have dropped it. */
const struct gpu_arch *gpu_fallback_arch(struct arena *arena);

#endif

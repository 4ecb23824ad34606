#include "codegen-gpu/intel/intel.h"

#include "targets/intel.h"

const struct gpu_vendor gpu_intel = {
    .name = "Intel",
    .archs = intel_archs,
    .arch_count = INTEL_ARCH_COUNT,
    .compile = intel_compile,
    .recognise = intel_recognise,
    .inspect = intel_inspect,
};

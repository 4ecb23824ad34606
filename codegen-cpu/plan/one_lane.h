/* Kernels that could be vectorised, but are faster one work-item at a time. */
#ifndef IOC_CODEGEN_CPU_PLAN_ONE_LANE_H
#define IOC_CODEGEN_CPU_PLAN_ONE_LANE_H

#include "codegen-cpu/build.h"
#include "codegen-cpu/plan/estimate.h"

/* Gives up the kernel's vector paths, and returns true, if a region of `path` shows that it is. */
bool cpu_choose_one_lane(struct cpu_build *build, const struct cpu_path *path,
                         const struct cpu_shapes *shapes, struct cpu_estimate estimate);

#endif

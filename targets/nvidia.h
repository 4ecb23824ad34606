/* NVIDIA's GPUs. A level is a compute capability, such as 86 for sm_86. */
#ifndef IOC_TARGETS_NVIDIA_H
#define IOC_TARGETS_NVIDIA_H

#include "targets/device.h"

enum {
    NVIDIA_ARCH_COUNT = 19
};

/* In the order of their levels. */
extern const struct gpu_arch nvidia_archs[NVIDIA_ARCH_COUNT];

unsigned nvidia_level_of(const struct gpu_arch *arch);

/* The newest whose PTX a GPU of this level takes, or NULL. */
const struct gpu_arch *nvidia_arch_for_level(unsigned level);

#endif

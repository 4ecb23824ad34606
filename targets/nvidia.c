#include "targets/nvidia.h"

#include "targets/extensions.h"

#include <stdlib.h>
#include <string.h>

static const char *const extensions[] = {LANE_GPU_FEATURES, IMAGE_FEATURES,
                                         "cl_nv_compiler_options", "cl_nv_pragma_unroll", NULL};

#define ARCH(level, description)                                                                   \
    {                                                                                              \
        ("sm_" #level), description, &(const struct target_device)                                 \
        {                                                                                          \
            .name = "NVIDIA GPU", .triple = "spir64-unknown-unknown", .opencl_version = 120,       \
            .extensions = extensions,                                                              \
            .macros = (const char *const[]){"__NV_CL_C_VERSION=__OPENCL_C_VERSION__", "__NVPTX__", \
                                            "__PTX__", ("__NVPTX_SM__=" #level), NULL},            \
            .dialect = TARGET_NVIDIA_DIALECT, .has_images = true                                   \
        }                                                                                          \
    }

const struct gpu_arch nvidia_archs[] = {
    ARCH(50, "Maxwell: GeForce GTX 750"),
    ARCH(52, "Maxwell: GeForce GTX 900"),
    ARCH(53, "Maxwell: Jetson Nano and TX1"),
    ARCH(60, "Pascal: Tesla P100"),
    ARCH(61, "Pascal: GeForce GTX 10"),
    ARCH(62, "Pascal: Jetson TX2"),
    ARCH(70, "Volta: V100"),
    ARCH(72, "Volta: Jetson Xavier"),
    ARCH(75, "Turing: GeForce GTX 16, RTX 20"),
    ARCH(80, "Ampere: A100"),
    ARCH(86, "Ampere: GeForce RTX 30"),
    ARCH(87, "Ampere: Jetson Orin"),
    ARCH(89, "Ada: GeForce RTX 40"),
    ARCH(90, "Hopper: H100, H200"),
    ARCH(100, "Blackwell: B200"),
    ARCH(103, "Blackwell: B300"),
    ARCH(110, "Blackwell: Jetson Thor"),
    ARCH(120, "Blackwell: GeForce RTX 50"),
    ARCH(121, "Blackwell: GB10"),
};

unsigned nvidia_level_of(const struct gpu_arch *arch)
{
    return (unsigned)strtoul(arch->name + strlen("sm_"), NULL, 10);
}

const struct gpu_arch *nvidia_arch_for_level(unsigned level)
{
    const struct gpu_arch *found = NULL;
    for (int i = 0; i < NVIDIA_ARCH_COUNT && nvidia_level_of(&nvidia_archs[i]) <= level; i++)
        found = &nvidia_archs[i];
    return found;
}

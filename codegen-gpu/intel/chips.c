#include "codegen-gpu/intel/chips.h"

#include "codegen-gpu/intel/intel.h"
#include "targets/extensions.h"

/* Each device has the Khronos extensions and features that ocloc defines for it. */
#define COMMON CORE_EXTENSIONS, DEVICE_ATOMIC_FEATURES, "cl_khr_fp16"
#define IMAGES IMAGE_FEATURES, "cl_khr_depth_images", "__opencl_c_read_write_images"
#define DOUBLES DOUBLE_FEATURES
#define BEYOND_ATOM LONG_ATOMIC_EXTENSIONS, OPENCL_2_FEATURES, "cl_khr_subgroups"

#define DEVICE(images, emulated, ...)                                                              \
    {.name = "Intel GPU",                                                                          \
     .triple = "spir64-unknown-unknown",                                                           \
     .opencl_version = 120,                                                                        \
     .extensions = (const char *const[]){COMMON, __VA_ARGS__, NULL},                               \
     .has_images = images,                                                                         \
     .with_emulated_doubles = emulated}

static const struct target_device gen9 = DEVICE(true, NULL, IMAGES, DOUBLES, BEYOND_ATOM);
static const struct target_device gen9_atom = DEVICE(true, NULL, IMAGES, DOUBLES);
static const struct target_device gen11_atom = DEVICE(true, &gen9_atom, IMAGES);
static const struct target_device no_doubles = DEVICE(true, &gen9, IMAGES, BEYOND_ATOM);
static const struct target_device no_images = DEVICE(false, NULL, DOUBLES, BEYOND_ATOM);

/* The name, description and device, then the fields of struct intel_chip. */
#define CHIPS(X)                                                                                   \
    X("bdw", "Gen8, Broadwell", gen9, "bdw", "8", 16, 0, 256)                                      \
    X("skl", "Gen9, Skylake (HD 530)", gen9, "skl", "9", 18, 0, 256)                               \
    X("kbl", "Gen9, Kaby Lake (HD 630)", gen9, "kbl", "9", 19, 0, 256)                             \
    X("cfl", "Gen9, Coffee Lake and Comet Lake (UHD 630)", gen9, "cfl", "9", 20, 0, 256)           \
    X("bxt", "Gen9, Apollo Lake", gen9_atom, "bxt", "9", 22, 0, 256)                               \
    X("glk", "Gen9, Gemini Lake", gen9_atom, "glk", "9", 23, 0, 256)                               \
    X("icllp", "Gen11, Ice Lake", no_doubles, "icllp", "11", 26, 0, 256)                           \
    X("ehl", "Gen11, Elkhart Lake and Jasper Lake", gen11_atom, "ehl", "11", 28, 0, 256)           \
    X("tgllp", "Xe-LP, Tiger Lake", no_doubles, "tgllp", "12p1", 29, 0, 512)                       \
    X("rkl", "Xe-LP, Rocket Lake", no_doubles, "rkl", "12p1", 30, 0, 512)                          \
    X("adls", "Xe-LP, Alder Lake S", no_doubles, "adl-s", "12p1", 31, 0, 512)                      \
    X("adlp", "Xe-LP, Alder Lake P", no_doubles, "adl-p", "12p1", 32, 0, 512)                      \
    X("adln", "Xe-LP, Alder Lake N", no_doubles, "adl-n", "12p1", 33, 0, 512)                      \
    X("dg1", "Xe-LP, Iris Xe MAX", no_doubles, "dg1", "12p1", 1210, 0, 512)                        \
    X("acm-g10", "Xe-HPG, Arc A750 and A770", no_doubles, "acm-g10", "12p71", 1270, 8, 1024)       \
    X("acm-g11", "Xe-HPG, Arc A310 and A380", no_doubles, "acm-g11", "12p71", 1270, 5, 1024)       \
    X("pvc", "Xe-HPC, Data Center GPU Max", no_images, "pvc", "12p72", 1271, 0, 1024)

#define ARCH(name, description, device, ...) {name, description, &device},
#define CHIP(name, description, device, ...) {__VA_ARGS__},
static const struct gpu_arch archs[] = {CHIPS(ARCH)};
static const struct intel_chip chips[] = {CHIPS(CHIP)};

const struct intel_chip *intel_chip_of(const struct gpu_arch *arch)
{
    return &chips[arch - archs];
}

const struct gpu_arch *intel_find_product(uint32_t product, uint32_t revision)
{
    const struct gpu_arch *found = NULL;
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (chips[i].product == product && (!found || chips[i].revision == revision))
            found = &archs[i];
    return found;
}

const struct gpu_vendor gpu_intel = {
    .name = "Intel",
    .archs = archs,
    .arch_count = COUNT_OF(archs),
    .compile = intel_compile,
    .recognise = intel_recognise,
    .inspect = intel_inspect,
};

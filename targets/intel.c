#include "targets/intel.h"

#include "targets/extensions.h"

#include <string.h>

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

#define MINOR(number) (UINT64_C(1) << number)

/* The fields of struct gpu_arch, then the others of struct intel_product. */
#define PRODUCTS(X)                                                                                \
    X("bdw", "Gen8, Broadwell", gen9, "gen8", 8, MINOR(0), "bdw", "8", 16, 0, 256,                 \
      {{0x1600, 0x163f}})                                                                          \
    X("skl", "Gen9, Skylake (HD 530)", gen9, "gen9", 9, MINOR(0), "skl", "9", 18, 0, 256,          \
      {{0x1900, 0x193f}})                                                                          \
    X("kbl", "Gen9, Kaby Lake (HD 630)", gen9, "gen9", 9, MINOR(1) | MINOR(6), "kbl", "9", 19, 0,  \
      256, {{0x5900, 0x593f}, {0x87c0, 0x87ca}})                                                   \
    X("cfl", "Gen9, Coffee Lake and Comet Lake (UHD 630)", gen9, "gen9", 9,                        \
      MINOR(2) | MINOR(5) | MINOR(7), "cfl", "9", 20, 0, 256,                                      \
      {{0x3e90, 0x3eaf}, {0x9b21, 0x9bf6}})                                                        \
    X("bxt", "Gen9, Apollo Lake", gen9_atom, "gen9", 9, MINOR(3), "bxt", "9", 22, 0, 256,          \
      {{0x5a84, 0x5a85}})                                                                          \
    X("glk", "Gen9, Gemini Lake", gen9_atom, "gen9", 9, MINOR(4), "glk", "9", 23, 0, 256,          \
      {{0x3184, 0x3185}})                                                                          \
    X("icllp", "Gen11, Ice Lake", no_doubles, "gen11", 11, MINOR(0), "icllp", "11", 26, 0, 256,    \
      {{0x8a50, 0x8a71}})                                                                          \
    X("ehl", "Gen11, Elkhart Lake and Jasper Lake", gen11_atom, "gen11", 11, MINOR(2), "ehl",      \
      "11", 28, 0, 256, {{0x4500, 0x4571}, {0x4e51, 0x4e71}})                                      \
    X("tgllp", "Xe-LP, Tiger Lake", no_doubles, "gen12lp", 12, MINOR(0), "tgllp", "12p1", 29, 0,   \
      512, {{0x9a40, 0x9af8}})                                                                     \
    X("rkl", "Xe-LP, Rocket Lake", no_doubles, "gen12lp", 12, MINOR(1), "rkl", "12p1", 30, 0, 512, \
      {{0x4c80, 0x4c9a}})                                                                          \
    X("adls", "Xe-LP, Alder Lake S", no_doubles, "gen12lp", 12, MINOR(2), "adl-s", "12p1", 31, 0,  \
      512, {{0x4680, 0x4693}, {0xa780, 0xa78b}})                                                   \
    X("adlp", "Xe-LP, Alder Lake P", no_doubles, "gen12lp", 12, MINOR(3), "adl-p", "12p1", 32, 0,  \
      512, {{0x4626, 0x463a}, {0x46a0, 0x46c3}, {0xa720, 0xa721}, {0xa7a0, 0xa7ad}})               \
    X("adln", "Xe-LP, Alder Lake N", no_doubles, "gen12lp", 12, MINOR(4), "adl-n", "12p1", 33, 0,  \
      512, {{0x46d0, 0x46d4}})                                                                     \
    X("dg1", "Xe-LP, Iris Xe MAX", no_doubles, "gen12lp", 12, MINOR(10), "dg1", "12p1", 1210, 0,   \
      512, {{0x4905, 0x4909}})                                                                     \
    X("acm-g10", "Xe-HPG, Arc A750 and A770", no_doubles, "xe-hpg", 12, MINOR(55), "acm-g10",      \
      "12p71", 1270, 8, 1024, {{0x5690, 0x5692}, {0x56a0, 0x56a2}, {0x56c0, 0x56c0}})              \
    X("acm-g11", "Xe-HPG, Arc A310 and A380", no_doubles, "xe-hpg", 12, MINOR(56), "acm-g11",      \
      "12p71", 1270, 5, 1024,                                                                      \
      {{0x5693, 0x5695}, {0x56a5, 0x56a6}, {0x56b0, 0x56b1}, {0x56c1, 0x56c1}})                    \
    X("pvc", "Xe-HPC, Data Center GPU Max", no_images, "xe-hpc", 12, MINOR(60), "pvc", "12p72",    \
      1271, 0, 1024, {{0x0bd0, 0x0bdb}})

#define ARCH(name, description, device, ...) {name, description, &device},
#define PRODUCT(name, description, device, ...) {name, __VA_ARGS__},
const struct gpu_arch intel_archs[INTEL_ARCH_COUNT] = {PRODUCTS(ARCH)};

static const struct intel_product products[] = {
    PRODUCTS(PRODUCT)
    /* ioc does not compile for these, but their drivers may take a relative's code. */
    {.name = "lkf", .core = "gen11", .major = 11, .minors = MINOR(1)},
    {.name = "acm-g12", .core = "xe-hpg", .major = 12, .minors = MINOR(57)},
    {0},
};

const struct intel_product *intel_product_of(const struct gpu_arch *arch)
{
    return &products[arch - intel_archs];
}

const struct intel_product *intel_product_named(const char *name)
{
    for (const struct intel_product *product = products; product->name; product++)
        if (strcmp(product->name, name) == 0)
            return product;
    return NULL;
}

const struct intel_product *intel_product_of_version(uint64_t major, uint64_t minor)
{
    for (const struct intel_product *product = products; product->name; product++)
        if (product->major == major && minor < 64 && product->minors & MINOR(minor))
            return product;
    return NULL;
}

const struct intel_product *intel_product_of_pci_device(unsigned long device)
{
    for (const struct intel_product *product = products; product->name; product++)
        for (int i = 0; i < INTEL_MOST_PCI_RANGES && product->pci_ranges[i].first; i++)
            if (device >= product->pci_ranges[i].first && device <= product->pci_ranges[i].last)
                return product;
    return NULL;
}

const struct gpu_arch *intel_arch_of_family(uint32_t family, uint32_t revision)
{
    const struct gpu_arch *found = NULL;
    for (int i = 0; i < INTEL_ARCH_COUNT; i++)
        if (products[i].family == family && (!found || products[i].revision == revision))
            found = &intel_archs[i];
    return found;
}

#include "targets/intel.h"

#include "targets/extensions.h"

#include <string.h>

/* Each device has the Khronos extensions and features that ocloc defines for it. */
#define COMMON                                                                                     \
    CORE_EXTENSIONS, DEVICE_ATOMIC_FEATURES, DOT_EXTENSION, DOT_FEATURES, "cl_khr_fp16",           \
        "cl_intel_required_subgroup_size", INTEL_SUB_GROUP_EXTENSIONS
#define IMAGES IMAGE_FEATURES, "cl_khr_depth_images", "__opencl_c_read_write_images"
#define DOUBLES DOUBLE_FEATURES
#define BEYOND_ATOM                                                                                \
    LONG_ATOMIC_EXTENSIONS, OPENCL_2_FEATURES, SUB_GROUP_EXTENSIONS, "cl_khr_subgroups"
#define PIPES "__opencl_c_pipes"
#define XE "cl_intel_subgroup_local_block_io"

#define DEVICE(images, emulated, ...)                                                              \
    {.name = "Intel GPU",                                                                          \
     .triple = "spir64-unknown-unknown",                                                           \
     .opencl_version = 120,                                                                        \
     .extensions = (const char *const[]){COMMON, __VA_ARGS__, NULL},                               \
     .dialect = TARGET_INTEL_DIALECT,                                                              \
     .has_images = images,                                                                         \
     .with_emulated_doubles = emulated}

static const struct target_device gen9 = DEVICE(true, NULL, IMAGES, DOUBLES, BEYOND_ATOM, PIPES);
static const struct target_device gen9_atom = DEVICE(true, NULL, IMAGES, DOUBLES);
static const struct target_device gen11_atom = DEVICE(true, &gen9_atom, IMAGES);
static const struct target_device gen11 = DEVICE(true, &gen9, IMAGES, BEYOND_ATOM, PIPES);
static const struct target_device xe = DEVICE(true, NULL, IMAGES, DOUBLES, BEYOND_ATOM, XE);
static const struct target_device xe_lp = DEVICE(true, &xe, IMAGES, BEYOND_ATOM, XE);
static const struct target_device no_images = DEVICE(false, NULL, DOUBLES, BEYOND_ATOM, XE);

#define MINORS(...)                                                                                \
    {                                                                                              \
        sizeof((int[]){__VA_ARGS__}) / sizeof(int),                                                \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* The fields of struct gpu_arch, then the others of struct intel_product. */
#define PRODUCTS(X)                                                                                \
    X("bdw", "Gen8, Broadwell", gen9, "gen8", 8, MINORS(0), "bdw", "8", 16, 0, 256,                \
      {{0x1600, 0x163f}})                                                                          \
    X("skl", "Gen9, Skylake (HD 530)", gen9, "gen9", 9, MINORS(0), "skl", "9", 18, 0, 256,         \
      {{0x1900, 0x193f}})                                                                          \
    X("kbl", "Gen9, Kaby Lake (HD 630)", gen9, "gen9", 9, MINORS(1, 6), "kbl", "9", 19, 0, 256,    \
      {{0x5900, 0x593f}, {0x87c0, 0x87ca}})                                                        \
    X("cfl", "Gen9, Coffee Lake and Comet Lake (UHD 630)", gen9, "gen9", 9, MINORS(2, 5, 7),       \
      "cfl", "9", 20, 0, 256, {{0x3e90, 0x3eaf}, {0x9b21, 0x9bf6}})                                \
    X("bxt", "Gen9, Apollo Lake", gen9_atom, "gen9", 9, MINORS(3), "bxt", "9", 22, 0, 256,         \
      {{0x5a84, 0x5a85}})                                                                          \
    X("glk", "Gen9, Gemini Lake", gen9_atom, "gen9", 9, MINORS(4), "glk", "9", 23, 0, 256,         \
      {{0x3184, 0x3185}})                                                                          \
    X("icllp", "Gen11, Ice Lake", gen11, "gen11", 11, MINORS(0), "icllp", "11", 26, 0, 256,        \
      {{0x8a50, 0x8a71}})                                                                          \
    X("ehl", "Gen11, Elkhart Lake and Jasper Lake", gen11_atom, "gen11", 11, MINORS(2), "ehl",     \
      "11", 28, 0, 256, {{0x4500, 0x4571}, {0x4e51, 0x4e71}})                                      \
    X("tgllp", "Xe-LP, Tiger Lake", xe_lp, "gen12lp", 12, MINORS(0), "tgllp", "12p1", 29, 0, 512,  \
      {{0x9a40, 0x9af8}})                                                                          \
    X("rkl", "Xe-LP, Rocket Lake", xe_lp, "gen12lp", 12, MINORS(1), "rkl", "12p1", 30, 0, 512,     \
      {{0x4c80, 0x4c9a}})                                                                          \
    X("adls", "Xe-LP, Alder Lake S", xe_lp, "gen12lp", 12, MINORS(2), "adl-s", "12p1", 31, 0, 512, \
      {{0x4680, 0x4693}, {0xa780, 0xa78b}})                                                        \
    X("adlp", "Xe-LP, Alder Lake P", xe_lp, "gen12lp", 12, MINORS(3), "adl-p", "12p1", 32, 0, 512, \
      {{0x4626, 0x463a}, {0x46a0, 0x46c3}, {0xa720, 0xa721}, {0xa7a0, 0xa7ad}})                    \
    X("adln", "Xe-LP, Alder Lake N", xe_lp, "gen12lp", 12, MINORS(4), "adl-n", "12p1", 33, 0, 512, \
      {{0x46d0, 0x46d4}})                                                                          \
    X("dg1", "Xe-LP, Iris Xe MAX", xe_lp, "gen12lp", 12, MINORS(10), "dg1", "12p1", 1210, 0, 512,  \
      {{0x4905, 0x4909}})                                                                          \
    X("acm-g10", "Xe-HPG, Arc A750 and A770", xe_lp, "xe-hpg", 12, MINORS(55), "acm-g10", "12p71", \
      1270, 8, 1024, {{0x5690, 0x5692}, {0x56a0, 0x56a2}, {0x56c0, 0x56c0}})                       \
    X("acm-g11", "Xe-HPG, Arc A310 and A380", xe_lp, "xe-hpg", 12, MINORS(56), "acm-g11", "12p71", \
      1270, 5, 1024, {{0x5693, 0x5695}, {0x56a5, 0x56a6}, {0x56b0, 0x56b1}, {0x56c1, 0x56c1}})     \
    X("acm-g12", "Xe-HPG, Arc A530M and Pro A60", xe_lp, "xe-hpg", 12, MINORS(57), "acm-g12",      \
      "12p71", 1270, 0, 1024, {{0x5696, 0x5697}, {0x56a3, 0x56a4}, {0x56b2, 0x56b3}})              \
    X("mtl", "Xe-LPG, Meteor Lake H", xe, "xe-lpg", 12, MINORS(71), "mtl-h", "12p71", 1272, 0,     \
      1024, {{0x7d55, 0x7d55}, {0x7dd5, 0x7dd5}})                                                  \
    X("mtl-u", "Xe-LPG, Meteor Lake U, and Arrow Lake U and S", xe, "xe-lpg", 12, MINORS(70),      \
      "mtl-u", "12p71", 1272, 1, 1024, {{0x7d40, 0x7d45}, {0x7d67, 0x7d67}})                       \
    X("arl", "Xe-LPG, Arrow Lake H", xe, "xe-lpg", 12, MINORS(74), "arl-h", "12p71", 1273, 0,      \
      1024, {{0x7d51, 0x7d51}, {0x7dd1, 0x7dd1}})                                                  \
    X("bmg", "Xe2, Battlemage: Arc B570 and B580", xe, "xe2", 20, MINORS(1), "bmg-g21", "xe2",     \
      1274, 0, 1024, {{0xe202, 0xe216}})                                                           \
    X("bmg-g31", "Xe2, the larger Battlemage", xe, "xe2", 20, MINORS(2), "bmg-g31", "xe2", 1274,   \
      1, 1024, {{0xe220, 0xe223}})                                                                 \
    X("lnl", "Xe2, Lunar Lake", xe, "xe2", 20, MINORS(4), "lnl-m", "xe2", 1275, 0, 1024,           \
      {{0x6420, 0x64b0}})                                                                          \
    X("ptl", "Xe3, Panther Lake H", xe, "xe3", 30, MINORS(0), "ptl-h", "xe3", 1300, 0, 1024,       \
      {{0xb080, 0xb08f}, {0xb0a0, 0xb0b0}})                                                        \
    X("ptl-u", "Xe3, Panther Lake U", xe, "xe3", 30, MINORS(1), "ptl-u", "xe3", 1300, 1, 1024,     \
      {{0xb090, 0xb090}})                                                                          \
    X("pvc", "Xe-HPC, Data Center GPU Max", no_images, "xe-hpc", 12, MINORS(60), "pvc", "12p72",   \
      1271, 0, 1024, {{0x0bd0, 0x0bdb}})

#define ARCH(name, description, device, ...) {name, description, &device},
#define PRODUCT(name, description, device, ...) {name, __VA_ARGS__},
const struct gpu_arch intel_archs[INTEL_ARCH_COUNT] = {PRODUCTS(ARCH)};

static const struct intel_product products[] = {
    PRODUCTS(PRODUCT)
    /* ioc does not compile for it, but its driver may take a relative's code. */
    {.name = "lkf", .core = "gen11", .major = 11, .minors = MINORS(1)},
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
        for (unsigned i = 0; i < product->minors.count; i++)
            if (product->major == major && product->minors.numbers[i] == minor)
                return product;
    return NULL;
}

const struct gpu_arch *intel_arch_of_version(uint32_t packed)
{
    const struct intel_product *product =
        intel_product_of_version(packed >> 22, packed >> 14 & 0xff);
    return product && product < products + INTEL_ARCH_COUNT ? &intel_archs[product - products]
                                                            : NULL;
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

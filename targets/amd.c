#include "targets/amd.h"

#include "targets/extensions.h"

#include <string.h>

#define COMMON LANE_GPU_FEATURES, "cl_amd_media_ops", "cl_amd_media_ops2"
static const char *const with_images[] = {COMMON, IMAGE_FEATURES, NULL};
static const char *const without_images[] = {COMMON, NULL};

/* CDNA 2 lacks the sampling instructions that the library uses, and later ones have no images. */
#define WITH .name = "AMD GPU", .extensions = with_images, .has_images = true
#define WITHOUT .name = "AMD CDNA", .extensions = without_images

/* The name, its form in a macro, the generation, images, KiB of local memory, and more. */
#define PRODUCTS(X)                                                                                \
    X("gfx803", gfx803, 8, WITH, 64, NULL, "GCN 3 and 4: Radeon R9 Fury, RX 460 to RX 590")        \
    X("gfx900", gfx900, 9, WITH, 64, "gfx9-generic", "GCN 5: Radeon RX Vega, Instinct MI25")       \
    X("gfx902", gfx902, 9, WITH, 64, "gfx9-generic", "GCN 5: Ryzen 2000 and 3000 graphics")        \
    X("gfx906", gfx906, 9, WITH, 64, "gfx9-generic", "GCN 5: Radeon VII, Instinct MI50 and MI60")  \
    X("gfx908", gfx908, 9, WITH, 64, NULL, "CDNA: Instinct MI100")                                 \
    X("gfx90a", gfx90a, 9, WITHOUT, 64, NULL, "CDNA 2: Instinct MI200 series")                     \
    X("gfx90c", gfx90c, 9, WITH, 64, "gfx9-generic", "GCN 5: Ryzen 4000 and 5000 graphics")        \
    X("gfx942", gfx942, 9, WITHOUT, 64, "gfx9-4-generic", "CDNA 3: Instinct MI300 series")         \
    X("gfx950", gfx950, 9, WITHOUT, 160, "gfx9-4-generic", "CDNA 4: Instinct MI350 series")        \
    X("gfx1010", gfx1010, 10, WITH, 64, "gfx10-1-generic", "RDNA: Radeon RX 5600 and 5700")        \
    X("gfx1011", gfx1011, 10, WITH, 64, "gfx10-1-generic", "RDNA: Radeon Pro V520")                \
    X("gfx1012", gfx1012, 10, WITH, 64, "gfx10-1-generic", "RDNA: Radeon RX 5500")                 \
    X("gfx1030", gfx1030, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Radeon RX 6800 and 6900")      \
    X("gfx1031", gfx1031, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Radeon RX 6700")               \
    X("gfx1032", gfx1032, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Radeon RX 6600")               \
    X("gfx1033", gfx1033, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Steam Deck")                   \
    X("gfx1034", gfx1034, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Radeon RX 6400 and 6500")      \
    X("gfx1035", gfx1035, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Radeon 660M and 680M")         \
    X("gfx1036", gfx1036, 10, WITH, 64, "gfx10-3-generic", "RDNA 2: Ryzen 7000 graphics")          \
    X("gfx1100", gfx1100, 11, WITH, 64, "gfx11-generic", "RDNA 3: Radeon RX 7900")                 \
    X("gfx1101", gfx1101, 11, WITH, 64, "gfx11-generic", "RDNA 3: Radeon RX 7700 and 7800")        \
    X("gfx1102", gfx1102, 11, WITH, 64, "gfx11-generic", "RDNA 3: Radeon RX 7600")                 \
    X("gfx1103", gfx1103, 11, WITH, 64, "gfx11-generic", "RDNA 3: Radeon 740M to 780M")            \
    X("gfx1150", gfx1150, 11, WITH, 64, "gfx11-generic", "RDNA 3.5: Radeon 880M and 890M")         \
    X("gfx1151", gfx1151, 11, WITH, 64, "gfx11-generic", "RDNA 3.5: Radeon 8050S and 8060S")       \
    X("gfx1152", gfx1152, 11, WITH, 64, "gfx11-generic", "RDNA 3.5: Radeon 840M and 860M")         \
    X("gfx1153", gfx1153, 11, WITH, 64, "gfx11-generic", "RDNA 3.5: Radeon 820M")                  \
    X("gfx1200", gfx1200, 12, WITH, 64, "gfx12-generic", "RDNA 4: Radeon RX 9060")                 \
    X("gfx1201", gfx1201, 12, WITH, 64, "gfx12-generic", "RDNA 4: Radeon RX 9070")                 \
    X("gfx1250", gfx1250, 12, WITHOUT, 64, NULL, "Instinct, with RDNA 4's wavefronts")             \
    X("gfx9-generic", gfx9_generic, 9, WITH, 64, NULL, "any of GCN 5")                             \
    X("gfx9-4-generic", gfx9_4_generic, 9, WITHOUT, 64, NULL, "any of CDNA 3 and 4")               \
    X("gfx10-1-generic", gfx10_1_generic, 10, WITH, 64, NULL, "any of RDNA")                       \
    X("gfx10-3-generic", gfx10_3_generic, 10, WITH, 64, NULL, "any of RDNA 2")                     \
    X("gfx11-generic", gfx11_generic, 11, WITH, 64, NULL, "any of RDNA 3 and 3.5")                 \
    X("gfx12-generic", gfx12_generic, 12, WITH, 64, NULL, "any of RDNA 4")

#define ARCH(text, word, generation, images, local_kib, generic, description)                      \
    {text, description,                                                                            \
     &(const struct target_device){                                                                \
         images, .triple = "spir64-unknown-unknown", .opencl_version = 120,                        \
         .macros =                                                                                 \
             (const char *const[]){"__AMD__", "__AMDGPU__", "__AMDGCN__", "__" #word "__",         \
                                   "__GFX" #generation "__", "__amdgcn_processor__=\"" text "\"",  \
                                   generation < 10 ? "__AMDGCN_WAVEFRONT_SIZE=64"                  \
                                                   : "__AMDGCN_WAVEFRONT_SIZE=32",                 \
                                   NULL},                                                          \
         .dialect = TARGET_AMD_DIALECT, .processor = text}},
const struct gpu_arch amd_archs[] = {PRODUCTS(ARCH)};

#define PRODUCT(text, word, generation, images, local_kib, generic, description)                   \
    {generation, local_kib, generic},
static const struct amd_product products[] = {PRODUCTS(PRODUCT)};

const struct amd_product *amd_product_named(const char *name)
{
    for (int i = 0; i < AMD_ARCH_COUNT; i++)
        if (strcmp(amd_archs[i].name, name) == 0)
            return &products[i];
    return NULL;
}

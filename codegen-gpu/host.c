#include "codegen-gpu/host.h"

#include "codegen-gpu/vendors.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    INTEL = 0x8086,
    NVIDIA = 0x10de,
    DISPLAY_CLASS = 0x03
};

/* Both vendors give each chip a block of PCI device numbers. The first match counts. */
static const struct {
    unsigned vendor, first, last;
    const char *arch;
} pci_ranges[] = {
    {INTEL, 0x0bd0, 0x0bdb, "pvc"},     {INTEL, 0x1600, 0x163f, "bdw"},
    {INTEL, 0x1900, 0x193f, "skl"},     {INTEL, 0x3184, 0x3185, "glk"},
    {INTEL, 0x3e90, 0x3eaf, "cfl"},     {INTEL, 0x4500, 0x4571, "ehl"},
    {INTEL, 0x4626, 0x463a, "adlp"},    {INTEL, 0x4680, 0x4693, "adls"},
    {INTEL, 0x46a0, 0x46c3, "adlp"},    {INTEL, 0x46d0, 0x46d4, "adln"},
    {INTEL, 0x4905, 0x4909, "dg1"},     {INTEL, 0x4c80, 0x4c9a, "rkl"},
    {INTEL, 0x4e51, 0x4e71, "ehl"},     {INTEL, 0x5690, 0x5692, "acm-g10"},
    {INTEL, 0x5693, 0x5695, "acm-g11"}, {INTEL, 0x56a0, 0x56a2, "acm-g10"},
    {INTEL, 0x56a5, 0x56a6, "acm-g11"}, {INTEL, 0x56b0, 0x56b1, "acm-g11"},
    {INTEL, 0x56c0, 0x56c0, "acm-g10"}, {INTEL, 0x56c1, 0x56c1, "acm-g11"},
    {INTEL, 0x5900, 0x593f, "kbl"},     {INTEL, 0x5a84, 0x5a85, "bxt"},
    {INTEL, 0x87c0, 0x87ca, "kbl"},     {INTEL, 0x8a50, 0x8a71, "icllp"},
    {INTEL, 0x9a40, 0x9af8, "tgllp"},   {INTEL, 0x9b21, 0x9bf6, "cfl"},
    {INTEL, 0xa720, 0xa721, "adlp"},    {INTEL, 0xa780, 0xa78b, "adls"},
    {INTEL, 0xa7a0, 0xa7ad, "adlp"},

    {NVIDIA, 0x1340, 0x13bf, "sm_50"},  {NVIDIA, 0x13c0, 0x143f, "sm_52"},
    {NVIDIA, 0x15f0, 0x15ff, "sm_60"},  {NVIDIA, 0x1600, 0x167f, "sm_52"},
    {NVIDIA, 0x1740, 0x17bf, "sm_50"},  {NVIDIA, 0x17c0, 0x17ff, "sm_52"},
    {NVIDIA, 0x1b00, 0x1d7f, "sm_61"},  {NVIDIA, 0x1d80, 0x1dff, "sm_70"},
    {NVIDIA, 0x1e00, 0x1fff, "sm_75"},  {NVIDIA, 0x2080, 0x20ff, "sm_80"},
    {NVIDIA, 0x2180, 0x21ff, "sm_75"},  {NVIDIA, 0x2200, 0x22ff, "sm_86"},
    {NVIDIA, 0x2300, 0x237f, "sm_90"},  {NVIDIA, 0x2400, 0x25ff, "sm_86"},
    {NVIDIA, 0x2680, 0x28ff, "sm_89"},
};

/* Returns the number after `key` at the start of a line, or 0. */
static unsigned long read_number(struct arena *arena, const char *folder, const char *name,
                                 const char *key)
{
    FILE *file = fopen(arena_format(arena, "%s/%s", folder, name), "re");
    if (!file)
        return 0;
    unsigned long number = 0;
    char line[256];
    while (!number && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtoul(line + strlen(key), NULL, 0);
    (void)fclose(file);
    return number;
}

static const char *arch_of_pci_device(struct arena *arena, const char *folder)
{
    if (read_number(arena, folder, "class", "") >> 16 != DISPLAY_CLASS)
        return NULL;
    unsigned long vendor = read_number(arena, folder, "vendor", "");
    unsigned long device = read_number(arena, folder, "device", "");
    for (size_t i = 0; i < COUNT_OF(pci_ranges); i++)
        if (vendor == pci_ranges[i].vendor && device >= pci_ranges[i].first &&
            device <= pci_ranges[i].last)
            return pci_ranges[i].arch;
    return NULL;
}

/* AMD's compute driver gives two decimal digits to each part: 90010 is gfx90a. */
static const char *arch_of_kfd_node(struct arena *arena, const char *folder)
{
    unsigned long version = read_number(arena, folder, "properties", "gfx_target_version ");
    return arena_format(arena, "gfx%lu%lx%lx", version / 10000, version / 100 % 100, version % 100);
}

static void scan(struct arena *arena, const char *folder,
                 const char *(*arch_of)(struct arena *, const char *), gpu_archs *found)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = arch_of(arena, arena_format(arena, "%s/%s", folder, entries[i]->d_name));
        const struct gpu_arch *arch = name ? gpu_find_arch(name, NULL) : NULL;
        if (arch)
            LIST_PUSH(arena, *found, arch);
        free(entries[i]);
    }
    free((void *)entries);
}

gpu_archs gpu_archs_of_host(struct arena *arena)
{
    const char *sysfs = getenv("IOC_SYSFS");
    if (!sysfs || !*sysfs)
        sysfs = "/sys";
    gpu_archs found = {0};
    scan(arena, arena_format(arena, "%s/bus/pci/devices", sysfs), arch_of_pci_device, &found);
    scan(arena, arena_format(arena, "%s/class/kfd/kfd/topology/nodes", sysfs), arch_of_kfd_node,
         &found);
    return found;
}

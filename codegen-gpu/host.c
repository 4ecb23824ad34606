#include "codegen-gpu/host.h"

#include "codegen-gpu/intel/ocloc.h"
#include "codegen-gpu/vendors.h"
#include "targets/pci.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DISPLAY_CLASS = 0x03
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
    return pci_gpu_arch(read_number(arena, folder, "vendor", ""),
                        read_number(arena, folder, "device", ""));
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

const struct gpu_arch *gpu_fallback_arch(struct arena *arena)
{
    const struct gpu_arch *old = gpu_find_arch("skl", NULL);
    return intel_ocloc_knows(old, arena) ? old : gpu_find_arch("tgllp", NULL);
}

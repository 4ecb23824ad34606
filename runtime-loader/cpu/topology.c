#include "runtime-loader/cpu/topology.h"

#include "runtime-loader/sched/thread.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROCESSOR_FOLDER "/sys/devices/system/cpu/cpu%u"

static const cl_device_affinity_domain caches[] = {
    [1] = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
    [2] = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
    [3] = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
    [4] = CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
};

/* The number that starts a file, or -1. */
static int read_number(const char *path)
{
    char text[16] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? (int)strtol(text, NULL, 10) : -1;
}

static int read_cache_number(unsigned processor, int cache, const char *name)
{
    char path[128];
    (void)snprintf(path, sizeof path, PROCESSOR_FOLDER "/cache/index%d/%s", processor, cache, name);
    return read_number(path);
}

/* A cache is known by the first processor that uses it. A level's data cache is listed first. */
static int find_cache(unsigned processor, cl_device_affinity_domain domain)
{
    for (int cache = 0, level; (level = read_cache_number(processor, cache, "level")) > 0;
         cache++) {
        if ((size_t)level < sizeof caches / sizeof caches[0] && caches[level] == domain)
            return read_cache_number(processor, cache, "shared_cpu_list");
    }
    return -1;
}

static int find_node(unsigned processor)
{
    char path[128];
    (void)snprintf(path, sizeof path, PROCESSOR_FOLDER, processor);
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    int node = -1;
    for (const struct dirent *entry; node < 0 && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, "node", 4) == 0)
            node = (int)strtol(entry->d_name + 4, NULL, 10);
    }
    closedir(folder);
    return node;
}

int topology_domain(unsigned processor, cl_device_affinity_domain domain)
{
    return domain == CL_DEVICE_AFFINITY_DOMAIN_NUMA ? find_node(processor)
                                                    : find_cache(processor, domain);
}

static uint64_t read_cache_size(void)
{
    long known = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (known <= 0)
        known = sysconf(_SC_LEVEL2_CACHE_SIZE);
    if (known > 0)
        return (uint64_t)known;
    uint64_t last = 0;
    for (int cache = 0, kibibytes; (kibibytes = read_cache_number(0, cache, "size")) > 0; cache++)
        last = (uint64_t)kibibytes * 1024;
    return last;
}

/* Asking the processor takes tens of microseconds in a virtual machine. */
uint64_t topology_cache_size(void)
{
    static _Atomic uint64_t size = UINT64_MAX;
    if (size == UINT64_MAX)
        size = read_cache_size();
    return size;
}

unsigned topology_megahertz(void)
{
    struct processors all = process_processors();
    int fastest = 0;
    for (unsigned i = 0; i < all.count; i++) {
        char path[128];
        (void)snprintf(path, sizeof path, PROCESSOR_FOLDER "/cpufreq/cpuinfo_max_freq", all.ids[i]);
        int kilohertz = read_number(path);
        if (kilohertz > fastest)
            fastest = kilohertz;
    }
    return (unsigned)fastest / 1000;
}

#include "runtime-loader/system/topology.h"

#include "runtime-loader/base/bytes.h"
#include "runtime-loader/system/files.h"
#include "runtime-loader/system/thread.h"
#include "support/standard_files.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROCESSOR_FOLDER "/sys/devices/system/cpu/cpu%u"

enum {
    USUAL_CACHE_LINE = 64
};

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
    int file = file_open(path, 0);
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
    standard_files_reserve();
    DIR *folder = opendir(path);
    standard_files_release();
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

static struct topology_cache last_cache = {.line_size = USUAL_CACHE_LINE};

/* The list is such as "0-7,128-135". */
static unsigned count_sharers(unsigned processor, int cache)
{
    char path[128];
    (void)snprintf(path, sizeof path, PROCESSOR_FOLDER "/cache/index%d/shared_cpu_list", processor,
                   cache);
    struct bytes list = {0};
    unsigned count = 0;
    for (char *at = bytes_read_system_file(&list, path) ? list.data : NULL; at;) {
        unsigned long first = strtoul(at, &at, 10);
        count += *at == '-' ? strtoul(at + 1, &at, 10) - first + 1 : 1;
        at = *at == ',' ? at + 1 : NULL;
    }
    bytes_free(&list);
    return count;
}

/* The C library may give the sum of a whole package's caches, of which a core can use only one.
 * It is asked only where sysfs lists none. */
static void read_last_cache(void)
{
    unsigned processor = process_processors().ids[0];
    int last = -1;
    for (int kibibytes; (kibibytes = read_cache_number(processor, last + 1, "size")) > 0; last++)
        last_cache.size = (uint64_t)kibibytes * 1024;
    long guess = last < 0 ? sysconf(_SC_LEVEL3_CACHE_SIZE) : 0;
    if (guess > 0)
        last_cache.size = (uint64_t)guess;
    int line_size = read_cache_number(processor, 0, "coherency_line_size");
    if (line_size > 0)
        last_cache.line_size = (unsigned)line_size;
    unsigned sharers = count_sharers(processor, last);
    last_cache.total = last_cache.size * (sharers ? (processor_count() - 1) / sharers + 1 : 1);
}

const struct topology_cache *topology_last_cache(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_last_cache);
    return &last_cache;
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

void topology_read_fact(enum processor_fact fact, char *value, size_t size)
{
    static const char *const keys[] = {[PROCESSOR_NAME] = "model name",
                                       [PROCESSOR_VENDOR] = "vendor_id",
                                       [PROCESSOR_MEGAHERTZ] = "cpu MHz"};
    const char *key = keys[fact];
    standard_files_reserve();
    FILE *file = fopen("/proc/cpuinfo", "re");
    standard_files_release();
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, key, strlen(key)) == 0) {
            (void)snprintf(value, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    (void)fclose(file);
}

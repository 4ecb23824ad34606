#include "runtime-loader/system/topology.h"

#include "runtime-loader/system/thread.h"
#include "runtime-loader/system/windows/win32.h"

#include <stdio.h>

#define FIRST_PROCESSOR "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0"

typedef SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX record;

static char *records;
static DWORD records_size;
static struct topology_cache last_cache = {.line_size = 64};

static const record *next_record(const record *last)
{
    size_t offset = last ? (const char *)last - records + last->Size : 0;
    return offset < records_size ? (const record *)(records + offset) : NULL;
}

static bool includes(const GROUP_AFFINITY *affinity, unsigned processor)
{
    return affinity->Group == processor / 64 && affinity->Mask >> processor % 64 & 1;
}

static const CACHE_RELATIONSHIP *find_cache(unsigned processor, unsigned level)
{
    for (const record *each = NULL; (each = next_record(each));) {
        if (each->Relationship == RelationCache && each->Cache.Level == level &&
            each->Cache.Type != CacheInstruction && includes(&each->Cache.GroupMask, processor))
            return &each->Cache;
    }
    return NULL;
}

static void read_records(void)
{
    GetLogicalProcessorInformationEx(RelationAll, NULL, &records_size);
    records = malloc(records_size);
    if (!records ||
        !GetLogicalProcessorInformationEx(RelationAll, (record *)records, &records_size))
        records_size = 0;
    for (unsigned level = 1; level <= 4; level++) {
        const CACHE_RELATIONSHIP *cache = find_cache(process_processors().ids[0], level);
        if (!cache)
            continue;
        uint64_t count = (processor_count() - 1) / __builtin_popcountll(cache->GroupMask.Mask) + 1;
        last_cache =
            (struct topology_cache){cache->CacheSize, cache->CacheSize * count, cache->LineSize};
    }
}

const struct topology_cache *topology_last_cache(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_records);
    return &last_cache;
}

/* A cache is known by the first processor that uses it. */
int topology_domain(unsigned processor, cl_device_affinity_domain domain)
{
    static const cl_device_affinity_domain caches[] = {
        CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
        CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE};
    topology_last_cache();
    for (unsigned i = 0; i < ARRAYSIZE(caches); i++) {
        const CACHE_RELATIONSHIP *cache = caches[i] == domain ? find_cache(processor, i + 1) : NULL;
        if (cache)
            return cache->GroupMask.Group * 64 + __builtin_ctzll(cache->GroupMask.Mask);
    }
    for (const record *each = NULL;
         domain == CL_DEVICE_AFFINITY_DOMAIN_NUMA && (each = next_record(each));) {
        if (each->Relationship == RelationNumaNode &&
            includes(&each->NumaNode.GroupMask, processor))
            return (int)each->NumaNode.NodeNumber;
    }
    return -1;
}

unsigned topology_megahertz(void)
{
    DWORD megahertz = 0, size = sizeof megahertz;
    RegGetValueA(HKEY_LOCAL_MACHINE, FIRST_PROCESSOR, "~MHz", RRF_RT_REG_DWORD, NULL, &megahertz,
                 &size);
    return megahertz;
}

void topology_read_fact(enum processor_fact fact, char *value, size_t size)
{
    char text[128];
    DWORD length = sizeof text;
    if (fact == PROCESSOR_MEGAHERTZ)
        (void)snprintf(value, size, "%u", topology_megahertz());
    else if (RegGetValueA(HKEY_LOCAL_MACHINE, FIRST_PROCESSOR,
                          fact == PROCESSOR_NAME ? "ProcessorNameString" : "VendorIdentifier",
                          RRF_RT_REG_SZ, NULL, text, &length) == ERROR_SUCCESS)
        (void)snprintf(value, size, "%s", text);
}

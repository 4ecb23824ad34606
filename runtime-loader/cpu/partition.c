#include "runtime-loader/cpu/partition.h"

#include "runtime-loader/system/topology.h"

/* Their bits rise from the widest domain to the narrowest. */
enum {
    FIRST_DOMAIN = CL_DEVICE_AFFINITY_DOMAIN_NUMA,
    NEXT_DOMAIN = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
};

static bool divides(struct processors whole, cl_device_affinity_domain domain)
{
    int first = topology_domain(whole.ids[0], domain);
    for (unsigned i = 1; first >= 0 && i < whole.count; i++) {
        if (topology_domain(whole.ids[i], domain) != first)
            return true;
    }
    return false;
}

cl_device_affinity_domain partition_domains(struct processors whole)
{
    cl_device_affinity_domain found = 0;
    for (cl_device_affinity_domain domain = FIRST_DOMAIN; domain < NEXT_DOMAIN; domain *= 2) {
        if (divides(whole, domain))
            found |= domain | NEXT_DOMAIN;
    }
    return found;
}

static void add_run(struct partition *partition, unsigned first, unsigned size)
{
    partition->count++;
    for (unsigned i = 0; i < size; i++)
        partition->owners[first + i] = partition->count;
}

static cl_int plan_equally(struct partition *partition, cl_device_partition_property size)
{
    if (size <= 0)
        return CL_INVALID_VALUE;
    if (size >= partition->whole.count)
        return size == partition->whole.count ? CL_DEVICE_PARTITION_FAILED
                                              : CL_INVALID_DEVICE_PARTITION_COUNT;
    for (unsigned first = 0; first + size <= partition->whole.count; first += size)
        add_run(partition, first, size);
    return CL_SUCCESS;
}

static cl_int plan_by_counts(struct partition *partition, const cl_device_partition_property *sizes)
{
    for (unsigned first = 0; *sizes != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; first += *sizes++) {
        if (*sizes < 0 || *sizes > partition->whole.count - first)
            return CL_INVALID_DEVICE_PARTITION_COUNT;
        add_run(partition, first, *sizes);
    }
    return partition->count ? CL_SUCCESS : CL_INVALID_DEVICE_PARTITION_COUNT;
}

static cl_int plan_by_names(struct partition *partition, const cl_device_partition_property *names)
{
    for (; *names != -1; names++) {
        if (*names < 0 || *names >= partition->whole.count || partition->owners[*names])
            return CL_INVALID_PARTITION_NAME_EXT;
        partition->owners[*names] = partition->count = 1;
    }
    return partition->count ? CL_SUCCESS : CL_INVALID_DEVICE_PARTITION_COUNT;
}

static cl_int plan_by_domain(struct partition *partition, cl_device_partition_property *wanted)
{
    struct processors whole = partition->whole;
    if (*wanted < FIRST_DOMAIN || *wanted > NEXT_DOMAIN || (*wanted & (*wanted - 1)))
        return CL_INVALID_VALUE;
    cl_device_partition_property offered = (cl_device_partition_property)partition_domains(whole);
    if (!(offered & *wanted))
        return offered ? CL_DEVICE_PARTITION_FAILED : CL_INVALID_VALUE;
    if (*wanted == NEXT_DOMAIN)
        *wanted = offered & -offered;

    for (unsigned i = 0; i < whole.count; i++) {
        if (partition->owners[i])
            continue;
        int domain = topology_domain(whole.ids[i], *wanted);
        partition->owners[i] = ++partition->count;
        for (unsigned j = i + 1; j < whole.count; j++) {
            if (!partition->owners[j] && topology_domain(whole.ids[j], *wanted) == domain)
                partition->owners[j] = partition->count;
        }
    }
    return CL_SUCCESS;
}

cl_int partition_plan(struct partition *partition, cl_device_partition_property *list)
{
    switch (list[0]) {
    case CL_DEVICE_PARTITION_EQUALLY:
        return plan_equally(partition, list[1]);
    case CL_DEVICE_PARTITION_BY_COUNTS:
        return plan_by_counts(partition, list + 1);
    case CL_DEVICE_PARTITION_BY_NAMES_EXT:
        return plan_by_names(partition, list + 1);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
        return plan_by_domain(partition, list + 1);
    default:
        return CL_INVALID_VALUE;
    }
}

#include "runtime-loader/api/sub_device.h"

#include "runtime-loader/cpu/device.h"
#include "runtime-loader/cpu/partition.h"
#include "runtime-loader/sched/pool.h"

#include <stdlib.h>

typedef cl_device_partition_property property;

struct sub_device {
    struct _cl_device_id base;
    struct bytes list; /* the properties from which it was made, in the core's terms */
    unsigned count;
    uint16_t ids[];
};

/* cl_ext_device_fission has numbers of its own for the same things. */
struct synonym {
    property core, fission;
};

static const struct synonym styles[] = {
    {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_EQUALLY_EXT},
    {CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_COUNTS_EXT},
    {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT},
    {CL_DEVICE_PARTITION_BY_NAMES_EXT, CL_DEVICE_PARTITION_BY_NAMES_EXT},
    {0},
};

static const struct synonym domains[] = {
    {CL_DEVICE_AFFINITY_DOMAIN_NUMA, CL_AFFINITY_DOMAIN_NUMA_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, CL_AFFINITY_DOMAIN_L4_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CL_AFFINITY_DOMAIN_L3_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CL_AFFINITY_DOMAIN_L2_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, CL_AFFINITY_DOMAIN_L1_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT},
    {0},
};

/* Gives zero for a word that the table lacks. */
static property translate(const struct synonym *table, property word, bool to_core)
{
    while (table->core && (to_core ? table->fission : table->core) != word)
        table++;
    return to_core ? table->core : table->fission;
}

static void translate_list(property *list, bool to_core)
{
    if (list[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN ||
        list[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT)
        list[1] = translate(domains, list[1], to_core);
    list[0] = translate(styles, list[0], to_core);
}

/* Copies the first request of a list in either terms, and returns whether the list ends there. */
static bool copy_list(const property *list, struct bytes *copy)
{
    property style = translate(styles, list[0], true) ? translate(styles, list[0], true) : list[0];
    bool is_known = translate(styles, style, false);
    size_t length = is_known ? 2 : 0;
    while ((style == CL_DEVICE_PARTITION_BY_COUNTS && list[length - 1] != 0) ||
           (style == CL_DEVICE_PARTITION_BY_NAMES_EXT && list[length - 1] != -1))
        length++;
    bytes_append(copy, list, length * sizeof *list);
    bytes_append(copy, &(property){0}, sizeof *list);
    /* Programs often take the zero that ends the counts for the end of the list. */
    return is_known && (style == CL_DEVICE_PARTITION_BY_COUNTS || list[length] == 0);
}

struct processors device_processors(cl_device_id device)
{
    const struct sub_device *sub = (struct sub_device *)device;
    return device->parent ? (struct processors){sub->ids, sub->count}
                          : (struct processors){process_processors().ids, processor_count()};
}

bool sub_device_start(cl_device_id device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!device->pool)
        device->pool = pool_create(device_processors(device));
    bool is_running = device->pool;
    pthread_mutex_unlock(&lock);
    return is_running;
}

static void destroy_sub_device(void *self)
{
    struct sub_device *sub = self;
    if (sub->base.pool)
        pool_destroy(sub->base.pool);
    object_drop(sub->base.parent);
    bytes_free(&sub->list);
    free(sub);
}

static cl_device_id create_sub_device(cl_device_id parent, const struct partition *partition,
                                      cl_uint owner, const struct bytes *list)
{
    struct processors whole = partition->whole;
    struct sub_device *sub = calloc(1, sizeof *sub + whole.count * sizeof sub->ids[0]);
    if (!sub)
        return NULL;
    cpu_device_init(&sub->base, destroy_sub_device);
    object_hold(parent);
    sub->base.parent = parent;
    for (unsigned i = 0; i < whole.count; i++) {
        if (partition->owners[i] == owner)
            sub->ids[sub->count++] = whole.ids[i];
    }
    bytes_append(&sub->list, list->data, list->size);
    if (!sub->list.failed)
        return &sub->base;
    destroy_sub_device(sub);
    return NULL;
}

/* Creates all of the first `count`, or none. */
static cl_int create_sub_devices(cl_device_id parent, const struct partition *partition,
                                 const struct bytes *list, cl_uint count, cl_device_id *devices)
{
    for (cl_uint i = 0; i < count; i++) {
        devices[i] = create_sub_device(parent, partition, i + 1, list);
        if (devices[i])
            continue;
        while (i-- > 0)
            clReleaseDevice(devices[i]);
        return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

static cl_int divide(cl_device_id device, const property *properties, bool is_fission, cl_uint room,
                     cl_device_id *devices, cl_uint *count)
{
    if (!object_is(device, OBJECT_DEVICE))
        return CL_INVALID_DEVICE;
    if (!properties || device->type != CL_DEVICE_TYPE_CPU)
        return CL_INVALID_VALUE;
    struct partition partition = {.whole = device_processors(device)};
    partition.owners = calloc(partition.whole.count, sizeof *partition.owners);
    struct bytes list = {0};
    cl_int status = copy_list(properties, &list) ? CL_SUCCESS : CL_INVALID_VALUE;
    if (!partition.owners || list.failed)
        status = CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS && is_fission)
        translate_list((property *)list.data, true);
    if (status == CL_SUCCESS)
        status = partition_plan(&partition, (property *)list.data);

    /* The extension gives as many as there is room for. */
    if (status == CL_SUCCESS && devices && room < (is_fission ? 1 : partition.count))
        status = CL_INVALID_VALUE;
    if (status == CL_SUCCESS && devices)
        status = create_sub_devices(device, &partition, &list,
                                    room < partition.count ? room : partition.count, devices);
    if (status == CL_SUCCESS && count)
        *count = partition.count;
    bytes_free(&list);
    free(partition.owners);
    return status;
}

cl_int clCreateSubDevices(cl_device_id in_device, const property *properties, cl_uint num_devices,
                          cl_device_id *out_devices, cl_uint *num_devices_ret)
{
    cl_int status = divide(in_device, properties, false, num_devices, out_devices, num_devices_ret);
    return status == CL_INVALID_PARTITION_NAME_EXT ? CL_INVALID_VALUE : status;
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device,
                             const cl_device_partition_property_ext *properties,
                             cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices)
{
    if (object_is(in_device, OBJECT_DEVICE) && !out_devices && !num_devices)
        return CL_INVALID_VALUE;
    cl_int status = divide(in_device, (const property *)properties, true, num_entries, out_devices,
                           num_devices);
    if (status == CL_DEVICE_PARTITION_FAILED)
        return CL_DEVICE_PARTITION_FAILED_EXT;
    return status == CL_INVALID_DEVICE_PARTITION_COUNT ? CL_INVALID_PARTITION_COUNT_EXT : status;
}

static cl_int answer_origin(cl_device_id device, bool is_fission, struct query query)
{
    if (!device->parent)
        return answer_ulong(query, 0);
    const struct bytes *list = &((struct sub_device *)device)->list;
    cl_int status = answer_bytes(query, list->data, list->size);
    if (status == CL_SUCCESS && is_fission && query.value)
        translate_list(query.value, false);
    return status;
}

static cl_int answer_styles(struct processors own, bool is_fission, struct query query)
{
    if (own.count == 1 && !is_fission)
        return answer_ulong(query, 0);
    property list[sizeof styles / sizeof styles[0]];
    size_t count = 0;
    for (const struct synonym *style = styles; style->core; style++) {
        if ((style->core != CL_DEVICE_PARTITION_BY_NAMES_EXT || is_fission) &&
            (style->core != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN || partition_domains(own)))
            list[count++] = is_fission ? style->fission : style->core;
    }
    return answer_bytes(query, list, count * sizeof list[0]);
}

static cl_int answer_fission_domains(struct processors own, struct query query)
{
    property list[sizeof domains / sizeof domains[0]];
    size_t count = 0;
    cl_bitfield offered = partition_domains(own) & ~CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    for (const struct synonym *domain = domains; domain->core; domain++) {
        if (offered & domain->core)
            list[count++] = domain->fission;
    }
    return answer_bytes(query, list, count * sizeof list[0]);
}

cl_int sub_device_answer(cl_device_id device, cl_device_info name, struct query query)
{
    struct processors own = device_processors(device);
    switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer_uint(query, own.count);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return answer_uint(query, own.count > 1 ? own.count : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPES_EXT:
        return answer_styles(own, name == CL_DEVICE_PARTITION_TYPES_EXT, query);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
        return answer_ulong(query, partition_domains(own));
    case CL_DEVICE_AFFINITY_DOMAINS_EXT:
        return answer_fission_domains(own, query);
    case CL_DEVICE_PARTITION_TYPE:
    case CL_DEVICE_PARTITION_STYLE_EXT:
        return answer_origin(device, name == CL_DEVICE_PARTITION_STYLE_EXT, query);
    default:
        return CL_INVALID_VALUE;
    }
}

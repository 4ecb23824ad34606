/* cl_intel_unified_shared_memory. To the CPU, each of its kinds is fine-grained SVM. */
#include "container/cpu_abi.h"
#include "runtime-loader/api/enqueue_svm.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/api/transfer.h"
#include "runtime-loader/core/svm.h"
#include "runtime-loader/sched/schedule.h"

enum {
    PLACEMENTS =
        CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL
};

static bool read_properties(const cl_mem_properties_intel *list, struct usm *usm)
{
    if (!list || !list[0])
        return true;
    if (list[0] != CL_MEM_ALLOC_FLAGS_INTEL || list[2])
        return false;
    cl_mem_alloc_flags_intel known = CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
    if (usm->type == CL_MEM_TYPE_SHARED_INTEL)
        known |= PLACEMENTS;
    usm->flags = list[1];
    return !(usm->flags & ~known) && (usm->flags & PLACEMENTS) != PLACEMENTS;
}

static cl_int check_allocation(cl_context context, const struct usm *usm, size_t size,
                               cl_uint alignment)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if ((usm->device || usm->type == CL_MEM_TYPE_DEVICE_INTEL) &&
        device_index(context->devices, context->device_count, usm->device) < 0)
        return CL_INVALID_DEVICE;
    cl_device_id device = usm->device ? usm->device : memory_cpu_of(context);
    if (!device || device->type != CL_DEVICE_TYPE_CPU)
        return CL_INVALID_OPERATION;
    if (alignment && CPU_ALIGNMENT % alignment != 0)
        return CL_INVALID_VALUE;
    return size == 0 || size > device->max_buffer_size ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS;
}

static void *allocate(cl_context context, struct usm usm, const cl_mem_properties_intel *properties,
                      size_t size, cl_uint alignment, cl_int *errcode)
{
    cl_int status = check_allocation(context, &usm, size, alignment);
    if (status == CL_SUCCESS && !read_properties(properties, &usm))
        status = CL_INVALID_PROPERTY;
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    size_t offset;
    void *pointer = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
    if (!pointer)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    cl_mem memory = svm_hold(context, pointer, &offset);
    memory->usm = usm;
    object_drop(memory);
    return api_result(pointer, CL_SUCCESS, errcode);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                          size_t size, cl_uint alignment, cl_int *errcode)
{
    return allocate(context, (struct usm){.type = CL_MEM_TYPE_HOST_INTEL}, properties, size,
                    alignment, errcode);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *errcode)
{
    return allocate(context, (struct usm){.type = CL_MEM_TYPE_DEVICE_INTEL, .device = device},
                    properties, size, alignment, errcode);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *errcode)
{
    return allocate(context, (struct usm){.type = CL_MEM_TYPE_SHARED_INTEL, .device = device},
                    properties, size, alignment, errcode);
}

static cl_int free_allocation(cl_context context, void *pointer, bool waits)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    size_t offset;
    cl_mem memory = svm_hold(context, pointer, &offset);
    if (!memory)
        return pointer ? CL_INVALID_VALUE : CL_SUCCESS;
    bool is_allocation = memory->usm.type && offset == 0;
    /* A command holds what it is given, but not what it finds through pointers in memory. */
    if (is_allocation && waits && (object_hold_count(memory) > 1 || context->follows_pointers))
        schedule_await_context(context);
    if (is_allocation)
        clSVMFree(context, pointer);
    object_drop(memory);
    return is_allocation ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clMemFreeINTEL(cl_context context, void *ptr)
{
    return free_allocation(context, ptr, false);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *ptr)
{
    return free_allocation(context, ptr, true);
}

/* `memory` is NULL for an address that is in no allocation. */
static cl_int describe(cl_mem memory, cl_mem_info_intel name, struct query query)
{
    switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return answer_uint(query, memory ? memory->usm.type : CL_MEM_TYPE_UNKNOWN_INTEL);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return answer_pointer(query, memory ? memory->data : NULL);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return answer_size(query, memory ? memory->size : 0);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return answer_pointer(query, memory ? memory->usm.device : NULL);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return answer_ulong(query, memory ? memory->usm.flags : 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *ptr, cl_mem_info_intel name,
                              size_t size, void *value, size_t *size_ret)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    size_t offset;
    cl_mem memory = svm_hold(context, ptr, &offset);
    bool is_inside = memory && memory->usm.type && offset < memory->size;
    cl_int status = describe(is_inside ? memory : NULL, name, query_of(size, value, size_ret));
    if (memory)
        object_drop(memory);
    return status;
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *dst_ptr, const void *pattern,
                             size_t pattern_size, size_t size, cl_uint num_events,
                             const cl_event *wait_list, cl_event *event)
{
    return svm_enqueue_fill(
        request_of(queue, CL_COMMAND_MEMFILL_INTEL, false, num_events, wait_list, event), dst_ptr,
        pattern, pattern_size, size);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *dst_ptr, cl_int value, size_t size,
                            cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return clEnqueueMemFillINTEL(queue, dst_ptr, &(cl_uchar){(cl_uchar)value}, 1, size, num_events,
                                 wait_list, event);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *dst_ptr,
                            const void *src_ptr, size_t size, cl_uint num_events,
                            const cl_event *wait_list, cl_event *event)
{
    return svm_enqueue_copy(
        request_of(queue, CL_COMMAND_MEMCPY_INTEL, blocking, num_events, wait_list, event), dst_ptr,
        src_ptr, size);
}

static cl_int enqueue_hint(struct request request, bool is_valid)
{
    cl_int status = request_check(&request);
    if (status != CL_SUCCESS)
        return status;
    return is_valid ? transfer_nothing(&request) : CL_INVALID_VALUE;
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *ptr, size_t size,
                                cl_mem_migration_flags flags, cl_uint num_events,
                                const cl_event *wait_list, cl_event *event)
{
    (void)size;
    return enqueue_hint(
        request_of(queue, CL_COMMAND_MIGRATEMEM_INTEL, false, num_events, wait_list, event),
        ptr && transfer_migration_flags_are_valid(flags));
}

/* The extension defines no advice. */
cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *ptr, size_t size,
                               cl_mem_advice_intel advice, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event)
{
    (void)size;
    return enqueue_hint(
        request_of(queue, CL_COMMAND_MEMADVISE_INTEL, false, num_events, wait_list, event),
        ptr && advice == 0);
}

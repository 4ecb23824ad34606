/* Commands on shared virtual memory. The host and the CPU device see the same bytes at all times,
 * so a map only takes an allocation back from a GPU, and an unmap or a migration only keeps its
 * place in the order. */
#include "runtime-loader/api/enqueue_svm.h"

#include "runtime-loader/api/memory.h"
#include "runtime-loader/api/transfer.h"
#include "runtime-loader/core/svm.h"
#include "runtime-loader/sched/schedule.h"

#include <string.h>

typedef void CL_CALLBACK svm_freer(cl_command_queue queue, cl_uint count, void *pointers[],
                                   void *user_data);

struct free_call {
    struct call call;
    svm_freer *freer;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int check_request(const struct request *request, bool has_valid_values)
{
    cl_int status = request_check(request);
    if (status == CL_SUCCESS && !request->queue->device->has_svm)
        status = memory_require_cpu(request->queue, "shared virtual memory");
    return status == CL_SUCCESS && !has_valid_values ? CL_INVALID_VALUE : status;
}

/* The pointer may also be to ordinary memory. Ends with drop_region(). */
static struct region hold_region(const struct request *request, const void *pointer, size_t size)
{
    struct region region = region_of_run(NULL, 0, size);
    region.place.buffer = svm_hold(request->queue->context, pointer, &region.place.offset);
    region.place.host = (void *)pointer;
    return region;
}

static void drop_region(const struct region *region)
{
    if (region->place.buffer)
        object_drop(region->place.buffer);
}

static bool overruns(const struct region *region)
{
    const struct place *place = &region->place;
    return place->buffer && !memory_contains(place->buffer, place->offset, region->size[0]);
}

static cl_int run_free(struct call *call, cl_command_queue queue)
{
    struct free_call *self = (struct free_call *)call;
    if (self->freer) {
        self->freer(queue, self->count, self->count ? self->pointers : NULL, self->user_data);
        return CL_SUCCESS;
    }
    for (cl_uint i = 0; i < self->count; i++)
        clSVMFree(queue->context, self->pointers[i]);
    return CL_SUCCESS;
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        svm_freer *pfn_free_func, void *user_data, cl_uint num_events,
                        const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_SVM_FREE, false, num_events, wait_list, event);
    cl_int status = check_request(&request, !num_svm_pointers == !svm_pointers);
    if (status != CL_SUCCESS)
        return status;
    size_t size = num_svm_pointers * sizeof(void *);
    cl_event command = event_create(&request, COMMAND_CALL, sizeof(struct free_call) + size, 0);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    struct free_call *call = command->command.details;
    *call = (struct free_call){{run_free}, pfn_free_func, user_data, num_svm_pointers};
    if (svm_pointers)
        memcpy(call->pointers, svm_pointers, size);
    return schedule_submit(&request, command);
}

cl_int svm_enqueue_copy(struct request request, void *dst_ptr, const void *src_ptr, size_t size)
{
    cl_int status = check_request(&request, dst_ptr && src_ptr);
    if (status != CL_SUCCESS)
        return status;
    if (size == 0)
        return transfer_nothing(&request);
    uintptr_t distance = (uintptr_t)dst_ptr - (uintptr_t)src_ptr;
    if (distance < size || -distance < size)
        return CL_MEM_COPY_OVERLAP;

    struct region to = hold_region(&request, dst_ptr, size);
    struct region from = hold_region(&request, src_ptr, size);
    status =
        overruns(&to) || overruns(&from) ? CL_INVALID_VALUE : transfer_copy(&request, &to, &from);
    drop_region(&to);
    drop_region(&from);
    return status;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event)
{
    return svm_enqueue_copy(
        request_of(queue, CL_COMMAND_SVM_MEMCPY, blocking_copy, num_events, wait_list, event),
        dst_ptr, src_ptr, size);
}

cl_int svm_enqueue_fill(struct request request, void *svm_ptr, const void *pattern,
                        size_t pattern_size, size_t size)
{
    bool suits = transfer_pattern_is_valid(pattern, pattern_size, (uintptr_t)svm_ptr, size);
    cl_int status = check_request(&request, svm_ptr && suits);
    if (status != CL_SUCCESS)
        return status;
    if (size == 0)
        return transfer_nothing(&request);
    struct region to = hold_region(&request, svm_ptr, size);
    status = overruns(&to) ? CL_INVALID_VALUE : transfer_fill(&request, &to, pattern, pattern_size);
    drop_region(&to);
    return status;
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    return svm_enqueue_fill(
        request_of(queue, CL_COMMAND_SVM_MEMFILL, false, num_events, wait_list, event), svm_ptr,
        pattern, pattern_size, size);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events, const cl_event *wait_list,
                       cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_SVM_MAP, blocking_map, num_events, wait_list, event);
    cl_int status = check_request(&request, svm_ptr && size && transfer_map_flags_are_valid(flags));
    if (status != CL_SUCCESS)
        return status;
    struct region region = hold_region(&request, svm_ptr, 0);
    status = transfer_to_host(&request, &region);
    drop_region(&region);
    return status;
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_SVM_UNMAP, false, num_events, wait_list, event);
    cl_int status = check_request(&request, svm_ptr);
    return status == CL_SUCCESS ? transfer_nothing(&request) : status;
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_SVM_MIGRATE_MEM, false, num_events, wait_list, event);
    cl_int status = check_request(&request, num_svm_pointers && svm_pointers &&
                                                transfer_migration_flags_are_valid(flags));
    for (cl_uint i = 0; status == CL_SUCCESS && i < num_svm_pointers; i++) {
        struct region region = hold_region(&request, svm_pointers[i], sizes ? sizes[i] : 0);
        if (!region.place.buffer || overruns(&region))
            status = CL_INVALID_VALUE;
        drop_region(&region);
    }
    return status == CL_SUCCESS ? transfer_nothing(&request) : status;
}

#include "runtime-loader/api/transfer.h"

#include "runtime-loader/api/mapping.h"
#include "runtime-loader/api/memory.h"
#include "runtime-loader/sched/schedule.h"

#include <string.h>

enum {
    NO_HOST_READ = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    NO_HOST_WRITE = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS
};

cl_int transfer_check_memory(const struct request *request, cl_mem memory, bool is_right_type)
{
    if (!is_right_type)
        return CL_INVALID_MEM_OBJECT;
    if (memory->context != request->queue->context)
        return CL_INVALID_CONTEXT;
    return memory_check_device(memory, request->queue);
}

cl_int transfer_check_buffer(const struct request *request, cl_mem buffer)
{
    cl_int status = request_check(request);
    return status == CL_SUCCESS ? transfer_check_memory(request, buffer, memory_is_buffer(buffer))
                                : status;
}

cl_int transfer_check_image(const struct request *request, cl_mem image)
{
    cl_int status = request_check(request);
    return status == CL_SUCCESS ? transfer_check_memory(request, image, memory_is_image(image))
                                : status;
}

bool transfer_map_flags_are_valid(cl_map_flags flags)
{
    return !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)) ||
           flags == CL_MAP_WRITE_INVALIDATE_REGION;
}

bool transfer_migration_flags_are_valid(cl_mem_migration_flags flags)
{
    return !(flags & ~(cl_mem_migration_flags)(CL_MIGRATE_MEM_OBJECT_HOST |
                                               CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED));
}

bool transfer_pattern_is_valid(const void *pattern, size_t pattern_size, uintptr_t start,
                               size_t size)
{
    return pattern && pattern_size != 0 && MAX_PATTERN_SIZE % pattern_size == 0 &&
           start % pattern_size == 0 && size % pattern_size == 0;
}

static void use_memory(cl_event event, struct use use)
{
    if (!use.buffer)
        return;
    event_hold(event, use.buffer);
    event_note_use(event, use);
}

static cl_int check_copy(const struct region *to, const struct region *from)
{
    cl_mem target = to->place.buffer, source = from->place.buffer;
    if (target && source)
        return regions_overlap(to, from) ? CL_MEM_COPY_OVERLAP : CL_SUCCESS;
    if ((source && (source->flags & NO_HOST_READ)) || (target && (target->flags & NO_HOST_WRITE)))
        return CL_INVALID_OPERATION;
    return CL_SUCCESS;
}

cl_int transfer_copy(const struct request *request, const struct region *to,
                     const struct region *from)
{
    cl_int status = check_copy(to, from);
    if (status != CL_SUCCESS)
        return status;
    cl_event event = event_create(request, COMMAND_COPY, sizeof(struct copy), 2);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    *(struct copy *)event->command.details =
        (struct copy){to->place, from->place, {to->size[0], to->size[1], to->size[2]}};
    use_memory(event, region_use(from, ACCESS_READ));
    use_memory(event, region_use(to, ACCESS_OVERWRITE));
    return schedule_submit(request, event);
}

cl_int transfer_fill(const struct request *request, const struct region *to, const void *pattern,
                     size_t pattern_size)
{
    cl_event event = event_create(request, COMMAND_FILL, sizeof(struct fill), 1);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    struct fill *fill = event->command.details;
    *fill = (struct fill){.to = to->place,
                          .row_size = to->size[0],
                          .row_count = to->size[1],
                          .size = to->size[0] * to->size[1] * to->size[2],
                          .pattern_size = pattern_size};
    memcpy(fill->pattern, pattern, pattern_size);
    use_memory(event, region_use(to, ACCESS_OVERWRITE));
    return schedule_submit(request, event);
}

cl_int transfer_nothing(const struct request *request)
{
    cl_event event = event_create(request, COMMAND_ORDER_ONLY, 0, 0);
    return event ? schedule_submit(request, event) : CL_OUT_OF_HOST_MEMORY;
}

/* Every object has host memory, so a mapping is that memory, brought up to date. */
static cl_event create_on_host(const struct request *request)
{
    cl_event event = event_create(request, COMMAND_ORDER_ONLY, 0, 1);
    if (event)
        event->command.on_host = true;
    return event;
}

cl_int transfer_to_host(const struct request *request, const struct region *region)
{
    cl_event event = create_on_host(request);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    use_memory(event, (struct use){region->place.buffer, region->place.offset, region->size[0],
                                   ACCESS_READ});
    return schedule_submit(request, event);
}

static enum access access_of_map(cl_map_flags flags)
{
    if (flags == CL_MAP_WRITE_INVALIDATE_REGION)
        return ACCESS_OVERWRITE;
    return flags == CL_MAP_READ ? ACCESS_READ : ACCESS_MODIFY;
}

static cl_int check_map(cl_mem memory, cl_map_flags flags)
{
    if (!transfer_map_flags_are_valid(flags))
        return CL_INVALID_VALUE;
    cl_mem_flags forbidding = (flags & CL_MAP_READ ? NO_HOST_READ : 0) |
                              (flags & ~(cl_map_flags)CL_MAP_READ ? NO_HOST_WRITE : 0);
    return memory->flags & forbidding ? CL_INVALID_OPERATION : CL_SUCCESS;
}

void *transfer_map(const struct request *request, const struct region *region, cl_map_flags flags,
                   cl_int *errcode)
{
    cl_mem memory = region->place.buffer;
    cl_int status = check_map(memory, flags);
    if (status == CL_SUCCESS)
        status = mapping_add(region, access_of_map(flags));
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    void *pointer = memory->data + region->place.offset;
    struct use use = region_use(region, access_of_map(flags));
    cl_event event = create_on_host(request);
    if (event)
        use_memory(event, use);
    status = event ? schedule_submit(request, event) : CL_OUT_OF_HOST_MEMORY;
    if (status != CL_SUCCESS)
        mapping_remove(memory, pointer, &use);
    return api_result(pointer, status, errcode);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_UNMAP_MEM_OBJECT, false, num_events, wait_list, event);
    cl_int status = request_check(&request);
    if (status == CL_SUCCESS)
        status = transfer_check_memory(&request, memobj, object_is(memobj, OBJECT_BUFFER));
    if (status != CL_SUCCESS)
        return status;
    cl_event command = create_on_host(&request);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    struct use use;
    if (!mapping_remove(memobj, mapped_ptr, &use)) {
        event_discard(command);
        return CL_INVALID_VALUE;
    }
    /* A GPU may have taken a copy of these bytes before the application wrote them. */
    if (use.access == ACCESS_READ)
        use.size = 0;
    use.access = memory_is_image(memobj) ? ACCESS_MODIFY : ACCESS_OVERWRITE;
    use_memory(command, use);
    return schedule_submit(&request, command);
}

static cl_int enqueue_migration(const struct request *request, const cl_mem *objects, cl_uint count,
                                cl_mem_migration_flags flags)
{
    cl_event event = event_create(request, COMMAND_ORDER_ONLY, 0, count);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    event->command.on_host = flags & CL_MIGRATE_MEM_OBJECT_HOST;
    enum access access =
        flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? ACCESS_OVERWRITE : ACCESS_READ;
    for (cl_uint i = 0; i < count; i++)
        use_memory(event, (struct use){objects[i], 0, objects[i]->size, access});
    return schedule_submit(request, event);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    struct request request =
        request_of(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, false, num_events, wait_list, event);
    cl_int status = request_check(&request);
    if (status != CL_SUCCESS)
        return status;
    if (num_mem_objects == 0 || !mem_objects || !transfer_migration_flags_are_valid(flags))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_mem_objects && status == CL_SUCCESS; i++)
        status = transfer_check_memory(&request, mem_objects[i],
                                       object_is(mem_objects[i], OBJECT_BUFFER));
    return status == CL_SUCCESS ? enqueue_migration(&request, mem_objects, num_mem_objects, flags)
                                : status;
}

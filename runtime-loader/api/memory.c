#include "runtime-loader/api/memory.h"

#include "runtime-loader/api/mapping.h"
#include "runtime-loader/core/queue.h"
#include "runtime-loader/gpu/link.h"
#include "runtime-loader/gpu/opengl.h"
#include "runtime-loader/gpu/replicas.h"

#include <stdio.h>
#include <stdlib.h>

typedef void CL_CALLBACK memory_notify(cl_mem memory, void *user_data);

struct destructor {
    struct destructor *next;
    memory_notify *notify;
    void *user_data;
};

static bool has_several(cl_mem_flags flags)
{
    return (flags & (flags - 1)) != 0;
}

bool memory_flags_are_valid(cl_mem_flags flags)
{
    if (flags & ~(cl_mem_flags)(KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS))
        return false;
    if ((flags & CL_MEM_USE_HOST_PTR) && has_several(flags & HOST_POINTER_FLAGS))
        return false;
    return !has_several(flags & KERNEL_ACCESS_FLAGS) && !has_several(flags & HOST_ACCESS_FLAGS);
}

cl_int memory_check_creation(cl_context context, const cl_mem_properties *properties,
                             cl_mem_flags flags)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (properties && properties[0])
        return CL_INVALID_PROPERTY; /* only extensions define any */
    return memory_flags_are_valid(flags) ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int memory_check_host_pointer(cl_mem_flags flags, const void *host)
{
    bool needs_one = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return needs_one == (host != NULL) ? CL_SUCCESS : CL_INVALID_HOST_PTR;
}

bool memory_inherit_flags(cl_mem source, cl_mem_flags *flags)
{
    cl_mem_flags own = *flags, theirs = source->flags;
    if (!memory_flags_are_valid(own) || (own & HOST_POINTER_FLAGS))
        return false;
    if ((theirs & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) && (own & KERNEL_ACCESS_FLAGS & ~theirs))
        return false;
    if ((theirs & HOST_ACCESS_FLAGS) &&
        (own & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY) & ~theirs))
        return false;
    *flags |= theirs & (HOST_POINTER_FLAGS | (own & KERNEL_ACCESS_FLAGS ? 0 : KERNEL_ACCESS_FLAGS) |
                        (own & HOST_ACCESS_FLAGS ? 0 : HOST_ACCESS_FLAGS));
    return true;
}

static void free_memory(void *self)
{
    cl_mem memory = self;
    live_remove(&memory->live);
    for (struct destructor *next, *each = memory->destructors; each; each = next) {
        next = each->next;
        each->notify(memory, each->user_data);
        free(each);
    }
    mappings_forget(memory);
    gpu_gl_forget(memory);
    if (memory->replicas)
        replicas_destroy(memory);
    storage_free(&memory->storage);
    if (memory->associated)
        object_drop(memory->associated);
    if (memory->parent)
        object_drop(memory->parent);
    object_drop(memory->context);
    free(memory);
}

/* Both a destructor and the object that this was made from can lead to the next destruction. */
static void destroy_memory(void *self)
{
    cl_mem memory = self;
    if (memory->destructors || memory->associated)
        call_in_turn(TURN_DESTRUCTOR, &memory->destruction, free_memory, memory);
    else
        free_memory(memory);
}

cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size)
{
    cl_mem memory = calloc(1, sizeof *memory);
    if (!memory)
        return NULL;
    object_init(&memory->object, OBJECT_BUFFER, destroy_memory);
    object_hold(context);
    memory->context = context;
    memory->type = type;
    memory->flags = flags ? flags : CL_MEM_READ_WRITE;
    memory->size = size;
    live_add(&memory->live, memory);
    if (!context->links || replicas_create(memory))
        return memory;
    clReleaseMemObject(memory);
    return NULL;
}

cl_int memory_allocate(cl_mem memory)
{
    bool clears = !memory_is_image(memory) && !(memory->flags & CL_MEM_COPY_HOST_PTR);
    memory->data = storage_allocate(&memory->storage, memory->size, clears);
    return memory->data ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

void memory_share(cl_mem memory, cl_mem owner, size_t offset)
{
    memory->parent = memory_root(owner);
    memory->origin = owner->origin + offset;
    memory->data = owner->data + offset;
    object_hold(memory->parent);
}

void memory_derive(cl_mem memory, cl_mem source, size_t offset)
{
    memory_share(memory, source, offset);
    memory->associated = source;
    object_hold(source);
}

cl_mem memory_result(cl_mem memory, cl_int status, cl_int *errcode)
{
    if (memory && status != CL_SUCCESS)
        clReleaseMemObject(memory);
    return api_result(memory, status, errcode);
}

cl_device_id memory_cpu_of(cl_context context)
{
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (context->devices[i]->type & CL_DEVICE_TYPE_CPU)
            return context->devices[i];
    }
    return NULL;
}

cl_ulong memory_largest_svm(cl_context context)
{
    cl_ulong largest = 0;
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (context->devices[i]->has_svm && context->devices[i]->max_buffer_size > largest)
            largest = context->devices[i]->max_buffer_size;
    }
    return largest;
}

bool memory_has_images(cl_context context)
{
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (context->devices[i]->has_images)
            return true;
    }
    return false;
}

cl_int memory_check_image(cl_context context, const struct image *image, cl_mem_flags flags)
{
    cl_int status = memory_cpu_of(context) ? CL_SUCCESS : CL_INVALID_OPERATION;
    for (cl_uint i = 0; i < context->device_count && status != CL_SUCCESS; i++) {
        cl_device_id gpu = context->devices[i];
        if (gpu->has_images)
            status = gpu->ops->check_image(context, gpu, image, flags);
    }
    return status;
}

cl_int memory_require_cpu(cl_command_queue queue, const char *what)
{
    if (queue->device->type & CL_DEVICE_TYPE_CPU)
        return CL_SUCCESS;
    char message[128];
    (void)snprintf(message, sizeof message, "this GPU does not support %s: use a queue of the CPU",
                   what);
    context_report(queue->context, message);
    return CL_INVALID_OPERATION;
}

cl_int memory_check_device(cl_mem memory, cl_command_queue queue)
{
    cl_device_id device = queue->device;
    if (memory_is_image(memory) && !device->has_images)
        return memory_require_cpu(queue, "images");
    /* In a context of one device, it was checked when it was made. */
    if (memory_is_image(memory) && device->ops->check_image && queue->context->device_count > 1)
        return device->ops->check_image(queue->context, device, &memory->image, memory->flags);
    cl_mem root = memory_root(memory);
    if (!root->is_svm || (root->svm_link && &root->svm_link->gpu->base == device))
        return CL_SUCCESS;
    return memory_require_cpu(
        queue, device->has_svm ? "shared virtual memory that is fine-grained or another GPU's"
                               : "shared virtual memory");
}

cl_int clRetainMemObject(cl_mem memobj)
{
    return object_retain(memobj, OBJECT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return object_release(memobj, OBJECT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, memory_notify *notify, void *user_data)
{
    if (!object_is(memobj, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    if (!notify)
        return CL_INVALID_VALUE;
    struct destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&memobj->context->lock);
    *destructor = (struct destructor){memobj->destructors, notify, user_data};
    memobj->destructors = destructor;
    pthread_mutex_unlock(&memobj->context->lock);
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info name, size_t size, void *value,
                          size_t *size_ret)
{
    if (!object_is(memobj, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_MEM_TYPE:
        return answer_uint(query, memobj->type);
    case CL_MEM_FLAGS:
        return answer_ulong(query, memobj->flags);
    case CL_MEM_SIZE:
        return answer_size(query, memobj->size);
    case CL_MEM_HOST_PTR:
        return answer_pointer(query, memobj->flags & CL_MEM_USE_HOST_PTR ? memobj->data : NULL);
    case CL_MEM_MAP_COUNT:
        return answer_uint(query, mappings_count(memobj));
    case CL_MEM_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(memobj));
    case CL_MEM_CONTEXT:
        return answer_pointer(query, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return answer_pointer(query, memobj->associated);
    case CL_MEM_OFFSET:
        return answer_size(query,
                           memobj->associated ? memobj->origin - memobj->associated->origin : 0);
    case CL_MEM_USES_SVM_POINTER:
        return answer_uint(query, memory_is_buffer(memobj) && memory_root(memobj)->is_svm);
    case CL_MEM_PROPERTIES:
        return answer_bytes(query, &(cl_mem_properties){0},
                            memobj->has_properties ? sizeof(cl_mem_properties) : 0);
    default:
        return CL_INVALID_VALUE;
    }
}

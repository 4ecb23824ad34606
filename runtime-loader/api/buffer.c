#include "runtime-loader/api/buffer.h"

#include "runtime-loader/cpu/transfer.h"
#include "runtime-loader/gpu/replicas.h"

#include <stdlib.h>

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    LIVE_BUCKETS = 4093
};

typedef void CL_CALLBACK buffer_notify(cl_mem buffer, void *user_data);

struct mapping {
    struct mapping *next;
    struct use use;
};

struct destructor {
    struct destructor *next;
    buffer_notify *notify;
    void *user_data;
};

static pthread_mutex_t live_lock = PTHREAD_MUTEX_INITIALIZER;
static cl_mem live[LIVE_BUCKETS];

/* Returns the link that points to `handle`, or the empty one where it belongs. */
static cl_mem *find_live(cl_mem handle)
{
    cl_mem *link = &live[(uintptr_t)handle % LIVE_BUCKETS];
    while (*link && *link != handle)
        link = &(*link)->next_live;
    return link;
}

bool buffer_hold_if_live(cl_mem handle)
{
    pthread_mutex_lock(&live_lock);
    bool held = *find_live(handle) && object_try_hold(handle);
    pthread_mutex_unlock(&live_lock);
    return held;
}

static void destroy_buffer(void *self)
{
    cl_mem buffer = self;
    pthread_mutex_lock(&live_lock);
    *find_live(buffer) = buffer->next_live;
    pthread_mutex_unlock(&live_lock);

    for (struct destructor *next, *each = buffer->destructors; each; each = next) {
        next = each->next;
        each->notify(buffer, each->user_data);
        free(each);
    }
    for (struct mapping *next, *each = buffer->mappings; each; each = next) {
        next = each->next;
        free(each);
    }
    if (buffer->replicas)
        replicas_destroy(buffer);
    storage_free(&buffer->storage);
    if (buffer->parent)
        object_drop(buffer->parent);
    object_drop(buffer->context);
    free(buffer);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size)
{
    cl_mem buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return NULL;
    object_init(&buffer->object, OBJECT_BUFFER, destroy_buffer);
    object_hold(context);
    buffer->context = context;
    buffer->flags = flags;
    buffer->size = size;

    pthread_mutex_lock(&live_lock);
    *find_live(buffer) = buffer;
    pthread_mutex_unlock(&live_lock);
    if (!context->links || replicas_create(buffer))
        return buffer;
    clReleaseMemObject(buffer);
    return NULL;
}

static bool has_several(cl_mem_flags flags)
{
    return (flags & (flags - 1)) != 0;
}

static bool are_valid_flags(cl_mem_flags flags)
{
    if (flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER))
        return false;
    if ((flags & CL_MEM_USE_HOST_PTR) && has_several(flags & HOST_POINTER))
        return false;
    return !has_several(flags & KERNEL_ACCESS) && !has_several(flags & HOST_ACCESS);
}

static cl_int check_buffer(cl_context context, cl_mem_flags flags, size_t size, const void *host)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!are_valid_flags(flags))
        return CL_INVALID_VALUE;
    bool fits = false;
    for (cl_uint i = 0; i < context->device_count; i++)
        fits |= size <= context->devices[i]->max_buffer_size;
    if (size == 0 || !fits)
        return CL_INVALID_BUFFER_SIZE;
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return CL_INVALID_HOST_PTR;
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode)
{
    cl_int status = check_buffer(context, flags, size, host_ptr);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_mem buffer = create_buffer(context, flags ? flags : CL_MEM_READ_WRITE, size);
    if (!buffer)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);

    buffer->data =
        flags & CL_MEM_USE_HOST_PTR ? host_ptr : storage_allocate(&buffer->storage, size);
    if (!buffer->data) {
        clReleaseMemObject(buffer);
        return api_result(NULL, CL_MEM_OBJECT_ALLOCATION_FAILURE, errcode);
    }
    if (flags & CL_MEM_COPY_HOST_PTR)
        cpu_copy_now(buffer->data, host_ptr, size);
    return api_result(buffer, CL_SUCCESS, errcode);
}

/* A sub-buffer may give up its parent's rights, but not add to them. */
static bool are_valid_sub_flags(cl_mem_flags flags, cl_mem_flags parent)
{
    if (!are_valid_flags(flags) || (flags & HOST_POINTER))
        return false;
    if ((parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) && (flags & KERNEL_ACCESS & ~parent))
        return false;
    return !(parent & HOST_ACCESS) ||
           !(flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY) & ~parent);
}

static cl_int check_region(cl_mem parent, const cl_buffer_region *region)
{
    if (region->origin > parent->size || region->size > parent->size - region->origin)
        return CL_INVALID_VALUE;
    if (region->size == 0)
        return CL_INVALID_BUFFER_SIZE;
    for (cl_uint i = 0; i < parent->context->device_count; i++) {
        if (region->origin % parent->context->devices[i]->buffer_alignment == 0)
            return CL_SUCCESS;
    }
    return CL_MISALIGNED_SUB_BUFFER_OFFSET;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *errcode)
{
    if (!object_is(buffer, OBJECT_BUFFER) || buffer->parent)
        return api_result(NULL, CL_INVALID_MEM_OBJECT, errcode);
    if (!are_valid_sub_flags(flags, buffer->flags) || type != CL_BUFFER_CREATE_TYPE_REGION || !info)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    const cl_buffer_region *region = info;
    cl_int status = check_region(buffer, region);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);

    cl_mem_flags inherited = HOST_POINTER | (flags & KERNEL_ACCESS ? 0 : KERNEL_ACCESS) |
                             (flags & HOST_ACCESS ? 0 : HOST_ACCESS);
    cl_mem part = create_buffer(buffer->context, flags | (buffer->flags & inherited), region->size);
    if (!part)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    object_hold(buffer);
    part->parent = buffer;
    part->origin = region->origin;
    part->data = buffer->data + region->origin;
    return api_result(part, CL_SUCCESS, errcode);
}

cl_int clRetainMemObject(cl_mem memobj)
{
    return object_retain(memobj, OBJECT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return object_release(memobj, OBJECT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, buffer_notify *notify, void *user_data)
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

bool buffer_add_mapping(const struct use *use)
{
    cl_mem buffer = use->buffer;
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return false;
    pthread_mutex_lock(&buffer->context->lock);
    *mapping = (struct mapping){buffer->mappings, *use};
    buffer->mappings = mapping;
    pthread_mutex_unlock(&buffer->context->lock);
    return true;
}

bool buffer_remove_mapping(cl_mem buffer, const void *pointer, struct use *use)
{
    pthread_mutex_lock(&buffer->context->lock);
    struct mapping **link = &buffer->mappings;
    while (*link && buffer->data + (*link)->use.offset != pointer)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    bool found = mapping;
    if (found) {
        *link = mapping->next;
        *use = mapping->use;
    }
    pthread_mutex_unlock(&buffer->context->lock);
    free(mapping);
    return found;
}

static cl_uint count_mappings(cl_mem buffer)
{
    cl_uint count = 0;
    pthread_mutex_lock(&buffer->context->lock);
    for (const struct mapping *each = buffer->mappings; each; each = each->next)
        count++;
    pthread_mutex_unlock(&buffer->context->lock);
    return count;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info name, size_t size, void *value,
                          size_t *size_ret)
{
    if (!object_is(memobj, OBJECT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_MEM_TYPE:
        return answer_uint(query, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return answer_ulong(query, memobj->flags);
    case CL_MEM_SIZE:
        return answer_size(query, memobj->size);
    case CL_MEM_HOST_PTR:
        return answer_pointer(query, memobj->flags & CL_MEM_USE_HOST_PTR ? memobj->data : NULL);
    case CL_MEM_MAP_COUNT:
        return answer_uint(query, count_mappings(memobj));
    case CL_MEM_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(memobj));
    case CL_MEM_CONTEXT:
        return answer_pointer(query, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return answer_pointer(query, memobj->parent);
    case CL_MEM_OFFSET:
        return answer_size(query, memobj->origin);
    default:
        return CL_INVALID_VALUE;
    }
}

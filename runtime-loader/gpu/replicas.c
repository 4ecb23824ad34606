#include "runtime-loader/gpu/replicas.h"

#include "runtime-loader/core/memory.h"
#include "runtime-loader/gpu/images.h"
#include "runtime-loader/gpu/spans.h"
#include "runtime-loader/gpu/svm.h"
#include "runtime-loader/gpu/transfer.h"

#include <stdlib.h>

/* Bit i + 1 of a set of holders is device i of the context. */
enum {
    HOST = 1
};

struct replicas {
    /* A sub-buffer uses its parent's. The lock is held while bytes move. */
    pthread_mutex_t lock;
    struct spans spans;

    bool is_on_gpu; /* instead, for a driver's shared virtual memory */

    cl_mem handles[]; /* for each of the context's devices */
};

static uint64_t bit_of(const struct gpu_link *link)
{
    return link ? UINT64_C(2) << link->index : HOST;
}

bool replicas_create(cl_mem buffer)
{
    struct replicas *replicas =
        calloc(1, sizeof *replicas + buffer->context->device_count * sizeof(cl_mem));
    /* Bytes that were never written are as good in one memory as in another. */
    bool has_contents = buffer->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (!replicas ||
        !spans_init(&replicas->spans, buffer->size, has_contents ? HOST : UINT64_MAX)) {
        free(replicas);
        return false;
    }
    pthread_mutex_init(&replicas->lock, NULL);
    buffer->replicas = replicas;
    return true;
}

void replicas_destroy(cl_mem buffer)
{
    struct replicas *replicas = buffer->replicas;
    for (cl_uint i = 0; i < buffer->context->device_count; i++) {
        struct gpu *gpu = buffer->context->links[i].gpu;
        if (replicas->handles[i]) {
            gpu_enter(gpu);
            gpu->driver->clReleaseMemObject(replicas->handles[i]);
            gpu_leave(gpu);
        }
    }
    if (buffer->svm_link)
        gpu_svm_free(buffer);
    pthread_mutex_destroy(&replicas->lock);
    spans_free(&replicas->spans);
    free(replicas);
}

cl_mem replicas_handle(cl_mem buffer, const struct gpu_link *link)
{
    return buffer->replicas->handles[link->index];
}

void replicas_set_handle(cl_mem buffer, const struct gpu_link *link, cl_mem handle)
{
    buffer->replicas->handles[link->index] = handle;
}

/* The static functions from here on need the lock of the buffer or its parent. */

static cl_int create_handle(cl_mem buffer, const struct gpu_link *link)
{
    cl_mem *handle = &buffer->replicas->handles[link->index];
    if (*handle)
        return CL_SUCCESS;
    const cl_icd_dispatch *driver = link->gpu->driver;
    const cl_buffer_region region = {buffer->origin, buffer->size};
    cl_mem source = memory_is_image(buffer) ? buffer->associated : NULL;
    cl_int status = source ? create_handle(source, link) : CL_SUCCESS;
    if (status != CL_SUCCESS)
        return status;
    gpu_enter(link->gpu);
    if (memory_is_image(buffer))
        *handle =
            gpu_image_create(link, buffer, source ? replicas_handle(source, link) : NULL, &status);
    else if (buffer->parent)
        *handle =
            driver->clCreateSubBuffer(replicas_handle(buffer->parent, link), CL_MEM_READ_WRITE,
                                      CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    else
        *handle =
            driver->clCreateBuffer(link->context, CL_MEM_READ_WRITE, buffer->size, NULL, &status);
    gpu_leave(link->gpu);
    return *handle ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

/* From the span to itself. An image has only one. */
static struct copy copy_of(cl_mem root, const struct span *span)
{
    size_t size = span->end - span->start;
    const struct image *image = &root->image;
    if (!memory_is_image(root)) {
        struct place place = {root, NULL, span->start, size, size};
        return (struct copy){place, place, {size, 1, 1}};
    }
    struct place place = {root, NULL, 0, image->row_pitch, image->slice_pitch};
    return (struct copy){place,
                         place,
                         {image->extent[0] * image->descriptor.format.pixel_size, image->extent[1],
                          image->extent[2]}};
}

static cl_int download(cl_mem root, struct span *span)
{
    const struct gpu_link *link = &root->context->links[__builtin_ctzll(span->holders) - 1];
    gpu_enter(link->gpu);
    struct copy copy = copy_of(root, span);
    copy.to =
        (struct place){NULL, root->data, copy.to.offset, copy.to.row_pitch, copy.to.slice_pitch};
    cl_int status = gpu_transfer_copy(link, &copy, NULL);
    gpu_leave(link->gpu);
    if (status == CL_SUCCESS)
        span->holders |= HOST;
    return status;
}

/* A blocking write may return once the driver has its own copy, and the rest of the transfer
 * would then count as the next command's. */
static cl_int upload(cl_mem root, struct span *span, const struct gpu_link *link)
{
    gpu_enter(link->gpu);
    struct copy copy = copy_of(root, span);
    copy.from =
        (struct place){NULL, root->data, copy.to.offset, copy.to.row_pitch, copy.to.slice_pitch};
    cl_int status = gpu_transfer_copy(link, &copy, NULL);
    gpu_leave(link->gpu);
    if (status == CL_SUCCESS)
        span->holders |= bit_of(link);
    return status;
}

static cl_int fetch(cl_mem root, struct span *span, const struct gpu_link *link)
{
    if (span->holders & bit_of(link))
        return CL_SUCCESS;
    cl_int status = span->holders & HOST ? CL_SUCCESS : download(root, span);
    return status == CL_SUCCESS && link ? upload(root, span, link) : status;
}

static cl_int acquire_range(cl_mem root, size_t start, size_t end, enum access access,
                            const struct gpu_link *link)
{
    struct spans *spans = &root->replicas->spans;
    size_t first, last;
    if (!spans_isolate(spans, start, end, &first, &last))
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status = CL_SUCCESS;
    for (size_t i = first; i < last && access != ACCESS_OVERWRITE && status == CL_SUCCESS; i++)
        status = fetch(root, &spans->items[i], link);
    for (size_t i = first; i < last && access != ACCESS_READ && status == CL_SUCCESS; i++)
        spans->items[i].holders = bit_of(link);
    spans_merge(spans);
    return status;
}

static cl_int acquire_svm(cl_mem root, bool for_gpu)
{
    if (root->replicas->is_on_gpu == for_gpu)
        return CL_SUCCESS;
    cl_int status = for_gpu ? gpu_svm_unmap(root) : gpu_svm_map(root);
    if (status == CL_SUCCESS)
        root->replicas->is_on_gpu = for_gpu;
    return status;
}

static cl_int acquire_copy(cl_mem root, const struct use *use, const struct gpu_link *link)
{
    size_t start = use->buffer->origin + use->offset;
    cl_int status = link ? create_handle(root, link) : CL_SUCCESS;
    bool spares_some = use->access == ACCESS_OVERWRITE && use->size < root->size;
    if (status == CL_SUCCESS && use->size > 0 && memory_is_image(root))
        status =
            acquire_range(root, 0, root->size, spares_some ? ACCESS_MODIFY : use->access, link);
    else if (status == CL_SUCCESS && use->size > 0)
        status = acquire_range(root, start, start + use->size, use->access, link);
    return status;
}

cl_int replicas_acquire(const struct use *use, const struct gpu_link *link)
{
    cl_mem root = memory_root(use->buffer);
    pthread_mutex_lock(&root->replicas->lock);
    cl_int status = root->svm_link ? acquire_svm(root, link) : acquire_copy(root, use, link);
    pthread_mutex_unlock(&root->replicas->lock);
    return status;
}

bool replicas_are_current(const struct use *use, const struct gpu_link *link)
{
    struct replicas *replicas = memory_root(use->buffer)->replicas;
    size_t start = use->buffer->origin + use->offset;
    pthread_mutex_lock(&replicas->lock);
    uint64_t holders = spans_holders(&replicas->spans, start, start + use->size);
    pthread_mutex_unlock(&replicas->lock);
    return holders & bit_of(link);
}

cl_int replicas_create_part(cl_mem buffer, const struct gpu_link *link)
{
    pthread_mutex_lock(&buffer->parent->replicas->lock);
    cl_int status = create_handle(buffer, link);
    pthread_mutex_unlock(&buffer->parent->replicas->lock);
    return status;
}

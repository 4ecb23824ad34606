/* The entry points of features that no device advertises. The ICD loader calls through the
 * dispatch table without looking, so each must exist and return its proper error. */
#include "runtime-loader/api/object.h"

/* The API fixes these signatures. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

/* Returns `error`, unless the handle itself is wrong. */
static cl_int refuse(const void *handle, enum object_kind kind, cl_int error)
{
    if (object_is(handle, kind))
        return error;
    switch (kind) {
    case OBJECT_DEVICE:
        return CL_INVALID_DEVICE;
    case OBJECT_QUEUE:
        return CL_INVALID_COMMAND_QUEUE;
    case OBJECT_PROGRAM:
        return CL_INVALID_PROGRAM;
    case OBJECT_KERNEL:
        return CL_INVALID_KERNEL;
    default:
        return CL_INVALID_CONTEXT;
    }
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint num_entries, cl_image_format *formats,
                                  cl_uint *num_image_formats)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER ||
        (formats && num_entries == 0))
        return CL_INVALID_VALUE;
    if (num_image_formats)
        *num_image_formats = 0;
    return CL_SUCCESS;
}

/* Images and samplers. None can be created, so no handle is one. */

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_ret)
{
    return CL_INVALID_MEM_OBJECT;
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch, cl_uint num_events,
                        const cl_event *wait_list, cl_event *event, cl_int *errcode)
{
    return api_result(NULL, refuse(queue, OBJECT_QUEUE, CL_INVALID_MEM_OBJECT), errcode);
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return CL_INVALID_SAMPLER;
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return CL_INVALID_SAMPLER;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value,
                        size_t *size_ret)
{
    return CL_INVALID_SAMPLER;
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc, cl_uint num_events,
                             const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int
clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[],
                 void(CL_CALLBACK *pfn_free_func)(cl_command_queue queue, cl_uint num_svm_pointers,
                                                  void *svm_pointers[], void *user_data),
                 void *user_data, cl_uint num_events, const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events, const cl_event *wait_list,
                       cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event)
{
    return refuse(queue, OBJECT_QUEUE, CL_INVALID_OPERATION);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    return refuse(kernel, OBJECT_KERNEL, CL_INVALID_OPERATION);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void *value)
{
    return refuse(kernel, OBJECT_KERNEL, CL_INVALID_OPERATION);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_value_size, const void *input_value, size_t size,
                               void *value, size_t *size_ret)
{
    return refuse(kernel, OBJECT_KERNEL, CL_INVALID_OPERATION);
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel in_kernel, cl_device_id in_device,
                                  cl_kernel_sub_group_info name, size_t input_value_size,
                                  const void *input_value, size_t size, void *value,
                                  size_t *size_ret)
{
    return refuse(in_kernel, OBJECT_KERNEL, CL_INVALID_OPERATION);
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode)
{
    return api_result(NULL, refuse(source_kernel, OBJECT_KERNEL, CL_INVALID_OPERATION), errcode);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode)
{
    return api_result(NULL, refuse(context, OBJECT_CONTEXT, CL_INVALID_OPERATION), errcode);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)

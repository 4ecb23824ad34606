/* Launching a kernel in whichever of its forms is best. Our platform and the pack layer share this.
 * Every handle here is the driver's own. */
#ifndef IOC_RUNTIME_GPU_FORMS_H
#define IOC_RUNTIME_GPU_FORMS_H

#include "runtime-loader/core/device.h"
#include "runtime-loader/gpu/code.h"

struct gpu_forms_device {
    cl_context context;
    cl_device_id handle;
    struct driver_forms forms;
};

/* Returns NULL if the container has none for `slice`, which must outlive the result. The driver is
 * given their code when a launch first needs it. */
struct gpu_forms *gpu_forms_create(const struct gpu_forms_device *device,
                                   const struct container *container,
                                   const struct container_slice *slice);
void gpu_forms_destroy(struct gpu_forms *forms);

struct form_argument {
    size_t size; /* these two are as for clSetKernelArg */
    const void *value;
    const void *owner; /* of a buffer: anything that is the same for all of one allocation */
    size_t start, end; /* in that */
};

struct form_launch {
    const struct container_kernel *info;   /* one of the slice's */
    cl_kernel kernel;                      /* with its arguments set */
    const struct form_argument *arguments; /* NULL if they are not all known, or one is in SVM */
    const struct ndrange *range;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
};

/* Stands for clEnqueueNDRangeKernel. `forms` may be NULL. */
cl_int gpu_forms_enqueue(struct gpu_forms *forms, const struct form_launch *launch);

bool gpu_forms_exist(const struct gpu_forms *forms, const struct container_kernel *info);

/* A bit for each argument whose value would be worth building forms for. */
uint32_t gpu_forms_worth_knowing(const struct gpu_forms *forms,
                                 const struct container_kernel *info);

#endif

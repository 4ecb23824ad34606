/* Giving our code to a vendor's driver. Every handle here is the driver's own. */
#ifndef IOC_RUNTIME_GPU_CODE_H
#define IOC_RUNTIME_GPU_CODE_H

#include "runtime-loader/gpu/arch.h"

/* The portable forms that a device takes. */
struct driver_forms {
    bool takes_spir;
    cl_api_clCreateProgramWithIL create_with_il; /* NULL if it takes no SPIR-V */
};

struct driver_forms driver_forms_of(cl_platform_id platform, cl_device_id device);

/* As gpu_arch_rank(), but zero for a form that the device does not take. */
unsigned driver_rank(const struct gpu_identity *arch, const struct driver_forms *forms,
                     const struct container_slice *slice);

/* The best slice that comes after `tried`, which may be NULL, by rank and then by position. */
const struct container_slice *driver_next_slice(const struct gpu_identity *arch,
                                                const struct driver_forms *forms,
                                                const struct container *container,
                                                const struct container_slice *tried);

/* Gives each device the slice. It is then to be built with the options below. */
cl_program driver_create_program(cl_context context, const cl_device_id *devices, cl_uint count,
                                 const struct driver_forms *forms,
                                 const struct container_slice *slice, cl_int *status);
const char *driver_options_for(const struct container_slice *slice);

#endif

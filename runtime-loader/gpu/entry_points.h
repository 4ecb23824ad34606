/* The functions of a vendor's driver. */
#ifndef IOC_RUNTIME_GPU_ENTRY_POINTS_H
#define IOC_RUNTIME_GPU_ENTRY_POINTS_H

#include "runtime-loader/base/opencl.h"

#include <stdbool.h>

/* `handle` is any of the driver's own. */
const cl_icd_dispatch *driver_of(const void *handle);

/* Must come before any other use of a platform. `look_up` is its clGetExtensionFunctionAddress. */
void driver_ask_for_entry_points(cl_platform_id platform, void *(*look_up)(const char *name));

/* Whether it has those that every use of a GPU needs. */
bool driver_has_entry_points(const cl_icd_dispatch *driver);

#endif

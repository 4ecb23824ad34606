/* Asking a vendor's driver about itself. Every handle here is the driver's own. */
#ifndef IOC_RUNTIME_GPU_QUERY_H
#define IOC_RUNTIME_GPU_QUERY_H

#include "runtime-loader/gpu/entry_points.h"

#include <stdbool.h>

/* Zero if the driver does not answer. */
cl_ulong driver_device_number(cl_device_id device, cl_device_info name);

/* The caller frees the text. NULL if the driver does not answer. */
char *driver_device_text(cl_device_id device, cl_device_info name);

bool driver_has_extension(cl_device_id device, const char *name);

/* An older driver's dispatch table is shorter than ours, so this comes before reading the rest. */
bool driver_has_version(cl_device_id device, const char *wanted);

/* Whether IOC_GPU_LOG asks for lines on standard error. */
bool gpu_log_is_on(void);

#endif

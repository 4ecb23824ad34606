/* Sub-devices of the CPU. Each is some of its parent's processors, with threads of its own. */
#ifndef IOC_RUNTIME_API_SUB_DEVICE_H
#define IOC_RUNTIME_API_SUB_DEVICE_H

#include "runtime-loader/core/device.h"
#include "runtime-loader/system/thread.h"

/* Of the CPU device, or of a sub-device. */
struct processors device_processors(cl_device_id device);

/* Starts a sub-device's threads unless they are running. */
bool sub_device_start(cl_device_id device);

/* Answers a query about the partitions of the CPU device or of a sub-device. */
cl_int sub_device_answer(cl_device_id device, cl_device_info name, struct query query);

#endif

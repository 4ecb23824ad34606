#include "runtime-loader/core/context.h"

int device_exact_index(const cl_device_id *devices, cl_uint count, cl_device_id device)
{
    for (cl_uint i = 0; i < count; i++) {
        if (devices[i] == device)
            return (int)i;
    }
    return -1;
}

int device_index(const cl_device_id *devices, cl_uint count, cl_device_id device)
{
    int index = device_exact_index(devices, count, device);
    while (index < 0 && object_is(device, OBJECT_DEVICE) && device->parent) {
        device = device->parent;
        index = device_exact_index(devices, count, device);
    }
    return index;
}

void context_report(cl_context context, const char *message)
{
    if (context->notify)
        context->notify(message, NULL, 0, context->user_data);
}

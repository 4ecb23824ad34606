#ifndef IOC_RUNTIME_BASE_ARGUMENT_INFO_H
#define IOC_RUNTIME_BASE_ARGUMENT_INFO_H

#include "container/container.h"
#include "runtime-loader/base/query.h"

/* As clGetKernelArgInfo does. */
cl_int answer_about_argument(const struct container_arg *arg, cl_kernel_arg_info name,
                             struct query query);

#endif

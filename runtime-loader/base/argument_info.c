#include "runtime-loader/base/argument_info.h"

static cl_kernel_arg_address_qualifier address_of(const struct container_arg *arg)
{
    switch (arg->kind) {
    case CONTAINER_ARG_GLOBAL:
    case CONTAINER_ARG_IMAGE:
        return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case CONTAINER_ARG_CONSTANT:
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case CONTAINER_ARG_LOCAL:
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    }
}

static cl_kernel_arg_access_qualifier access_of(const struct container_arg *arg)
{
    switch (arg->access) {
    case CONTAINER_ACCESS_READ:
        return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    case CONTAINER_ACCESS_WRITE:
        return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    case CONTAINER_ACCESS_READ_WRITE:
        return CL_KERNEL_ARG_ACCESS_READ_WRITE;
    default:
        return CL_KERNEL_ARG_ACCESS_NONE;
    }
}

static cl_kernel_arg_type_qualifier qualifiers_of(const struct container_arg *arg)
{
    return (arg->qualifiers & CONTAINER_QUALIFIER_CONST ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (arg->qualifiers & CONTAINER_QUALIFIER_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (arg->qualifiers & CONTAINER_QUALIFIER_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
           (arg->kind == CONTAINER_ARG_PIPE ? CL_KERNEL_ARG_TYPE_PIPE : 0);
}

cl_int answer_about_argument(const struct container_arg *arg, cl_kernel_arg_info name,
                             struct query query)
{
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer_uint(query, address_of(arg));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer_uint(query, access_of(arg));
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_string(query, arg->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer_ulong(query, qualifiers_of(arg));
    case CL_KERNEL_ARG_NAME:
        return answer_string(query, arg->name);
    default:
        return CL_INVALID_VALUE;
    }
}

/* The OpenCL API as data: each function, its parameters and their types. generate_api.py fills
 * these tables from the system's headers. The layer reads them to know what to record, and the
 * command to decode it. */
#ifndef IOC_TOOLS_TRACE_API_H
#define IOC_TOOLS_TRACE_API_H

#include "runtime-loader/base/opencl.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum kind {
    KIND_PLATFORM,
    KIND_DEVICE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_BUFFER, /* as the type of a parameter, any memory object */
    KIND_IMAGE,
    KIND_PIPE,
    KIND_SVM,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
    KIND_COUNT
};

enum api_form {
    API_VOID,
    API_UNSIGNED,
    API_SIGNED,
    API_POINTER,
    API_ERROR,
    API_HANDLE,
    API_ENUM,
    API_FLAGS,
    API_VERSION,
    API_NAME_VERSION,
    API_IMAGE_FORMAT,
    API_IMAGE_DESC,
    /* The rest are read as a whole, not element by element. */
    API_TEXT,
    API_BYTES,
    API_PROPERTIES,
    API_ANSWER,    /* its type follows from param_name */
    API_KERNEL_ARG /* its type follows from the kernel */
};

struct api_constant {
    const char *name;
    int64_t value;
    const struct api_type *holds; /* for a query or a property; NULL for an unsigned number */
};

struct api_type {
    enum api_form form;
    unsigned size;
    enum kind kind;
    const struct api_constant *constants; /* ends with one that has no name */
};

enum api_passing {
    API_VALUE,
    API_IN, /* it points to something that the call reads */
    API_OUT /* it points to something that the call writes */
};

/* How much a parameter points to. */
enum api_extent {
    API_FIXED,     /* `count` elements */
    API_COUNTED,   /* as many elements as the parameter at `count` says */
    API_SIZED,     /* as many bytes as the parameter at `count` says */
    API_STRING,    /* up to a NUL */
    API_STRINGS,   /* as many strings as the parameter at `count` says */
    API_PAIRS,     /* keys and values, up to a zero key */
    API_TERMINATED /* elements up to a zero */
};

struct api_parameter {
    const char *name;
    const struct api_type *type;
    enum api_passing passing;
    enum api_extent extent;
    int count;
};

enum api_role {
    API_OTHER,
    API_CREATE,
    API_RETAIN,
    API_RELEASE,
    API_ENQUEUE /* its first parameter is a queue, and it can return an event */
};

struct api_function {
    const char *name;
    enum api_role role;
    const struct api_type *result;
    /* The positions of errcode_ret, event, blocking_*, param_name, and the parameter that returns
     * how much of an array there is to fill; -1 for none. */
    int error_at, event_at, blocking_at, query_at, filled_at;
    int parameter_count;
    const struct api_parameter *parameters;
};

#include "api_ids.h"

extern const struct api_function api_functions[API_COUNT];

/* Reads an unsigned number of up to 8 bytes, at any alignment, on a little-endian machine. */
static inline uint64_t api_number(const void *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size < sizeof number ? size : sizeof number);
    return number;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif

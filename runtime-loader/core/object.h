/* What every API object starts with, and the helpers that every entry point needs. */
#ifndef IOC_RUNTIME_CORE_OBJECT_H
#define IOC_RUNTIME_CORE_OBJECT_H

#include "runtime-loader/base/query.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Unlikely values, so that a stray pointer is seldom taken for an object. */
enum object_kind {
    OBJECT_DESTROYED = 0,
    OBJECT_PLATFORM = 0x10c0b1e0,
    OBJECT_DEVICE = 0x10c0b1e1,
    OBJECT_CONTEXT = 0x10c0b1e2,
    OBJECT_QUEUE = 0x10c0b1e3,
    OBJECT_BUFFER = 0x10c0b1e4,
    OBJECT_PROGRAM = 0x10c0b1e5,
    OBJECT_KERNEL = 0x10c0b1e6,
    OBJECT_EVENT = 0x10c0b1e7,
    OBJECT_SAMPLER = 0x10c0b1e8,
    OBJECT_COMMAND_BUFFER = 0x10c0b1e9
};

struct object {
    const cl_icd_dispatch *dispatch; /* first, as cl_khr_icd requires */
    enum object_kind kind;
    /* The application's references in the low half, and the runtime's own holds in the high half,
     * so that one release too many is an error and cannot free what a command still uses. */
    _Atomic uint64_t references;
    void (*destroy)(void *self);
};

struct api_dispatch {
    cl_icd_dispatch table;
#if !HEADERS_HAVE_3_1
    void *suggested_local_work_size; /* the slot that OpenCL 3.1 appends */
#endif
};

/* The one thing that this folder takes from api/: every handle must start with its address. */
extern const struct api_dispatch api_dispatch;

/* The object starts with one reference, the application's. */
void object_init(struct object *object, enum object_kind kind, void (*destroy)(void *self));

static inline bool object_is(const void *handle, enum object_kind kind)
{
    return handle && ((const struct object *)handle)->kind == kind;
}

/* The application's references. Both return false for a handle that is not of this kind. */
bool object_retain(void *handle, enum object_kind kind);
bool object_release(void *handle, enum object_kind kind);
bool object_is_referenced(const void *handle);
cl_uint object_reference_count(const void *handle);

/* The runtime's holds. object_try_hold() fails if the object's destruction has begun. */
void object_hold(void *handle);
bool object_try_hold(void *handle);
bool object_is_alive(const void *handle);
void object_drop(void *handle);
uint32_t object_hold_count(const void *handle);

/* Ends a function that creates something. Returns `result`, or NULL if `status` is an error. */
static inline void *api_result(void *result, cl_int status, cl_int *errcode)
{
    if (errcode)
        *errcode = status;
    return status == CL_SUCCESS ? result : NULL;
}

#endif

/* The program binary: what `ioc -ir` writes and clCreateProgramWithBinary reads.
 * docs/binary-format.md gives the bytes. */
#ifndef IOC_CONTAINER_CONTAINER_H
#define IOC_CONTAINER_CONTAINER_H

#include <stddef.h>
#include <stdint.h>

/* The values of these enumerations are stored in binaries: append only. */

enum container_slice_kind {
    CONTAINER_SLICE_CPU = 1,   /* a shared object that follows container/cpu_abi.h */
    CONTAINER_SLICE_LLVM = 2,  /* portable LLVM bitcode, not yet linked or compiled to a device */
    CONTAINER_SLICE_INTEL = 3, /* a program binary of Intel's graphics driver */
    CONTAINER_SLICE_PTX = 4,
    CONTAINER_SLICE_CUBIN = 5,
    CONTAINER_SLICE_AMD = 6, /* an HSA code object */
    CONTAINER_SLICE_SPIRV = 7,
    CONTAINER_SLICE_SPIR = 8, /* SPIR 1.2 */
    CONTAINER_SLICE_FORMS = 9 /* a container of other forms of the target's kernels */
};

enum container_binary_type {
    CONTAINER_EXECUTABLE = 1,
    CONTAINER_OBJECT = 2,
    CONTAINER_LIBRARY = 3
};

enum container_arg_kind {
    CONTAINER_ARG_VALUE = 1,
    CONTAINER_ARG_GLOBAL = 2,
    CONTAINER_ARG_CONSTANT = 3,
    CONTAINER_ARG_LOCAL = 4,
    CONTAINER_ARG_IMAGE = 5,
    CONTAINER_ARG_SAMPLER = 6,
    CONTAINER_ARG_PIPE = 7,
    CONTAINER_ARG_QUEUE = 8,
    CONTAINER_ARG_BLOCK = 9 /* its kernel is for other kernels to enqueue, not for the host */
};

enum container_arg_access {
    CONTAINER_ACCESS_NONE = 0,
    CONTAINER_ACCESS_READ = 1,
    CONTAINER_ACCESS_WRITE = 2,
    CONTAINER_ACCESS_READ_WRITE = 3
};

enum container_arg_qualifier {
    CONTAINER_QUALIFIER_CONST = 1,
    CONTAINER_QUALIFIER_RESTRICT = 2,
    CONTAINER_QUALIFIER_VOLATILE = 4
};

/* What the compiler found that a kernel may do with a buffer through one argument. */
enum container_arg_use {
    CONTAINER_USE_KNOWN = 1, /* without it, the other bits say nothing */
    CONTAINER_USE_READ = 2,
    CONTAINER_USE_WRITE = 4,
    CONTAINER_USE_ESCAPE = 8 /* the address could not be followed, so it may do anything */
};

struct container_arg {
    const char *name;
    const char *type_name; /* as clGetKernelArgInfo gives it, such as "float4*" */
    uint32_t kind;         /* enum container_arg_kind */
    uint32_t access;       /* enum container_arg_access */
    uint32_t qualifiers;   /* bits of enum container_arg_qualifier */
    uint32_t size;         /* bytes of a value; 8 for every other kind */
    uint32_t use;          /* bits of enum container_arg_use */
};

enum {
    CONTAINER_FORMS_VERSION = 1,   /* the ABI version of a slice of forms */
    CONTAINER_FORM_ALIGNMENT = 16, /* that a form takes each buffer to have */
    CONTAINER_MOST_KNOWN = 32
};

enum container_form_flag {
    CONTAINER_FORM_ANY_GROUP = 1, /* the kernel cannot tell what its work-groups are */
    CONTAINER_FORM_SAME_BITS = 2, /* so a choice by timing cannot change a result */
    CONTAINER_FORM_ONE_WARP = 4   /* is all that a group may have, so its barriers cost nothing */
};

/* How a GPU's kernel stands in for one of the program's. docs/binary-format.md has the terms. */
struct container_form {
    const char *origin;    /* NULL unless the kernel is a form */
    uint32_t factors[2];   /* a work-item does the work of so many, along x and y */
    uint32_t local_copies; /* of the memory of each `local` argument */
    uint32_t flags;        /* bits of enum container_form_flag */
    uint32_t warp_width;   /* neighbours along x that should share a warp; the rest are along y */
    /* For each compute unit, in a launch that it suits. The second is 0 if there is no limit. */
    uint32_t fewest_threads, most_threads;
    uint32_t worth_knowing;               /* a bit for each argument */
    uint8_t values[CONTAINER_MOST_KNOWN]; /* that arguments must have; 0 for any */
};

struct container_kernel {
    const char *name;
    const char *attributes; /* as CL_KERNEL_ATTRIBUTES gives them */
    const struct container_arg *args;
    uint32_t arg_count;
    uint32_t required_group_size[3]; /* zeros unless reqd_work_group_size is given */
    uint32_t max_group_size;
    uint32_t simd_width;   /* work-items in one vector register; 1 if not vectorised */
    uint64_t local_size;   /* bytes of `local` variables, without the arguments */
    uint64_t private_size; /* bytes for each work-item */
    uint64_t spill_size;
    struct container_form form;
};

/* The program for one target. Each slice describes its own kernels, since the source may
 * declare different ones for different targets. */
struct container_slice {
    uint32_t kind;        /* enum container_slice_kind; readers pass over kinds they don't know */
    uint32_t abi_version; /* CPU_ABI_VERSION for a CPU slice */
    const char *target;   /* "sse42", "avx", "avx2" or "avx512" for a CPU slice */
    const struct container_kernel *kernels;
    uint32_t kernel_count;
    const void *code;
    size_t code_size;
    uint64_t variable_size; /* bytes of program-scope variables; a CPU slice's code has its own */
};

struct container {
    uint32_t binary_type; /* enum container_binary_type */
    const struct container_slice *slices;
    uint32_t slice_count;
};

enum container_status {
    CONTAINER_OK,
    CONTAINER_NOT_OURS,
    CONTAINER_TOO_NEW,
    CONTAINER_DAMAGED,
    CONTAINER_NO_MEMORY
};

/* Returns the bytes in memory that the caller frees, or NULL if memory ran out. */
void *container_write(const struct container *container, size_t *size);

/* Checks and parses `bytes`. The result owns a copy of all that it points to. */
enum container_status container_read(const void *bytes, size_t size, struct container **result);
void container_destroy(struct container *container);

const char *container_status_text(enum container_status status);

#endif

/* The interface between the API objects and a device. The API layer checks every argument and
 * orders the commands; a device loads code and carries commands out. */
#ifndef IOC_RUNTIME_CORE_DEVICE_H
#define IOC_RUNTIME_CORE_DEVICE_H

#include "container/container.h"
#include "runtime-loader/core/object.h"
#include "runtime-loader/source/compiler.h"

/* The kind of an argument that a GPU's driver does not describe. Such an argument, and a value
 * whose size the driver keeps to itself, has size zero. */
enum {
    ARG_UNKNOWN = 0
};

/* A slice loaded on a device. Each device extends this with what it needs. */
struct module {
    const struct container_slice *slice;
    size_t variable_size; /* bytes of program-scope variables in global memory */
    bool allows_non_uniform_groups;
    bool enqueues; /* its kernels use queues on the device */
};

struct kernel_code {
    const struct module *module;
    const struct container_kernel *info; /* one of module->slice->kernels */
};

/* What clSetKernelArg stored. */
struct argument {
    uint32_t kind; /* enum container_arg_kind; zero until it is set */
    size_t size;   /* of a value, or of the memory of a `local` argument */
    void *value;   /* CONTAINER_ARG_VALUE */
    cl_mem buffer; /* a buffer, image or pipe, or what an SVM pointer points into; may be NULL */
    /* A sampler's word, or an SVM pointer's offset in `buffer`. With no buffer, a pointer that is
     * not into shared virtual memory. Otherwise zero. */
    uint64_t word;
    bool may_be_bare;       /* such a pointer is allowed */
    cl_command_queue queue; /* CONTAINER_ARG_QUEUE */
};

/* Unused dimensions have offset 0 and sizes 1. */
struct ndrange {
    cl_uint dimensions;
    size_t offset[3];
    size_t global[3];
    size_t local[3]; /* zeros if the device is to choose */
};

/* One side of a copy: rows of bytes in a buffer or, if `buffer` is NULL, in host memory. */
struct place {
    cl_mem buffer;
    void *host;
    size_t offset;
    size_t row_pitch;
    size_t slice_pitch;
};

struct copy {
    struct place to;
    struct place from;
    size_t region[3]; /* bytes, rows, slices */
};

enum {
    MAX_PATTERN_SIZE = sizeof(cl_long16)
};

/* Only an image's has more than one row. */
struct fill {
    struct place to;
    size_t row_size, row_count; /* bytes in a row, and rows in a slice */
    size_t size;                /* of all rows together; never zero */
    size_t pattern_size;
    unsigned char pattern[MAX_PATTERN_SIZE];
};

/* A function of the host's, such as a native kernel. What it needs may follow it. */
struct call {
    cl_int (*run)(struct call *call, cl_command_queue queue);
};

enum command_kind {
    COMMAND_ORDER_ONLY, /* markers, barriers, and whatever moves no data */
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_LAUNCH,
    COMMAND_CALL
};

enum access {
    ACCESS_READ,
    ACCESS_MODIFY,
    ACCESS_OVERWRITE /* the old contents do not matter */
};

/* Bytes of a buffer that a command touches. */
struct use {
    cl_mem buffer;
    size_t offset, size;
    enum access access;
};

struct command {
    enum command_kind kind;
    void *details; /* a struct copy, fill or call, or what prepare_launch() wrote */
    cl_command_queue queue;

    /* Only in a context with GPUs. */
    struct use *uses; /* a copy's source comes first */
    cl_uint use_count;
    bool on_host;      /* it works on host memory, whatever the queue's device */
    bool may_run_on;   /* a launch whose end nobody watches, and that another follows at once */
    cl_ulong duration; /* nanoseconds by the GPU's own clock, or zero */
};

enum target_level {
    TARGET_ISA,
    TARGET_PORTABLE /* a form that the driver goes on to compile */
};

struct image;

struct device_ops {
    cl_int (*get_info)(cl_device_id device, cl_device_info name, struct query query);

    /* Gives the options that make ioc compile for this device. Returns false if none do. */
    bool (*compiler_target)(cl_device_id device, enum target_level level,
                            const char *options[TARGET_OPTION_COUNT]);

    /* Higher is better, and zero means that the slice is for another processor. */
    unsigned (*rank)(void *device, const struct container_slice *slice);

    /* Loads the best slice of `container`, which must outlive the module. On failure it may set
     * `why` to a message that the caller frees. */
    cl_int (*load)(cl_context context, cl_device_id device, const struct container *container,
                   struct module **module, char **why);
    void (*unload)(struct module *module);

    /* Says that a module is what `job` built, as `binary`, which outlives it. May be NULL. */
    void (*note_origin)(struct module *module, const struct compilation *job,
                        const struct bytes *binary);

    /* prepare_launch() records all that a launch needs in launch_size() bytes at `details`, since
     * the application may change the arguments as soon as the command is enqueued. */
    size_t (*launch_size)(struct kernel_code code, const struct argument *arguments);
    cl_int (*prepare_launch)(struct kernel_code code, const struct argument *arguments,
                             const struct ndrange *range, void *details);

    /* Returns when the command has ended, unless it may run on. Any thread may call it. */
    cl_int (*execute)(cl_device_id device, struct command *command);

    /* The rest are NULL for a device with no driver behind it. */

    /* Readies the device for a queue in this context. */
    cl_int (*open)(cl_context context, cl_device_id device);

    /* Like load(), for a binary that is not a container. */
    cl_int (*load_native)(cl_context context, cl_device_id device, const struct bytes *binary,
                          struct module **module, char **why);

    /* Builds source with the driver's compiler, and adds to the job's results. */
    cl_int (*build_native)(cl_context context, cl_device_id device, struct compilation *job,
                           struct module **module);

    /* Whether it can hold an image of this shape and format, or else the error. */
    cl_int (*check_image)(cl_context context, cl_device_id device, const struct image *image,
                          cl_mem_flags flags);

    /* The size of a kernel's sub-groups, or 0 if the device has none. */
    size_t (*sub_group_size)(struct kernel_code code);

    /* What the driver makes of a value for an argument of size zero. */
    cl_int (*check_argument)(struct kernel_code code, cl_uint index, size_t size,
                             const void *value);
};

/* The tags of the API's handles are fixed by the Khronos headers. */
struct _cl_device_id { // NOLINT(bugprone-reserved-identifier)
    struct object object;
    const struct device_ops *ops;
    cl_device_type type;
    const char *extensions; /* those that do not depend on the compiler */
    size_t max_group_size;
    size_t max_item_sizes[3];
    cl_ulong local_memory_size;
    cl_ulong max_buffer_size;
    size_t buffer_alignment;
    bool has_images, has_svm, has_own_compiler;
    bool understates_kernel_limit; /* a kernel may take larger groups than it says */
    struct runner *runner;         /* runs its queues; if NULL, the pool does */
    cl_device_id parent;           /* NULL unless it is a sub-device */
    struct pool *pool;             /* a sub-device's own threads, once it has a queue */
};

#endif

/* The GPU back ends: portable IR to a vendor's own binary format. */
#ifndef IOC_CODEGEN_GPU_GPU_H
#define IOC_CODEGEN_GPU_GPU_H

#include "container/container.h"
#include "ir/build_options.h"
#include "support/advice.h"
#include "support/arena.h"
#include "support/diag.h"
#include "targets/device.h"

#include <llvm-c/Types.h>

struct gpu_job {
    const struct gpu_arch *arch;
    const struct build_options *options;
    bool wants_listing, wants_llvm;
    bool wants_bitcode;  /* only with `wants_listing` */
    struct arena *arena; /* holds all of the result but its texts */
    struct diag *diag;   /* its `sources` has the text for listings */
};

/* What the work-groups on one core share. NVIDIA calls it a multiprocessor, AMD a compute unit or
 * work-group processor, and Intel a subslice or Xe-core. */
struct gpu_core {
    unsigned parts;              /* each has its own registers and threads */
    unsigned threads;            /* of a part; 0 if this is not known */
    unsigned registers, granule; /* of a part, and the unit in which a thread gets them */
    unsigned groups, local_kib, banks;
};

enum gpu_limit { // NOLINT(performance-enum-size): C has no other size
    GPU_BY_REGISTERS,
    GPU_BY_LOCAL_MEMORY,
    GPU_BY_GROUP_SIZE
};

/* What one kernel uses, as the output itself records it. */
struct gpu_kernel_report {
    const char *name;
    bool measured; /* false if a missing vendor tool left registers and spills unknown */
    unsigned registers, scalar_registers;
    bool are_allotted;    /* `registers` is what a thread is given, whatever it uses */
    unsigned occupancy;   /* in per cent, or 0 if it is not known */
    enum gpu_limit limit; /* of that */
    advice_list advice;
    unsigned simd_width, max_group_size;
    uint64_t spill_size, local_size, private_size;
    struct text listing; /* if it was asked for */
    struct text ptx;     /* the listing of that too, where `listing` is of the code made from it */

    /* From `inspect` alone: as much as the format records, with "" for an unknown name or type. */
    const struct container_arg *args;
    unsigned arg_count;
};

/* A program in a format that the vendor's driver loads as it is. */
struct gpu_code {
    uint32_t kind; /* enum container_slice_kind */
    struct text bytes;
};

struct gpu_result {
    /* The first is the best, and is what `-ir` writes for this architecture alone. Any other
     * also serves later architectures. */
    struct gpu_code codes[2];
    unsigned code_count;
    LIST(struct gpu_kernel_report) kernels; /* in the module's order */
    struct text llvm;                       /* the last IR before code generation, if asked for */
    struct text bitcode;                    /* of the same, with its source positions */
    struct diag notes;                      /* remarks on what the installed tools cannot do */
};

struct gpu_vendor {
    const char *name;
    const struct gpu_arch *archs;
    unsigned arch_count;
    struct gpu_core (*core_of)(const struct gpu_arch *arch);

    /* Compiles `module`, the front end's IR for job->arch->device, and may change it. Safe to call
     * on several threads, each with its own context. Returns false after reporting. */
    bool (*compile)(LLVMModuleRef module, const struct gpu_job *job, struct gpu_result *result);

    /* Whether `bytes` are in one of this vendor's formats. */
    bool (*recognise)(const void *bytes, size_t size, enum container_slice_kind *kind);

    /* Reads stored code back: its architecture, kernels and resources, and with `wants_listing`
     * their disassembly. job->arch and job->options are NULL. Returns false after reporting. */
    bool (*inspect)(const void *bytes, size_t size, const struct gpu_job *job, const char **arch,
                    struct gpu_result *result);
};

/* Sets the report's occupancy and limit from its other figures. */
void gpu_find_occupancy(const struct gpu_core *core, const uint32_t required_group_size[3],
                        struct gpu_kernel_report *report);
const char *gpu_limit_name(enum gpu_limit limit);

extern const struct gpu_vendor gpu_intel, gpu_nvidia, gpu_amd;

#endif

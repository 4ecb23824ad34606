/* Running a back end for each target. */
#ifndef IOC_IOC_SLICES_H
#define IOC_IOC_SLICES_H

#include "codegen-cpu/cpu.h"
#include "ioc/programs.h"
#include "ir/describe.h"

struct slice {
    const struct target *target;
    const struct program *program; /* for the target's device */

    struct arena arena;
    struct diag diag;
    bool ok;
    ir_kernels kernels;
    uint64_t variable_size; /* not for the CPU */

    struct gpu_result gpu; /* all that a GPU gives */
    struct slice *forms;   /* other forms of its kernels, as a program of their own; or NULL */
    bool holds_forms;
    struct cpu_job *job;
    struct cpu_report report;
    struct text code;
    struct text listing, hot_listing, llvm, bitcode; /* only if the request needs them */
};

/* Takes slices that are zero but for `target` and `program`. Returns false after reporting. */
bool slices_build(struct slice *slices, unsigned count, const struct request *request,
                  struct diag *diag);

/* Whether their binary is in a vendor's own format. */
bool slices_are_bare(const struct slice *slices, unsigned count, bool force_container);

/* Whether the slice at `index` has notes, and no slice before it has the same. */
bool slices_has_new_notes(const struct slice *slices, unsigned index);

/* Returns NULL unless the slice is for a GPU. */
const struct gpu_kernel_report *slice_gpu_report(const struct slice *slice, const char *kernel);
void slice_take_resources(struct container_kernel *kernel, const struct gpu_kernel_report *report);

#endif

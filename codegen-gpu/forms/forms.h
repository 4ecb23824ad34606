/* Forms of a kernel for a GPU: versions in which a work-item does the work of several, or that rely
 * on what the runtime can check of a launch. They are made from portable IR, and are portable IR.
 * docs/gpu-forms.md is the user's view.
 */
#ifndef IOC_CODEGEN_GPU_FORMS_FORMS_H
#define IOC_CODEGEN_GPU_FORMS_FORMS_H

#include "ir/analysis/known.h"
#include "ir/build_options.h"
#include "ir/describe.h"
#include "support/diag.h"

/* The attribute of a form for launches that leave most of the GPU idle. */
#define GPU_FOR_FEW_THREADS "ioc-few-threads"

/* What IOC_GPU_FORMS asks for. */
struct gpu_wishes {
    bool wants_none, wants_bare;
    LIST(struct container_form) forms; /* only their factors */
};

/* Returns false after reporting. */
bool gpu_read_wishes(struct arena *arena, struct gpu_wishes *wishes, struct diag *diag);

struct gpu_forms_job {
    const struct gpu_wishes *wishes;
    const struct build_options *options;
    bool is_for_nvidia;
    struct arena *arena;
    ir_knowns known; /* values that arguments are likely to have */
};

/* Replaces the module's kernels with their forms, and describes those, best first. */
ir_kernels gpu_make_forms(LLVMModuleRef module, const struct gpu_forms_job *job);

/* Returns 0 unless it was built for groups of at most some size. */
unsigned gpu_largest_group_of(const struct container_form *form);

/* For a binary that no runtime of ours will launch: lets each kernel that would gain by it run a
 * form under its own launch, whose surplus work-groups return at once. Consumes `module`. */
LLVMModuleRef gpu_coarsen_in_place(LLVMModuleRef module, const struct gpu_forms_job *job);

#endif

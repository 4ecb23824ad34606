/* The steps from a kernel to its forms. forms.c puts them in order. */
#ifndef IOC_CODEGEN_GPU_FORMS_STEPS_H
#define IOC_CODEGEN_GPU_FORMS_STEPS_H

#include "codegen-gpu/forms/forms.h"
#include "ir/analysis/dependence.h"

struct gpu_shaper {
    const struct gpu_forms_job *job;
    struct arena *arena;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i32, i64;
};

/* survey.c: what a kernel does that bears on its forms. */

enum gpu_query { // NOLINT(performance-enum-size): C has no other size
    GPU_GLOBAL_ID,
    GPU_GLOBAL_SIZE,
    GPU_GLOBAL_OFFSET,
    GPU_GROUP_ID, /* this and the rest tell of the groups */
    GPU_GROUP_COUNT,
    GPU_LOCAL_ID,
    GPU_LOCAL_SIZE,
    GPU_NO_QUERY
};

/* `dimension` is set to 3 if it is not a constant below that. */
enum gpu_query gpu_query_of(LLVMValueRef value, unsigned *dimension);
LLVMValueRef gpu_ask(const struct gpu_shaper *self, enum gpu_query query, unsigned dimension);

bool gpu_is_barrier(LLVMValueRef instruction);
bool gpu_may_write(LLVMValueRef instruction); /* or have any other effect */
bool gpu_reads(LLVMValueRef instruction);     /* and does no more, to memory that is not private */

struct gpu_survey {
    LLVMValueRef kernel;
    bool sees_groups;
    bool cooperates; /* it has barriers or local memory */
    bool uses_y, has_private_array;
    bool may_round_otherwise; /* in another form */
    ir_values variables;      /* those in local memory */
    unsigned size;
};

/* Makes each kernel one function, with its variables as values. Built-ins stay calls. */
void gpu_flatten(const struct gpu_shaper *self);

/* Returns false if the kernel can have no form. Otherwise it is optimised further, for buffers that
 * are apart and aligned if it `is_apart`. */
bool gpu_survey(const struct gpu_shaper *self, LLVMValueRef kernel, bool is_apart,
                struct gpu_survey *survey);

/* item.c: the work of one work-item, as a function that is told which. */

/* Its parameters are the kernel's, then these, then a pointer for each local variable, and last the
 * distance between the copies of each local variable and argument. All numbers have 32 bits. */
enum {
    GPU_ITEM_ID = 0,     /* global ids along x and y */
    GPU_ITEM_GROUP = 2,  /* likewise */
    GPU_ITEM_EXTENT = 4, /* along each axis: groups, or work-items if it has any group */
    GPU_ITEM_PARTED = 7, /* points to a flag: see gpu_coarsen() */
    GPU_ITEM_VARIABLES = 8
};

/* Of local memory. */
struct gpu_area {
    unsigned pointer, stride; /* parameters */
    unsigned copies;
};

struct gpu_item {
    LLVMValueRef function;
    const struct gpu_survey *survey;
    bool has_any_group;
    unsigned first;              /* the number of the kernel's parameters */
    LIST(struct gpu_area) areas; /* the variables, then the arguments */
};

struct gpu_item gpu_make_item(const struct gpu_shaper *self, const struct gpu_survey *survey,
                              bool has_any_group);
struct gpu_item gpu_copy_item(const struct gpu_shaper *self, const struct gpu_item *item);

static inline LLVMValueRef gpu_item_param(const struct gpu_item *item, unsigned index)
{
    return LLVMGetParam(item->function, item->first + index);
}

/* coarsen.c */

struct gpu_comparison {
    struct ir_dependence differs;
    ir_values guards; /* branches on which the neighbours are expected to agree */
};

/* Finds what differs between neighbours along an axis. Returns false if they cannot run as one. */
bool gpu_compare(const struct gpu_shaper *self, const struct gpu_item *item, unsigned axis,
                 struct gpu_comparison *result);

/* Makes the item do the work of `count` neighbours, whose global ids are one apart if they
 * `are_adjacent`, and otherwise a local size. If they part at a guard, it does nothing but set
 * its flag. Returns false as gpu_compare() does. */
bool gpu_coarsen(const struct gpu_shaper *self, struct gpu_item *item, unsigned axis,
                 unsigned count, bool are_adjacent);

/* known.c */

/* A bit for each argument that bounds a loop, and as a constant would change no result. */
uint32_t gpu_worth_knowing(const struct gpu_shaper *self, LLVMValueRef kernel);

/* Returns NULL unless the job knows one of those. Enters in `common` the values that it puts in. */
LLVMValueRef gpu_copy_with_known(const struct gpu_shaper *self, LLVMValueRef kernel,
                                 struct container_form *common);

/* forms.c: copies what is said of the kernel, and describes any further parameters as `uint`. */
void gpu_copy_metadata(const struct gpu_shaper *self, LLVMValueRef kernel, LLVMValueRef form);

/* plan.c */

typedef LIST(struct container_form) gpu_plan;

/* The forms that are worth building, best first. The first of those `in_place` is the only one. */
gpu_plan gpu_plan_forms(const struct gpu_shaper *self, const struct gpu_item *item, bool in_place);

/* entry.c */

/* Builds a form's work at the builder's position, and a return. `arguments` are those of the
 * kernel, then the extents, then the size of each local argument. Sets the form's `local_copies`.
 * Returns false, having built nothing, if it cannot be done. */
bool gpu_build_entry(const struct gpu_shaper *self, const struct gpu_item *item,
                     struct container_form *form, bool in_place, const LLVMValueRef *arguments);

#endif

/* A slice's assembly and IR, for people. Each kernel opens with its plan and its hot loop. */
#ifndef IOC_CODEGEN_CPU_LISTING_LISTING_H
#define IOC_CODEGEN_CPU_LISTING_LISTING_H

#include "codegen-cpu/listing/code.h"
#include "codegen-cpu/state.h"

/* Two passes, which follow `entry-points`. */
void cpu_mark_versions(struct cpu_build *build, struct cpu_form *form);
void cpu_report_forms(struct cpu_build *build);

/* The version of a region that runs most of its work-items. */
LLVMValueRef cpu_main_version(const struct cpu_form *form, const struct cpu_region *region);
/* The work-items that one call of a version runs. */
unsigned cpu_items_of_version(const struct cpu_form *form, const struct cpu_region *region,
                              LLVMValueRef version);

/* Puts each kernel's functions together, with the form that usually runs first. */
void cpu_order_functions(LLVMModuleRef module, const struct cpu_report *report);

struct cpu_lister {
    const struct cpu_options *options;
    const struct cpu_report *report;
    const struct sources *sources;
    struct text *whole, *hot; /* either may be NULL; `hot` gets the plans and hot loops alone */
};

/* The whole listing still assembles. */
void cpu_list_assembly(const struct cpu_lister *lister, const struct code_assembly *assembly);
/* Leaves the module in order, and with its blocks named. */
void cpu_list_ir(const struct cpu_lister *lister, LLVMModuleRef module);

/* For this folder: opens the kernel if `function` is the first of its own. */
void cpu_open_kernel(const struct cpu_lister *lister, code_functions all,
                     const struct code_function *function, bool is_assembly);

#endif

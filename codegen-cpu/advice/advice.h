/* Advice on a kernel's fastest form. All of it is read from what the passes and the code generator
 * made, so it cannot disagree with them, and none of it changes the code. */
#ifndef IOC_CODEGEN_CPU_ADVICE_ADVICE_H
#define IOC_CODEGEN_CPU_ADVICE_ADVICE_H

#include "codegen-cpu/listing/code.h"
#include "codegen-cpu/state.h"
#include "ir/analysis/shape.h"

/* The pass. It follows `entry-points`. */
void cpu_advise(struct cpu_build *build);

/* Adds registers, spills and loops to the reports, from a batch's assembly. */
void cpu_advise_on_assembly(code_functions functions, const struct cpu_options *options,
                            struct arena *arena, struct cpu_report *report);

/* The rest is for this folder. */

struct adviser {
    struct cpu_build *build;
    struct cpu_kernel_report *report;
    const struct ir_shapes *shapes; /* of one region */
    LLVMValueRef fastest;           /* the version of it that does most of the work */
};

/* Does nothing if `instruction` has no source position. The remedy is a constant. */
void advise(const struct adviser *self, enum advice_kind kind, LLVMValueRef instruction,
            const char *finding, const char *remedy);
/* Returns the name, which has `part` in it, of a built-in that `instruction` is from; or NULL. */
const char *advice_builtin(const struct adviser *self, LLVMValueRef instruction, const char *part);
/* Which of a region's parameters an access is based on; UINT_MAX for none. */
unsigned advice_base(const struct adviser *self, LLVMValueRef access);

void advise_on_gathers(const struct adviser *self);         /* gathers.c */
void advise_on_lanes(const struct adviser *self);           /* lockstep.c */
void advise_on_divergent_loops(const struct adviser *self); /* lockstep.c */
void advice_count_registers(code_functions functions, const struct cpu_options *options,
                            struct cpu_kernel_report *kernel); /* registers.c */

#endif

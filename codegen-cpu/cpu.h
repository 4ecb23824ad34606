/* The CPU back end: portable IR to an x86-64 or AArch64 shared object. */
#ifndef IOC_CODEGEN_CPU_CPU_H
#define IOC_CODEGEN_CPU_CPU_H

#include "container/cpu_abi.h"
#include "ir/analysis/known.h"
#include "ir/describe.h"
#include "ir/sites.h"
#include "support/advice.h"
#include "targets/cpu_isa.h"

#include <stdint.h>

struct cpu_options {
    enum cpu_isa isa;
    bool optimise;                /* false for -cl-opt-disable, which also means one lane */
    bool vectorise;               /* false builds the one-lane form alone */
    unsigned lanes;               /* work-items for each pass; 0 leaves it to the cost model */
    bool debug_info;              /* -g */
    bool check_bounds;            /* -check-bounds, which also means one lane */
    bool flush_denormals;         /* -cl-denorms-are-zero */
    const struct ir_known *known; /* NULL, or sure values. Other kernels may then be left out */
    bool wants_listing, wants_llvm;
    bool wants_hot_listing; /* each kernel's plan and hot loops alone */
    bool wants_hot_llvm;    /* the same, in place of `wants_llvm` */
    bool wants_bitcode;     /* of the final IR, with its source positions */
    bool wants_advice;
    ir_sites sites; /* which the job finds, for advice and listings */
};

/* One iteration of an innermost loop of the generated code, by LLVM's model of a processor. */
struct cpu_loop_estimate {
    struct location where;
    bool is_over_items; /* the kernel has no loop of its own there */
    double cycles;
    unsigned instructions, items;
    const char *model;
};

/* Why a kernel is not vectorised. */
enum cpu_refusal {
    CPU_NOT_REFUSED,
    CPU_REFUSED_UNOPTIMISED,
    CPU_REFUSED_CHECKS_BOUNDS,
    CPU_REFUSED_TURNED_OFF,
    CPU_REFUSED_LARGE_ARRAYS,
    CPU_REFUSED_ENDLESS_LOOP,
    CPU_REFUSED_WAITS,
    CPU_REFUSED_NESTED_AGGREGATE,
    CPU_REFUSED_CALLS,
    /* For these, one lane is faster. */
    CPU_REFUSED_OWN_VECTORS,
    CPU_REFUSED_RAGGED_ROWS,
    CPU_REFUSED_OWN_ROWS,
    CPU_REFUSED_SCATTERS,
    CPU_REFUSED_OWN_RECORDS,
    CPU_REFUSED_TOO_LARGE
};

/* Clauses for people. The remedy is NULL if there is nothing to change. */
const char *cpu_refusal_reason(enum cpu_refusal refusal);
const char *cpu_refusal_remedy(enum cpu_refusal refusal);

/* One way to run a kernel. */
struct cpu_form_report {
    const char *name; /* with which its functions' names start */
    bool is_fallback;
};

/* What became of one kernel. */
struct cpu_kernel_report {
    const char *name;
    unsigned width; /* work-items in one register; 1 if not vectorised */
    unsigned step;  /* work-items in one pass of the widest code: a multiple of `width` */
    enum cpu_refusal refusal;
    struct location where; /* of its cause */
    uint64_t local_size, private_size;

    /* With advice or a listing. */
    LIST(struct cpu_form_report) forms; /* the first is the one that usually runs */
    const char *plan;                   /* lines for people */

    /* With advice or assembly. All are of the main versions of the first form. */
    uint64_t spill_size; /* bytes of vector registers that it stores on the stack */
    unsigned registers, scalar_registers;

    /* With advice alone. */
    advice_list advice;
    LIST(struct cpu_loop_estimate) loops;
    unsigned instructions;             /* of the whole of the first form */
    struct cpu_loop_estimate hot_loop; /* its cycles may be 0 */
    const char *hot_code; /* a line for each of its instructions; NULL if there is none */
};

struct cpu_report {
    LIST(struct cpu_kernel_report) kernels; /* in the module's order */
};

struct cpu_result {
    ir_kernels kernels;
    struct cpu_report report;
    struct text code, listing, hot_listing, llvm, bitcode; /* the caller frees these */
};

enum {
    CPU_MOST_SHARES = 4 /* of a batch's code; its assembly is one more */
};

/* Compiles portable IR, as the front end gives it, to a slice that follows container/cpu_abi.h.
 * Start the job, run each batch and then that batch's shares, on any threads, and finish it.
 * The job lives in `arena`, and the result's report lasts until the job is destroyed. */
struct cpu_job *cpu_job_start(const struct text *bitcode, const struct cpu_options *options,
                              struct arena *arena, const struct diag *diag);
unsigned cpu_job_batch_count(const struct cpu_job *job);
/* Returns how many shares it has. */
unsigned cpu_job_run_batch(struct cpu_job *job, unsigned number);
void cpu_job_run_share(struct cpu_job *job, unsigned batch, unsigned number);
/* Guides to their times. */
uint64_t cpu_job_batch_size(const struct cpu_job *job, unsigned number);
uint64_t cpu_job_share_size(const struct cpu_job *job, unsigned batch, unsigned number);
/* Returns false after reporting to `diag`. */
bool cpu_job_finish(struct cpu_job *job, struct arena *arena, struct cpu_result *result,
                    struct diag *diag);

#endif

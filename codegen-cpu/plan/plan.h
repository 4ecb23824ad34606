/* Choose a kernel's schedule, by legality and cost. Nothing here changes the kernel's code. */
#ifndef IOC_CODEGEN_CPU_PLAN_PLAN_H
#define IOC_CODEGEN_CPU_PLAN_PLAN_H

#include "codegen-cpu/plan/estimate.h"
#include "codegen-cpu/state.h"
#include "ir/analysis/dependence.h"

/* The passes, in the order in which the code is ready for them. */
void cpu_read_wishes(struct cpu_build *build);
void cpu_plan_calls(struct cpu_build *build);
/* Returns a bit for each argument that a variant is to take as apart from the others, or 0. */
uint64_t cpu_plan_apart(struct cpu_build *build, const struct cpu_kernel_state *kernel);
void cpu_plan_forms(struct cpu_build *build, struct cpu_kernel_state *kernel);
void cpu_plan_tiles(struct cpu_build *build, struct cpu_form *form);
void cpu_plan_strips(struct cpu_build *build, struct cpu_form *form);
void cpu_find_obstacles(struct cpu_build *build, struct cpu_form *form);
void cpu_plan_regions(struct cpu_build *build, struct cpu_form *form);
void cpu_plan_worth_knowing(struct cpu_build *build, struct cpu_kernel_state *kernel);
void cpu_plan_one_lane(struct cpu_build *build, struct cpu_kernel_state *kernel);

/* Each appends whole lines. */
void cpu_describe_schedule(const struct cpu_kernel_state *kernel, struct text *out);
void cpu_describe_region(const struct cpu_region *region, unsigned lanes, struct text *out);

/* Choices that come up while code is being rewritten. */

/* Whether a bundle is worth preparing, as far as can be told before the kernel is optimised. */
bool cpu_might_bundle(struct cpu_build *build, const struct cpu_kernel_state *kernel);
/* Whether rows of widened code that differ in this way gain by being jammed. */
bool cpu_rows_gain(const struct ir_dependence *differs);
/* How many neighbouring words a scattered access needs for a piece, itself included; or 0. */
unsigned cpu_piece_length(const struct ir_shapes *shapes, LLVMValueRef access);
/* How many such as it fit in a word, if it is a scattered access to a byte or short; or 0. */
unsigned cpu_count_in_word(const struct ir_shapes *shapes, LLVMValueRef access);
/* How far to unroll the loop that `block` heads, to give its loads such neighbours; or 0. */
unsigned cpu_unrolling_for_pieces(const struct cpu_build *build, const struct ir_shapes *shapes,
                                  const struct ir_block *block);

/* The rest is for this folder. */

/* Gives up the kernel's vector forms. `cause` is an instruction, or NULL for the whole kernel. */
void cpu_refuse(struct cpu_build *build, struct cpu_kernel_state *kernel, enum cpu_refusal refusal,
                LLVMValueRef cause);
enum cpu_refusal cpu_refusal_by_options(const struct cpu_options *options);
/* A copy in the form that the analyses expect. */
LLVMValueRef cpu_copy_to_study(struct cpu_build *build, LLVMValueRef item);
void cpu_drop_copy(struct cpu_build *build, LLVMValueRef copy);
/* Whether any code that is made from the one-lane form's regions gives the same results. */
bool cpu_may_change_code(struct cpu_build *build, const struct cpu_kernel_state *kernel);
bool cpu_is_tiled(const struct cpu_kernel_state *kernel);
unsigned cpu_lanes_for(const struct cpu_build *build, const struct cpu_kernel_state *kernel);
/* The most work-items in one of its sub-groups, or 0 if it has none. */
unsigned cpu_largest_sub_group(const struct cpu_kernel_state *kernel);

/* A region, while it is being planned. */
struct cpu_planner {
    struct cpu_build *build;
    struct cpu_form *form;
    const struct cpu_region *region;
    struct cpu_schedule *whole;
    struct cpu_form_schedule *of_form;
    struct cpu_region_schedule *schedule;
    const struct ir_shapes *shapes;
    struct cpu_estimate estimate;
};

/* Refuses the kernel, and returns true, if the region shows that one lane is faster. */
bool cpu_prefer_one_lane(const struct cpu_planner *self);
void cpu_plan_rival(const struct cpu_planner *self);
/* Whether it could run in bands, and has an access that is dense along y and not along x. */
bool cpu_walks_columns(const struct cpu_planner *self);
void cpu_plan_bundle(struct cpu_build *build, struct cpu_kernel_state *kernel);
/* The parts for a region that only memory holds up; 1 for any other. */
unsigned cpu_parts_to_stream(const struct cpu_planner *self);
void cpu_plan_jamming(const struct cpu_planner *self);
void cpu_plan_memory(const struct cpu_planner *self);

#endif

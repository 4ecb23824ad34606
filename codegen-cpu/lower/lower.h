/* From portable IR to one item function for each kernel, which calls no built-in. */
#ifndef IOC_CODEGEN_CPU_LOWER_LOWER_H
#define IOC_CODEGEN_CPU_LOWER_LOWER_H

#include "codegen-cpu/state.h"

void cpu_name_handle_functions(struct cpu_build *build);
void cpu_guard_division(struct cpu_build *build);
void cpu_name_image_functions(struct cpu_build *build);
void cpu_link_builtins(struct cpu_build *build);
void cpu_lower_images(struct cpu_build *build);
void cpu_prepare_functions(struct cpu_build *build);
void cpu_inline_calls(struct cpu_build *build);
void cpu_define_host_call(struct cpu_build *build);
void cpu_make_item_functions(struct cpu_build *build);
void cpu_relax_alignment(struct cpu_build *build);

void cpu_lower_sub_groups(struct cpu_build *build, struct cpu_form *form);
void cpu_lower_lanes(struct cpu_build *build, struct cpu_form *form);
void cpu_settle_lanes(struct cpu_build *build, struct cpu_form *form);
void cpu_answer_queries(struct cpu_build *build, struct cpu_form *form);
void cpu_lower_collectives(struct cpu_build *build, struct cpu_form *form);
void cpu_lower_generic_pointers(struct cpu_build *build, struct cpu_form *form);
void cpu_check_calls(struct cpu_build *build, struct cpu_form *form);
void cpu_lower_printf(struct cpu_build *build, struct cpu_form *form);
void cpu_place_local_variables(struct cpu_build *build, struct cpu_form *form);
void cpu_relax_volatile_indices(struct cpu_build *build, struct cpu_form *form);
void cpu_relax_volatile_counters(struct cpu_build *build, struct cpu_form *form);
void cpu_mark_scopes(struct cpu_build *build, struct cpu_form *form);
void cpu_mark_scopes_of_buffers(struct cpu_build *build, struct cpu_form *form);
void cpu_simplify(struct cpu_build *build, struct cpu_form *form);
void cpu_simplify_memory(struct cpu_build *build, struct cpu_form *form);
void cpu_find_tallies(struct cpu_build *build, struct cpu_form *form);
void cpu_settle_fusing(struct cpu_build *build, struct cpu_form *form);
void cpu_use_known_values(struct cpu_build *build, struct cpu_kernel_state *kernel);
void cpu_recognise_global_ids(struct cpu_build *build, struct cpu_form *form);
void cpu_fuse_truncations(struct cpu_build *build, struct cpu_form *form);
void cpu_fuse_reciprocal_roots(struct cpu_build *build, struct cpu_form *form);

void cpu_simplify_function(struct cpu_build *build, LLVMValueRef function);

/* For use before the variables are placed. */
LLVMValueRef cpu_add_local_variable(struct cpu_build *build, LLVMTypeRef type);

/* Gives generic pointers their real address space where that is known. */
void cpu_infer_address_spaces(struct cpu_build *build, LLVMValueRef function);

/* Builds the work-item's number in its work-group or sub-group, in the form's item function. */
LLVMValueRef cpu_own_number(struct cpu_build *build, const struct cpu_form *form,
                            bool in_sub_group);

/* Builds the size of the kernel's sub-groups, given the three 64-bit sizes that were enqueued. */
LLVMValueRef cpu_max_sub_group_size(struct cpu_build *build, const struct cpu_kernel_state *kernel,
                                    const LLVMValueRef *size);

/* Builds the address of a new word of local memory, for a work-group's or a sub-group's use. */
LLVMValueRef cpu_add_word(struct cpu_build *build, const struct cpu_form *form, LLVMTypeRef type,
                          bool in_sub_group);

/* blocks.c. The first is for before the built-ins are linked, which leaves out a program's own
 * overloads. */
typedef LIST(const char *) cpu_names;
cpu_names cpu_find_block_functions(struct cpu_build *build);
void cpu_mark_block_accesses(struct cpu_build *build, cpu_names names);

#endif

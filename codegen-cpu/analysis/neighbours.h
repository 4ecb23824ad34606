/* What differs between neighbouring rows or groups, and so must be repeated when they are jammed.
 */
#ifndef IOC_CODEGEN_CPU_ANALYSIS_NEIGHBOURS_H
#define IOC_CODEGEN_CPU_ANALYSIS_NEIGHBOURS_H

#include "ir/analysis/dependence.h"
#include "ir/analysis/facts.h"

/* Each expects the form that ir_canonicalise() gives, and returns false if they cannot be jammed.
 */

/* For a widened region. */
bool cpu_compare_rows(struct ir_facts *facts, LLVMValueRef region, struct ir_dependence *differs);

/* For an item function. A `local` variable is common to the groups until something that differs
 * between them is stored in it. */
bool cpu_compare_groups(struct ir_facts *facts, LLVMValueRef item, struct ir_dependence *differs);

/* Whether a group may be jammed with itself. */
bool cpu_can_repeat_group(const struct ir_dependence *differs);

bool cpu_reaches_local_memory(LLVMValueRef instruction);

#endif

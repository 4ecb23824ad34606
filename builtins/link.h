/* The OpenCL C built-in library. */
#ifndef IOC_BUILTINS_LINK_H
#define IOC_BUILTINS_LINK_H

#include "support/diag.h"

#include <llvm-c/Types.h>

/* Gives each built-in that a spir64 `module` calls a definition with internal linkage. Safe to
 * call on several threads, each with its own context. Returns false after reporting to `diag`.
 *
 * Names that the library lacks stay declarations. These are left on purpose, for a back end:
 *
 *   the work-item functions, barrier and the fences, under their mangled names
 *   the collectives: any, all, broadcast, reductions and scans of a sub-group or work-group
 *   sub_group_lanes_on(), _vote() and _read(), likewise mangled: see library/lanes.h
 *   bool  __ioc_orders_by_fences(void) whether atomics order nothing themselves
 *   bool  __ioc_has_fma(void)          whether llvm.fma is one instruction
 *   bool  __ioc_has_half_convert(void) whether float to and from half is one instruction
 *   bool  __ioc_items_take_turns(void) whether one thread runs a whole group
 *   float __ioc_rsqrt(float)           within 2 ulp, special values included
 *   float __ioc_native_rsqrt(float)    at least 11 good bits
 *   float __ioc_native_recip(float)    at least 11 good bits
 *
 * Definitions named __ioc_cold_* are for rare cases. They use no work-item function, and a back
 * end should leave them as calls.
 */
bool ir_link_builtins(LLVMModuleRef module, struct diag *diag);

/* The same, but with collectives for a device whose lanes run in step. They need
 *
 *   local ulong *__ioc_group_words(void)    one for each sub-group
 */
bool ir_link_builtins_with_collectives(LLVMModuleRef module, struct diag *diag);

#endif

/* Where things are in the source of portable IR.
 *
 * Built-ins have no source positions, so once inlined, their code has that of the call. These
 * sites tell it from the user's own. */
#ifndef IOC_IR_SITES_H
#define IOC_IR_SITES_H

#include "ir/llvm_helpers.h"

struct ir_site {
    struct location where;
    const char *builtin; /* as the source names it; NULL for a loop */
};

typedef LIST(struct ir_site) ir_sites;

/* The calls of built-ins, and the loops. The result does not depend on the module's lasting. */
ir_sites ir_find_sites(struct arena *arena, LLVMModuleRef module);

/* Returns the name of a built-in that is called exactly there and has `part` in its name, or NULL.
 * All of a macro's code has one position, so there may be several. */
const char *ir_builtin_at(const ir_sites *sites, struct location where, const char *part);

/* Takes the position of a loop's branch. */
bool ir_is_users_loop(const ir_sites *sites, struct location where);

/* The line that a function's description names. `subprogram` may be NULL. */
struct location ir_subprogram_location(struct arena *arena, LLVMMetadataRef subprogram);
struct location ir_kernel_location(struct arena *arena, LLVMModuleRef module, const char *name);

#endif

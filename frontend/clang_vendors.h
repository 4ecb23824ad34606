/* What a GPU vendor's own compiler takes, although the target here is spir64. */
#ifndef IOC_FRONTEND_CLANG_VENDORS_H
#define IOC_FRONTEND_CLANG_VENDORS_H

#include "frontend/clang_dialect.h"

/* See frontend/constraints.h. */
TokenHook clang_take_vendor_constraints(clang::CompilerInstance &compiler);

/* Declares each __builtin_amdgcn_ function that `processor` has, when its name is first met. */
TokenHook clang_declare_amd_builtins(clang::CompilerInstance &compiler, const char *processor);

#endif

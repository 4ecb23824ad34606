/* Errors in a program that only show once its calls are known. Each check takes IR with line
 * tables, reports all that it finds to `diag`, and returns whether it found nothing. */
#ifndef IOC_IR_CHECK_H
#define IOC_IR_CHECK_H

#include "support/arena.h"
#include "support/diag.h"

#include <llvm-c/Types.h>

#define IR_AMD_BUILTIN "__builtin_amdgcn_"

/* Clang moves each kernel's body to a function with this prefix, for other kernels to call. */
#define IR_KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

/* The name that the user wrote for a function or variable. */
const char *ir_source_name(struct arena *arena, LLVMValueRef global);

struct ir_features {
    const char *device; /* for messages */
    bool has_images;
    const char *const *macros; /* of its features, such as __opencl_c_subgroups; ends with NULL */
};

/* Features that a kernel uses, itself or through its calls, and that the device lacks. */
bool ir_check_features(LLVMModuleRef module, const struct ir_features *features, struct diag *diag);

bool ir_check_recursion(LLVMModuleRef module, struct diag *diag);

/* Whether no library or back end could define a function of this name. */
bool ir_must_be_defined(LLVMValueRef function);

/* Functions and variables that are used and not defined. Overloaded functions may be built-ins,
 * and are left to the next check. */
bool ir_check_undefined(LLVMModuleRef module, struct diag *diag);

/* Overloaded functions that kernels use and that are undefined even after ir_link_builtins. Those
 * that are a back end's to define, such as the work-item and image functions, are let through,
 * and those that no kernel needs are given a definition. */
bool ir_check_undefined_overloads(LLVMModuleRef module, struct diag *diag);

#endif

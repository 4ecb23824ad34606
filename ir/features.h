/* The optional parts of the newer languages, and how a program shows that it uses them. */
#ifndef IOC_IR_FEATURES_H
#define IOC_IR_FEATURES_H

#include <llvm-c/Types.h>
#include <stdbool.h>

struct ir_feature {
    const char *name;  /* for messages */
    const char *macro; /* that a device with this feature defines; "" if there is none */
};

/* Each returns the feature that is needed, or NULL. `name` is the function's in the source. */
const struct ir_feature *ir_feature_of_call(LLVMValueRef callee, const char *name);
const struct ir_feature *ir_feature_of_variable(LLVMValueRef variable);
const struct ir_feature *ir_feature_of_type(LLVMTypeRef type);

/* Whether it has a function of the Khronos extensions that part of a sub-group may call. */
bool ir_calls_lane_functions(LLVMModuleRef module);
bool ir_calls_intel_sub_groups(LLVMModuleRef module);
bool ir_uses_pipes_or_enqueue(LLVMModuleRef module);
bool ir_is_of_pipes_or_enqueue(LLVMValueRef function);

#endif

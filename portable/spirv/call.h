/* A call of a built-in, as the rules of builtins.c see it. */
#ifndef IOC_PORTABLE_SPIRV_CALL_H
#define IOC_PORTABLE_SPIRV_CALL_H

#include "portable/spirv/writer.h"

#define MOST_ARGS 6

struct call {
    struct spirv_writer *writer;
    LLVMBuilderRef builder;
    LLVMContextRef context;
    LLVMValueRef callee, args[MOST_ARGS];
    unsigned count;
    LLVMTypeRef result;
    const char *suffix; /* the name, after the part that chose the rule */
    const char *first;  /* the first parameter's mangled type, less any pointer */
};

static inline LLVMValueRef word(const struct call *call, unsigned value)
{
    return ir_int(LLVMInt32TypeInContext(call->context), value);
}

static inline LLVMValueRef emit_with(struct call *call, struct spirv_operation operation,
                                     LLVMValueRef *args, unsigned count)
{
    return spirv_call(call->writer, operation, call->callee, call->result, args, count);
}

/* The rules in synchronise.c. Each returns what replaces the call, or NULL to leave it alone. */
LLVMValueRef spirv_lower_atomic(struct call *call);
LLVMValueRef spirv_lower_barrier(struct call *call);
LLVMValueRef spirv_lower_sub_group_barrier(struct call *call);
LLVMValueRef spirv_lower_fence(struct call *call);

/* Likewise those in lanes.c. */
LLVMValueRef spirv_lower_bit_field(struct call *call);
LLVMValueRef spirv_lower_bit_reversal(struct call *call);
LLVMValueRef spirv_lower_dot(struct call *call);
LLVMValueRef spirv_lower_rotation(struct call *call);

#endif

/* Small conveniences over LLVM's C API for reading and building IR. */
#ifndef IOC_IR_LLVM_HELPERS_H
#define IOC_IR_LLVM_HELPERS_H

#include "support/arena.h"
#include "support/diag.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdint.h>

enum ir_address_space { // NOLINT(performance-enum-size): C has no other size
    IR_PRIVATE,
    IR_GLOBAL,
    IR_CONSTANT,
    IR_LOCAL
};

typedef LIST(LLVMValueRef) ir_values;

#define IR_EACH_FUNCTION(name, module)                                                             \
    for (LLVMValueRef name = LLVMGetFirstFunction(module); name; name = LLVMGetNextFunction(name))
#define IR_EACH_BLOCK(name, function)                                                              \
    for (LLVMBasicBlockRef name = LLVMGetFirstBasicBlock(function); name;                          \
         name = LLVMGetNextBasicBlock(name))
#define IR_EACH_INSTRUCTION(name, block)                                                           \
    for (LLVMValueRef name = LLVMGetFirstInstruction(block); name;                                 \
         name = LLVMGetNextInstruction(name))
#define IR_EACH_PHI(name, block)                                                                   \
    for (LLVMValueRef name = LLVMGetFirstInstruction(block); LLVMIsAPHINode(name);                 \
         name = LLVMGetNextInstruction(name))
#define IR_EACH_USE(name, value)                                                                   \
    for (LLVMUseRef name = LLVMGetFirstUse(value); name; name = LLVMGetNextUse(name))

/* Snapshots, which stay valid while the function or the uses are edited. */
ir_values ir_instructions(struct arena *arena, LLVMValueRef function);
ir_values ir_users(struct arena *arena, LLVMValueRef value);

/* Returns NULL unless `value` has exactly one use. */
LLVMValueRef ir_only_user(LLVMValueRef value);

const char *ir_name(LLVMValueRef value);
bool ir_name_starts_with(LLVMValueRef value, const char *prefix);
bool ir_is_kernel(LLVMValueRef function);
/* Returns 0 for a value that is not an instruction. */
LLVMOpcode ir_opcode(LLVMValueRef value);
/* Returns the name of the function that `value` calls, or "" if it is not a direct call. */
const char *ir_callee_name(LLVMValueRef value);
bool ir_calls(LLVMValueRef value, const char *prefix);
bool ir_is_min_or_max(LLVMValueRef call); /* of integers */
/* Whether `value` is a call that has no result and can be dropped, such as llvm.assume. */
bool ir_is_hint(LLVMValueRef value);
/* Reads an integer constant of at most 64 bits, sign-extended. */
bool ir_constant_int(LLVMValueRef value, int64_t *result);
/* The address operand of a load, store or atomic instruction; otherwise NULL. */
LLVMValueRef ir_address_of(LLVMValueRef instruction);
/* The type that a load, store or atomic instruction reads or writes. */
LLVMTypeRef ir_accessed_type(LLVMValueRef instruction);
/* Its size in bytes. */
int64_t ir_access_size(LLVMValueRef access);
bool ir_is_signed(LLVMIntPredicate predicate);
/* Whether `instruction` is a load or store that is neither volatile nor atomic. */
bool ir_is_plain_access(LLVMValueRef instruction);
/* The alignment that a call promises for a pointer argument, counted from 0. */
unsigned ir_argument_alignment(LLVMValueRef call, unsigned argument);
LLVMValueRef ir_first_non_phi(LLVMBasicBlockRef block);
LLVMValueRef ir_incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);
/* The source position of an instruction, or of the nearest one before it that has one. */
struct location ir_location(struct arena *arena, LLVMValueRef instruction);

LLVMContextRef ir_context(LLVMValueRef value);
LLVMTargetDataRef ir_layout(LLVMValueRef function);

/* Positions the builder before `instruction`, with its source position. */
void ir_position_before(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Replaces all uses of `instruction` and erases it. */
void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
/* An integer constant of `type`, or a vector of them. */
LLVMValueRef ir_int(LLVMTypeRef type, int64_t value);
/* A floating-point constant of `type`, or a vector of them. */
LLVMValueRef ir_real(LLVMTypeRef type, double value);
/* `element`, or a vector of it as long as `type` if that is a vector. */
LLVMTypeRef ir_like(LLVMTypeRef type, LLVMTypeRef element);
LLVMTypeRef ir_scalar_type(LLVMTypeRef type);
LLVMValueRef ir_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned lanes);
LLVMValueRef ir_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset);
/* An alloca at the start of the function that the builder is in. */
LLVMValueRef ir_variable(LLVMBuilderRef builder, LLVMTypeRef type, const char *name);
LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *args,
                     unsigned count);
LLVMValueRef ir_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads,
                          unsigned overload_count, LLVMValueRef *args, unsigned count);
/* An intrinsic such as llvm.smin, which is overloaded on the type of its two operands. */
LLVMValueRef ir_binary_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef left,
                                 LLVMValueRef right);
/* Marks a conditional branch as nearly always, or nearly never, taken. */
void ir_set_likely(LLVMValueRef branch, bool taken);

LLVMAttributeRef ir_attribute(LLVMContextRef context, const char *name, uint64_t value);
LLVMAttributeRef ir_get_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                  const char *name);
void ir_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                      uint64_t value);
void ir_set_text_attribute(LLVMValueRef function, const char *key, const char *value);
void ir_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
#define IR_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

#endif

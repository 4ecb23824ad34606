/* The stages of ir_spirv_write, in their order. */
#ifndef IOC_PORTABLE_SPIRV_WRITER_H
#define IOC_PORTABLE_SPIRV_WRITER_H

#include "ir/llvm_helpers.h"
#include "portable/spirv/binary.h"

struct spirv_operation;
/* Puts the operands of a stand-in's call in the form that its instruction takes. */
typedef void spirv_fitter(struct spirv_binary *binary, const struct spirv_operation *operation,
                          struct spirv_instruction *call);

/* A SPIR-V instruction that we choose ourselves. It passes through LLVM's back end as a call,
 * whose arguments become its first operands. */
struct spirv_operation {
    SpvOp op;
    uint32_t extended;   /* which of OpenCL.std, for OpExtInst */
    LLVMTypeRef pointee; /* what its pointer operands must point to */
    bool has_literal, has_rounding, saturates;
    uint32_t literal; /* its last operand */
    SpvFPRoundingMode rounding;
    spirv_fitter *fit;  /* or NULL */
    const char *kernel; /* for `fit`: a block's */
    unsigned count;     /* for `fit`: of dimensions, or of `local` arguments */
};

struct spirv_stand_in {
    struct spirv_operation operation;
    const char *name; /* of the function that is called */
    LLVMTypeRef type;
};

struct spirv_initialiser {
    LLVMValueRef variable, value;
};

#define SPIRV_RELAXED_PRINTF "SPV_EXT_relaxed_printf_string_address_space"

struct spirv_writer {
    struct arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LIST(struct spirv_stand_in) stand_ins;
    LIST(struct spirv_initialiser) initialisers;
    LIST(struct location) lines; /* the argument of an OpLine stand-in is an index here */
};

/* Builds a call that stands for `operation`. It has the effects of the function `like`, if any. */
LLVMValueRef spirv_call(struct spirv_writer *writer, struct spirv_operation operation,
                        LLVMValueRef like, LLVMTypeRef result, LLVMValueRef *args, unsigned count);

void spirv_prepare(struct spirv_writer *writer, bool keep_exports);
void spirv_lower_builtins(struct spirv_writer *writer);
void spirv_lower_enqueue(struct spirv_writer *writer);
void spirv_optimise(struct spirv_writer *writer, bool fully);
void spirv_legalise(struct spirv_writer *writer);
/* Parts of spirv_legalise. The first returns what replaces `call`, or NULL. */
LLVMValueRef spirv_lower_intrinsic(struct spirv_writer *writer, LLVMValueRef call);
void spirv_split_integers(struct spirv_writer *writer, LLVMValueRef function);
void spirv_widen_integers(struct spirv_writer *writer, LLVMValueRef function);
void spirv_keep_variable_types(struct spirv_writer *writer, LLVMValueRef function);
/* Positions the builder at the first instruction from `start` on that is not a variable. */
void spirv_position_after_variables(LLVMBuilderRef builder, LLVMValueRef start);
void spirv_mark_lines(struct spirv_writer *writer);
void spirv_hide_initialisers(struct spirv_writer *writer);
/* Appends what the back end makes of the module. Returns false after reporting. */
bool spirv_run_back_end(LLVMModuleRef module, unsigned minor_version, struct text *result,
                        struct diag *diag);
void spirv_resolve_stand_ins(const struct spirv_writer *writer, struct spirv_binary *binary);
/* Returns false after reporting. */
bool spirv_restore_initialisers(const struct spirv_writer *writer, struct spirv_binary *binary,
                                struct diag *diag);
void spirv_finish(const struct spirv_writer *writer, struct spirv_binary *binary);
void spirv_add_scopes(struct spirv_binary *binary);

#endif

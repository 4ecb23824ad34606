/* Programs that are already compiled: SPIR-V, SPIR 1.2, and LLVM bitcode or text. */
#ifndef IOC_PORTABLE_INPUT_INPUT_H
#define IOC_PORTABLE_INPUT_INPUT_H

#include "support/diag.h"

#include <llvm-c/Types.h>
#include <stdint.h>

enum ir_format {
    IR_FORMAT_OTHER, /* OpenCL C, for all that is known here */
    IR_FORMAT_SPIRV,
    IR_FORMAT_BITCODE, /* SPIR 1.2 is one kind */
    IR_FORMAT_LLVM_TEXT
};

enum ir_format ir_recognise(const void *bytes, size_t size);

/* A value for one of a SPIR-V module's specialisation constants. */
struct ir_spec_constant {
    uint32_t id;
    uint64_t bits;       /* the value's bytes; for a boolean, zero or not */
    bool is_negative;    /* an integer, whose `bits` are sign-extended; others are zero-extended */
    unsigned real_width; /* 32 or 64 for a real number, else 0 */
};

struct ir_input {
    const char *name; /* for messages */
    const void *bytes;
    size_t size;
    unsigned pointer_bits; /* the target's: 32 or 64. 0 takes a module of either width. */
    const struct ir_spec_constant *constants;
    unsigned constant_count;
    bool skips_unused; /* it is bitcode, of which only what the kernels reach is wanted */
};

/* Returns verified portable IR in the front end's form, which the caller owns, or NULL after
 * reporting to `diag`. It may lack line tables. Parsing happens in a child process, so call this
 * while no other thread is using LLVM. */
LLVMModuleRef ir_read_input(const struct ir_input *input, LLVMContextRef context,
                            struct diag *diag);

/* An older producer's pipes, queues, reservations and their events stay pointers in that IR, which
 * suits the CPU. This gives them Clang's types. Returns false if one is also used as a pointer; the
 * module is then fit only to be disposed of. */
bool ir_retype_pipes_and_queues(LLVMModuleRef module, LLVMBuilderRef builder, struct arena *arena);

#endif

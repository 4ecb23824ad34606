/* The parameters of an overloaded function, to and from its mangled name. */
#ifndef IOC_IR_SIGNATURE_H
#define IOC_IR_SIGNATURE_H

#include "support/arena.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Both are Itanium's scheme. SPIR 1.2 puts `const` and `volatile` before the address space, and
 * never abbreviates an image, sampler or event type that is repeated. */
enum ir_mangling {
    IR_MANGLING_CLANG,
    IR_MANGLING_SPIR
};

struct ir_parameter {
    const char *code; /* of a built-in type, such as "f" or "Dh"; or NULL */
    const char *name; /* otherwise, such as "ocl_sampler" or a structure's tag */
    unsigned lanes;   /* 0 unless it is a vector */
    bool is_pointer;  /* to the type above, qualified as below */
    bool is_const, is_volatile;
    unsigned space;
};

struct ir_signature {
    const char *name;
    LIST(struct ir_parameter) parameters;
};

/* Returns false if `mangled` is not mangled, or has a type that the above cannot hold. Takes
 * qualifiers in either order. */
bool ir_parse_signature(struct arena *arena, const char *mangled, enum ir_mangling mangling,
                        struct ir_signature *result);
const char *ir_mangle_signature(struct arena *arena, const struct ir_signature *signature,
                                enum ir_mangling mangling);

/* The parameter for a number or vector type. Its `code` is NULL for any other type. */
struct ir_parameter ir_number_parameter(LLVMTypeRef type, bool is_signed);
/* The number or vector type that `parameter` is or points to, or NULL. */
LLVMTypeRef ir_parameter_type(LLVMContextRef context, const struct ir_parameter *parameter);

/* Reads an OpenCL C type name such as "uint4", ignoring what follows it. */
bool ir_parse_type_name(const char *name, struct ir_parameter *result);
/* The OpenCL C name of a parameter that has a `code`, without any pointer. */
const char *ir_type_name(struct arena *arena, const struct ir_parameter *parameter);

#endif

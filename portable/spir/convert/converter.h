/* From legalised portable IR to a module with typed pointers.
 *
 * Each pointer gets the type that it most likely has, and a bitcast wherever a use needs another.
 * So a wrong guess costs an instruction and is never a fault. A pointer that is stored in memory
 * or returned points to i8.
 */
#ifndef IOC_PORTABLE_SPIR_CONVERT_CONVERTER_H
#define IOC_PORTABLE_SPIR_CONVERT_CONVERTER_H

#include "portable/spir/module.h"
#include "portable/spir/spir.h"
#include "support/map.h"

struct spir_converter {
    struct arena *arena;
    struct spir_module *module;
    LLVMModuleRef source;
    LLVMContextRef context;
    struct map types, values; /* from LLVM's to ours */
    struct map pointees;
    LLVMValueRef instruction; /* the one being converted, if any */
    struct spir_value *block; /* where new instructions go */
    struct diag *diag;
    bool failed;
};

/* Reports that SPIR 1.2 lacks `what`, once. Conversion goes on, and its result is thrown away. */
void spir_refuse(struct spir_converter *c, const char *what);

struct spir_type *spir_convert_type(struct spir_converter *c, LLVMTypeRef type);
/* The type of a pointer to `pointee` that is in the same address space as `pointer`. */
struct spir_type *spir_pointer_like(struct spir_converter *c, LLVMValueRef pointer,
                                    LLVMTypeRef pointee);
struct spir_type *spir_type_of(struct spir_converter *c, LLVMValueRef value);
/* What `pointer` is taken to point to. */
LLVMTypeRef spir_pointee(struct spir_converter *c, LLVMValueRef pointer);

/* Returns the counterpart of a constant, or of a value that has been converted. */
struct spir_value *spir_convert_value(struct spir_converter *c, LLVMValueRef value);
struct spir_value *spir_constant_as(struct spir_converter *c, LLVMValueRef constant,
                                    struct spir_type *type);
struct spir_value *spir_int32(struct spir_converter *c, uint32_t number);

/* `holder` is a function or a call. */
struct spir_attributes *spir_convert_attributes(struct spir_converter *c, LLVMValueRef holder);

struct spir_global *spir_find_function(struct spir_converter *c, const char *name);
/* `signature` has the result and then the parameters. */
struct spir_global *spir_add_function(struct spir_converter *c, const char *name,
                                      spir_types signature, bool is_variadic);
void spir_convert_body(struct spir_converter *c, LLVMValueRef source, struct spir_global *function);
void spir_convert_metadata(struct spir_converter *c, const struct spir_options *options,
                           bool may_contract);

/* Returns NULL after reporting to `diag`. */
struct spir_module *spir_convert(struct arena *arena, LLVMModuleRef source,
                                 const struct spir_options *options, bool may_contract,
                                 struct diag *diag);

#endif

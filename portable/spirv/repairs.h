/* Repairs that the output of LLVM's back end needs, whether ioc or Clang ran it. */
#ifndef IOC_PORTABLE_SPIRV_REPAIRS_H
#define IOC_PORTABLE_SPIRV_REPAIRS_H

#include "portable/spirv/binary.h"

/* Older Khronos translators abort on OpConstantNull of a scalar. */
void spirv_spell_out_zeros(struct spirv_binary *binary);
/* The back end defines such functions as spirv.llvm_memset_p0_i64. The Khronos translator turns
 * those names back into intrinsics, which its own LLVM may spell otherwise. This takes away the
 * names that start with `prefix`. */
void spirv_unname_helpers(struct spirv_binary *binary, const char *prefix);
/* Adds the capabilities that the module's types, and its values of those types, call for. */
void spirv_require_for_types(struct spirv_binary *binary);
void spirv_require_extension(struct spirv_binary *binary, const char *name);

#endif

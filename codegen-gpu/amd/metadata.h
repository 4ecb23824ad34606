/* The note that describes a code object's kernels (LLVM's "User Guide for AMDGPU Backend", Code
 * Object V3 and Above Metadata). */
#ifndef IOC_CODEGEN_GPU_AMD_METADATA_H
#define IOC_CODEGEN_GPU_AMD_METADATA_H

#include "codegen-gpu/amd/code_object.h"

/* Fills in all of `object` but each kernel's address and code. Returns false if it is damaged. */
bool amd_read_metadata(struct amd_bytes metadata, struct arena *arena,
                       struct amd_code_object *object);

#endif

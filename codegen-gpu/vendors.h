/* The table of GPU back ends. */
#ifndef IOC_CODEGEN_GPU_VENDORS_H
#define IOC_CODEGEN_GPU_VENDORS_H

#include "codegen-gpu/gpu.h"

/* Ends with NULL. */
extern const struct gpu_vendor *const gpu_vendors[];

/* Ignores case. Returns NULL for an unknown name. `vendor` may be NULL. */
const struct gpu_arch *gpu_find_arch(const char *name, const struct gpu_vendor **vendor);

/* Returns the vendor in whose format `bytes` are, or NULL. */
const struct gpu_vendor *gpu_recognise(const void *bytes, size_t size,
                                       enum container_slice_kind *kind);

void gpu_result_free(struct gpu_result *result);

#endif

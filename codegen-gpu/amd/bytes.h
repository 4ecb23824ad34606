/* A view of bytes that may come from a damaged file. */
#ifndef IOC_CODEGEN_GPU_AMD_BYTES_H
#define IOC_CODEGEN_GPU_AMD_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct amd_bytes {
    const uint8_t *start;
    size_t size;
};

/* Returns false if the part does not lie within `whole`. */
static inline bool amd_bytes_part(struct amd_bytes whole, uint64_t offset, uint64_t size,
                                  struct amd_bytes *part)
{
    if (offset > whole.size || size > whole.size - offset)
        return false;
    *part = (struct amd_bytes){whole.start + offset, size};
    return true;
}

/* Moves the first `size` bytes of `rest` to `part`, unless there are too few. */
static inline bool amd_bytes_take(struct amd_bytes *rest, uint64_t size, struct amd_bytes *part)
{
    return amd_bytes_part(*rest, 0, size, part) &&
           amd_bytes_part(*rest, size, rest->size - size, rest);
}

#endif

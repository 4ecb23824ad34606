/* The commands that move bytes, whether of buffers, images or shared virtual memory. */
#ifndef IOC_RUNTIME_API_TRANSFER_H
#define IOC_RUNTIME_API_TRANSFER_H

#include "runtime-loader/api/event.h"
#include "runtime-loader/api/region.h"

/* Checks a memory object for a request that request_check() has passed. `is_right_type` is
 * memory_is_buffer() or the like of the handle. */
cl_int transfer_check_memory(const struct request *request, cl_mem memory, bool is_right_type);

/* Each checks the request and the object. */
cl_int transfer_check_buffer(const struct request *request, cl_mem buffer);
cl_int transfer_check_image(const struct request *request, cl_mem image);

bool transfer_map_flags_are_valid(cl_map_flags flags);
bool transfer_migration_flags_are_valid(cl_mem_migration_flags flags);

/* Whether `size` bytes that start at `start` can be filled with the pattern. */
bool transfer_pattern_is_valid(const void *pattern, size_t pattern_size, uintptr_t start,
                               size_t size);

/* These take resolved regions, and make the checks that are left. */
cl_int transfer_copy(const struct request *request, const struct region *to,
                     const struct region *from);
cl_int transfer_fill(const struct request *request, const struct region *to, const void *pattern,
                     size_t pattern_size);
void *transfer_map(const struct request *request, const struct region *region, cl_map_flags flags,
                   cl_int *errcode);

/* Submits a command that brings the host's copy of the region up to date. */
cl_int transfer_to_host(const struct request *request, const struct region *region);

/* Submits a command that only keeps its place in the order. */
cl_int transfer_nothing(const struct request *request);

#endif

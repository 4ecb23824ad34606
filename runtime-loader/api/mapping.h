/* The regions of memory objects that the application has mapped. */
#ifndef IOC_RUNTIME_API_MAPPING_H
#define IOC_RUNTIME_API_MAPPING_H

#include "runtime-loader/api/region.h"

/* Fails if the same bytes would be mapped twice for writing. */
cl_int mapping_add(const struct region *region, enum access access);

/* A mapping is known by its pointer. Removing it gives back how it was used. */
bool mapping_remove(cl_mem memory, const void *pointer, struct use *use);

cl_uint mappings_count(cl_mem memory);
void mappings_forget(cl_mem memory);

#endif

/* Shared virtual memory. Each allocation is a buffer that the application knows by its address. */
#ifndef IOC_RUNTIME_CORE_SVM_H
#define IOC_RUNTIME_CORE_SVM_H

#include "runtime-loader/core/memory.h"

/* Returns false if memory ran out. */
bool svm_add(cl_mem memory);

/* Forgets and returns the context's allocation that starts at `pointer`, or returns NULL. */
cl_mem svm_remove(cl_context context, const void *pointer);

/* Returns the context's allocation that `pointer` is in or at the end of, with a hold that the
 * caller drops, or NULL. */
cl_mem svm_hold(cl_context context, const void *pointer, size_t *offset);

/* No allocation is larger than this. */
size_t svm_size_bound(void);

#endif

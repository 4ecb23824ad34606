/* Shared virtual memory. Each allocation is a buffer that the application knows by its address. */
#ifndef IOC_RUNTIME_API_SVM_H
#define IOC_RUNTIME_API_SVM_H

#include "runtime-loader/api/memory.h"

/* Returns the context's allocation that `pointer` is in or at the end of, with a hold that the
 * caller drops, or NULL. */
cl_mem svm_hold(cl_context context, const void *pointer, size_t *offset);

/* No allocation is larger than this. */
size_t svm_size_bound(void);

#endif

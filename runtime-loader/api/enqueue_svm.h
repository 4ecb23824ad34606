/* Copies and fills that are given addresses. Each checks its request. */
#ifndef IOC_RUNTIME_API_ENQUEUE_SVM_H
#define IOC_RUNTIME_API_ENQUEUE_SVM_H

#include "runtime-loader/core/event.h"

cl_int svm_enqueue_copy(struct request request, void *dst_ptr, const void *src_ptr, size_t size);
cl_int svm_enqueue_fill(struct request request, void *svm_ptr, const void *pattern,
                        size_t pattern_size, size_t size);

#endif

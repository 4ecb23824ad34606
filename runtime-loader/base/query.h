/* Answering the clGet*Info functions. */
#ifndef IOC_RUNTIME_BASE_QUERY_H
#define IOC_RUNTIME_BASE_QUERY_H

#include "runtime-loader/base/opencl.h"

/* Where a clGet*Info function puts its answer. */
struct query {
    size_t size;
    void *value;
    size_t *size_ret;
};

static inline struct query query_of(size_t size, void *value, size_t *size_ret)
{
    return (struct query){size, value, size_ret};
}

cl_int answer_bytes(struct query query, const void *bytes, size_t size);
cl_int answer_string(struct query query, const char *text);
cl_int answer_uint(struct query query, cl_uint value);
cl_int answer_ulong(struct query query, cl_ulong value);
cl_int answer_size(struct query query, size_t value);
cl_int answer_pointer(struct query query, const void *value);

/* A row of a table of fixed answers. A row of zeros ends the table. */
struct constant {
    cl_uint name;
    unsigned size;
    cl_ulong value;
};

const struct constant *constant_find(const struct constant *table, cl_uint name);
cl_int answer_constant(struct query query, const struct constant *table, cl_uint name);

#endif

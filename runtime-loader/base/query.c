#include "runtime-loader/base/query.h"

#include <string.h>

cl_int answer_bytes(struct query query, const void *bytes, size_t size)
{
    if (query.value && query.size < size)
        return CL_INVALID_VALUE;
    if (query.value && size)
        memcpy(query.value, bytes, size);
    if (query.size_ret)
        *query.size_ret = size;
    return CL_SUCCESS;
}

cl_int answer_string(struct query query, const char *text)
{
    if (!text)
        text = "";
    return answer_bytes(query, text, strlen(text) + 1);
}

cl_int answer_uint(struct query query, cl_uint value)
{
    return answer_bytes(query, &value, sizeof value);
}

cl_int answer_ulong(struct query query, cl_ulong value)
{
    return answer_bytes(query, &value, sizeof value);
}

cl_int answer_size(struct query query, size_t value)
{
    return answer_bytes(query, &value, sizeof value);
}

cl_int answer_pointer(struct query query, const void *value)
{
    return answer_bytes(query, &value, sizeof value);
}

const struct constant *constant_find(const struct constant *table, cl_uint name)
{
    while (table->name && table->name != name)
        table++;
    return table->name ? table : NULL;
}

cl_int answer_constant(struct query query, const struct constant *table, cl_uint name)
{
    const struct constant *row = constant_find(table, name);
    if (!row)
        return CL_INVALID_VALUE;
    return row->size == sizeof(cl_uint) ? answer_uint(query, (cl_uint)row->value)
                                        : answer_ulong(query, row->value);
}

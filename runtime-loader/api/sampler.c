#include "runtime-loader/api/sampler.h"

#include "runtime-loader/api/memory.h"

#include <stdlib.h>
#include <string.h>

/* Every value of every property. */
static const struct setting {
    cl_sampler_properties name, value;
    enum cpu_sampler bits;
} settings[] = {
    {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CPU_SAMPLER_UNNORMALISED},
    {CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, CPU_SAMPLER_NORMALISED},
    {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, CPU_SAMPLER_ADDRESS_NONE},
    {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, CPU_SAMPLER_CLAMP_TO_EDGE},
    {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP, CPU_SAMPLER_CLAMP},
    {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, CPU_SAMPLER_REPEAT},
    {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_MIRRORED_REPEAT, CPU_SAMPLER_MIRRORED_REPEAT},
    {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, CPU_SAMPLER_NEAREST},
    {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CPU_SAMPLER_LINEAR},
};

static const struct setting *find_setting(cl_sampler_properties name, cl_sampler_properties value)
{
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        if (settings[i].name == name && settings[i].value == value)
            return &settings[i];
    }
    return NULL;
}

/* Returns the first value that the list gives to `name`, or NULL. */
static const cl_sampler_properties *find_value(const cl_sampler_properties *list,
                                               cl_sampler_properties name)
{
    for (; list && list[0]; list += 2) {
        if (list[0] == name)
            return &list[1];
    }
    return NULL;
}

/* `count` includes the final zero. */
static cl_int check_creation(cl_context context, const cl_sampler_properties *list, size_t *count)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!memory_has_images(context))
        return CL_INVALID_OPERATION;
    size_t i = 0;
    for (; list && list[i]; i += 2) {
        if (!find_setting(list[i], list[i + 1]) || find_value(list, list[i]) != &list[i + 1])
            return CL_INVALID_VALUE;
    }
    *count = list ? i + 1 : 0;
    return CL_SUCCESS;
}

/* Adds one property to the sampler's word, and returns its value. */
static cl_uint apply(cl_sampler sampler, cl_sampler_properties name, cl_uint by_default)
{
    const cl_sampler_properties *given = find_value(sampler->properties, name);
    cl_uint value = given ? (cl_uint)*given : by_default;
    sampler->word |= find_setting(name, value)->bits;
    return value;
}

static void destroy_sampler(void *self)
{
    cl_sampler sampler = self;
    live_remove(&sampler->live);
    object_drop(sampler->context);
    free(sampler);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode)
{
    size_t count;
    cl_int status = check_creation(context, sampler_properties, &count);
    if (status != CL_SUCCESS)
        return api_result(NULL, status, errcode);
    cl_sampler sampler = calloc(1, sizeof *sampler);
    if (!sampler)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    object_init(&sampler->object, OBJECT_SAMPLER, destroy_sampler);
    object_hold(context);
    sampler->context = context;
    if (sampler_properties)
        memcpy(sampler->properties, sampler_properties, count * sizeof *sampler_properties);
    sampler->property_count = count;
    sampler->normalised = apply(sampler, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
    sampler->addressing = apply(sampler, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
    sampler->filter = apply(sampler, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST);
    live_add(&sampler->live, sampler);
    return api_result(sampler, CL_SUCCESS, errcode);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode)
{
    const cl_sampler_properties list[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          normalized_coords,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing_mode,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter_mode,
                                          0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, list, errcode);
    if (sampler)
        sampler->property_count = 0;
    return sampler;
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return object_retain(sampler, OBJECT_SAMPLER) ? CL_SUCCESS : CL_INVALID_SAMPLER;
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return object_release(sampler, OBJECT_SAMPLER) ? CL_SUCCESS : CL_INVALID_SAMPLER;
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value,
                        size_t *size_ret)
{
    if (!object_is(sampler, OBJECT_SAMPLER))
        return CL_INVALID_SAMPLER;
    struct query query = query_of(size, value, size_ret);
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return answer_uint(query, object_reference_count(sampler));
    case CL_SAMPLER_CONTEXT:
        return answer_pointer(query, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return answer_uint(query, sampler->normalised);
    case CL_SAMPLER_ADDRESSING_MODE:
        return answer_uint(query, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return answer_uint(query, sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return answer_bytes(query, sampler->properties,
                            sampler->property_count * sizeof sampler->properties[0]);
    default:
        return CL_INVALID_VALUE;
    }
}

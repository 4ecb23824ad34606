/* Programs from SPIR-V, and their specialisation constants. */
#include "runtime-loader/api/program.h"
#include "runtime-loader/source/forms.h"

#include <stdlib.h>
#include <string.h>

static bool takes_il(cl_context context)
{
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (build_has_ioc(context->devices[i]))
            return true;
    }
    return false;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return api_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (!takes_il(context))
        return api_result(NULL, CL_INVALID_OPERATION, errcode);
    if (!il || length == 0)
        return api_result(NULL, CL_INVALID_VALUE, errcode);
    cl_program program = program_create(context, FROM_IL, context->devices, context->device_count);
    if (!program)
        return api_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    bytes_append(&program->text, il, length);
    if (program->text.failed)
        return program_result(program, CL_OUT_OF_HOST_MEMORY, errcode);
    return program_result(program, form_is_spirv(&program->text) ? CL_SUCCESS : CL_INVALID_VALUE,
                          errcode);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    if (!object_is(program, OBJECT_PROGRAM) || program->origin != FROM_IL)
        return CL_INVALID_PROGRAM;
    cl_ulong bits = 0;
    size_t size = form_constant_size(&program->text, spec_id);
    if (size == 0)
        return CL_INVALID_SPEC_ID;
    if (!spec_value || spec_size != size || size > sizeof bits)
        return CL_INVALID_VALUE;
    memcpy(&bits, spec_value, size);

    pthread_mutex_lock(&program->lock);
    cl_int status =
        constants_set(&program->constants, spec_id, bits) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_unlock(&program->lock);
    return status;
}

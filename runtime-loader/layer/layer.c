/* What the ICD loader calls. */
#include "runtime-loader/layer/layer.h"

#include "runtime-loader/base/query.h"
#include "runtime-loader/gpu/entry_points.h"

#include <CL/cl_layer.h>
#include <string.h>

cl_icd_dispatch below;

/* For the files that the runtime shares with us: here every call goes down through the loader. */
const cl_icd_dispatch *driver_of(const void *handle)
{
    (void)handle;
    return &below;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    struct query query = query_of(param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_LAYER_API_VERSION)
        return answer_uint(query, CL_LAYER_API_VERSION_100);
    return param_name == CL_LAYER_NAME ? answer_string(query, "ioc's packs") : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    const cl_uint known = sizeof below / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&below, target_dispatch, *num_entries_ret * sizeof(void *));
    table = below;
    programs_install(&table);
    queries_install(&table);
    launches_install(&table);
    record_install(&table);
    steps_install(&table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}

/* Khronos's loader calls this in place of clInitLayer. No property is defined. */
// NOLINTNEXTLINE(misc-use-internal-linkage): older headers do not declare it
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties)
{
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

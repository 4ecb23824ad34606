/* A program in a GPU's driver. See struct device_ops. */
#ifndef IOC_RUNTIME_GPU_MODULE_H
#define IOC_RUNTIME_GPU_MODULE_H

#include "runtime-loader/cpu/tuning.h"
#include "runtime-loader/gpu/forms.h"
#include "runtime-loader/gpu/link.h"

cl_int gpu_module_load(cl_context context, cl_device_id device, const struct container *container,
                       struct module **result, char **why);
cl_int gpu_module_load_native(cl_context context, cl_device_id device, const struct bytes *binary,
                              struct module **result, char **why);
cl_int gpu_module_build_native(cl_context context, cl_device_id device, struct compilation *job,
                               struct module **result);
void gpu_module_unload(struct module *loaded);
void gpu_module_note_origin(struct module *loaded, const struct compilation *job,
                            const struct bytes *binary);

struct gpu_link *gpu_module_link(const struct module *module);
struct gpu_forms *gpu_module_forms(const struct module *module);
struct tuning *gpu_module_tuning(struct kernel_code code);
cl_kernel gpu_module_kernel(struct kernel_code code);

#endif

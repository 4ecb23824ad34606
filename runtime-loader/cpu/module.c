#include "runtime-loader/cpu/module.h"

#include "runtime-loader/base/bytes.h"
#include "runtime-loader/cpu/arguments.h"
#include "runtime-loader/cpu/enqueue.h"
#include "runtime-loader/system/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cpu_module {
    struct module base;
    /* A copy of the slice, whose count leaves out the blocks' kernels. They follow the others. */
    struct container_slice visible;
    struct container_kernel *infos;
    uint32_t count;
    struct library library;
    struct recipe recipe;
    struct {
        const struct cpu_kernel *descriptor;
        struct contest *contests; /* NULL unless it has a rival */
        struct tuning *tuning;
        struct brevity brevity;
    } kernels[];
};

unsigned cpu_slice_rank(const struct container_slice *slice, enum cpu_isa ceiling)
{
    enum cpu_isa isa;
    bool runs = slice->kind == CONTAINER_SLICE_CPU && cpu_isa_from_name(slice->target, &isa) &&
                cpu_isa_runs_on(isa, library_isa(ceiling));
    return runs ? 1 + isa : 0;
}

static const struct container_slice *choose_slice(const struct container *container,
                                                  enum cpu_isa ceiling)
{
    const struct container_slice *best = NULL;
    for (uint32_t i = 0; i < container->slice_count; i++) {
        const struct container_slice *slice = &container->slices[i];
        if (slice->abi_version == CPU_ABI_VERSION &&
            cpu_slice_rank(slice, ceiling) > (best ? cpu_slice_rank(best, ceiling) : 0))
            best = slice;
    }
    return best;
}

/* The caller frees the result, which may be NULL. */
static char *explain_lack(const struct container *container, enum cpu_isa ceiling)
{
    struct bytes text = {0};
    bytes_append_text(&text, "it has no CPU code that this release can run with ");
    bytes_append_text(&text, cpu_isa_name(library_isa(ceiling)));
    const char *separator = ": its CPU code is for ";
    for (uint32_t i = 0; i < container->slice_count; i++) {
        if (container->slices[i].kind != CONTAINER_SLICE_CPU)
            continue;
        bytes_append_text(&text, separator);
        bytes_append_text(&text, container->slices[i].target);
        separator = ", ";
    }
    char *result = text.failed ? NULL : strdup(text.data);
    bytes_free(&text);
    return result;
}

static const struct cpu_kernel_extras *extras_of(const struct cpu_kernel *kernel)
{
    return kernel->flags & CPU_KERNEL_HAS_EXTRAS ? (const struct cpu_kernel_extras *)kernel : NULL;
}

static const struct cpu_kernel *fastest_of(const struct cpu_kernel *kernel)
{
    return extras_of(kernel) ? &extras_of(kernel)->apart : kernel;
}

static bool is_complete(const struct cpu_kernel *kernel)
{
    return kernel->vector_entry && kernel->one_lane_entry && kernel->step > 0;
}

static bool is_usable(const struct container_kernel *info, const struct cpu_kernel *kernel)
{
    for (uint32_t i = 0; i < info->arg_count; i++) {
        const struct container_arg *arg = &info->args[i];
        if (arg->kind < CONTAINER_ARG_VALUE || arg->kind > CONTAINER_ARG_BLOCK ||
            (arg->kind != CONTAINER_ARG_VALUE && arg->size != sizeof(uint64_t)))
            return false;
    }
    return kernel && is_complete(kernel) && is_complete(fastest_of(kernel)) &&
           info->simd_width > 0 && info->max_group_size > 0 &&
           info->max_group_size <= CPU_MAX_GROUP_SIZE;
}

static bool is_block(const struct container_kernel *info)
{
    return info->arg_count && info->args[0].kind == CONTAINER_ARG_BLOCK;
}

static bool hide_blocks(struct cpu_module *module, const struct container_slice *slice)
{
    module->infos = calloc(slice->kernel_count + 1, sizeof *module->infos);
    if (!module->infos)
        return false;
    for (uint32_t i = 0; i < slice->kernel_count; i++) {
        if (!is_block(&slice->kernels[i]))
            module->infos[module->count++] = slice->kernels[i];
    }
    module->visible = *slice;
    module->visible.kernels = module->infos;
    module->visible.kernel_count = module->count;
    module->base.slice = &module->visible;
    for (uint32_t i = 0; i < slice->kernel_count; i++) {
        if (is_block(&slice->kernels[i]))
            module->infos[module->count++] = slice->kernels[i];
    }
    return true;
}

static void offer_services(struct cpu_module *module)
{
    cpu_server **host = (cpu_server **)library_symbol(&module->library, CPU_HOST_SYMBOL);
    module->base.enqueues = host;
    if (host)
        *host = cpu_serve;
}

static cl_int find_kernels(struct cpu_module *module, char **why)
{
    const struct container_slice *slice = module->base.slice;
    const struct cpu_program *program = library_symbol(&module->library, CPU_PROGRAM_SYMBOL);
    module->base.variable_size = program ? program->variable_size : 0;
    module->base.allows_non_uniform_groups = true;
    offer_services(module);
    for (uint32_t i = 0; i < module->count; i++) {
        char *symbol;
        if (asprintf(&symbol, CPU_KERNEL_PREFIX "%s", slice->kernels[i].name) < 0)
            return CL_OUT_OF_HOST_MEMORY;
        const struct cpu_kernel *kernel = module->kernels[i].descriptor =
            library_symbol(&module->library, symbol);
        free(symbol);
        if (!is_usable(&slice->kernels[i], kernel)) {
            if (asprintf(why, "kernel %s is missing or malformed", slice->kernels[i].name) < 0)
                *why = NULL;
            return CL_INVALID_BINARY;
        }
        /* Without the memory, the vector form always runs. */
        if (fastest_of(kernel)->flags & CPU_KERNEL_HAS_RIVAL)
            module->kernels[i].contests = calloc(CONTESTS_PER_KERNEL, sizeof(struct contest));
        if (!(kernel->flags & CPU_KERNEL_ALLOWS_SHORT_GROUPS))
            module->base.allows_non_uniform_groups = false;
    }
    return CL_SUCCESS;
}

cl_int cpu_module_load(const struct container *container, enum cpu_isa ceiling,
                       struct module **result, char **why)
{
    const struct container_slice *slice = choose_slice(container, ceiling);
    if (!slice) {
        *why = explain_lack(container, ceiling);
        return CL_INVALID_BINARY;
    }
    struct cpu_module *module =
        calloc(1, sizeof *module + slice->kernel_count * sizeof *module->kernels);
    if (!module || !hide_blocks(module, slice)) {
        free(module);
        return CL_OUT_OF_HOST_MEMORY;
    }

    cl_int status = library_open(&module->library, slice, why);
    if (status == CL_SUCCESS)
        status = find_kernels(module, why);
    if (status == CL_SUCCESS)
        *result = &module->base;
    else
        cpu_module_unload(&module->base);
    return status;
}

void cpu_module_unload(struct module *loaded)
{
    struct cpu_module *module = (struct cpu_module *)loaded;
    library_close(&module->library);
    for (uint32_t i = 0; i < module->count; i++) {
        free(module->kernels[i].contests);
        tuning_destroy(module->kernels[i].tuning);
    }
    free(module->infos);
    recipe_free(&module->recipe);
    free(module);
}

void cpu_module_allow_tuning(struct module *loaded, struct recipe recipe)
{
    struct cpu_module *module = (struct cpu_module *)loaded;
    for (uint32_t i = 0; i < loaded->slice->kernel_count; i++) {
        const struct cpu_kernel_extras *extras = extras_of(module->kernels[i].descriptor);
        if (!extras || !extras->tunable_arguments)
            continue;
        if (!recipe_keep(&module->recipe, &recipe))
            return;
        module->kernels[i].tuning =
            tuning_create(&module->recipe, (struct kernel_code){loaded, &loaded->slice->kernels[i]},
                          extras->tunable_arguments);
    }
}

struct tuning *cpu_module_tuning(struct kernel_code code)
{
    const struct cpu_module *module = (const struct cpu_module *)code.module;
    return module->kernels[code.info - code.module->slice->kernels].tuning;
}

struct kernel_code cpu_module_block(const struct module *loaded, int64_t number)
{
    const struct cpu_module *module = (const struct cpu_module *)loaded;
    uint32_t first = module->visible.kernel_count;
    if (number < 1 || number > module->count - first)
        return (struct kernel_code){0};
    return (struct kernel_code){loaded, &module->infos[first + number - 1]};
}

const struct cpu_kernel *cpu_module_kernel(struct kernel_code code)
{
    const struct cpu_module *module = (const struct cpu_module *)code.module;
    return module->kernels[code.info - code.module->slice->kernels].descriptor;
}

struct sub_groups cpu_divide_group(struct kernel_code code, const size_t local[3])
{
    uint64_t flags = cpu_module_kernel(code)->flags;
    size_t items = local[0] * local[1] * local[2],
           each = (uint8_t)(flags >> CPU_KERNEL_SUB_GROUP_SHIFT);
    if (!each && items && (flags & CPU_KERNEL_HAS_SUB_GROUPS))
        each = cpu_sub_group_size((uint64_t[]){local[0], local[1], local[2]});
    return each ? (struct sub_groups){each, (items + each - 1) / each}
                : (struct sub_groups){items, 1};
}

struct cpu_choice cpu_module_choose(struct kernel_code code, const struct argument *arguments)
{
    struct cpu_module *module = (struct cpu_module *)code.module;
    ptrdiff_t number = code.info - code.module->slice->kernels;
    const struct cpu_kernel *kernel = cpu_module_kernel(code);
    const struct cpu_kernel_extras *extras = extras_of(kernel);
    bool is_apart =
        !extras || cpu_arguments_are_apart(code.info, arguments, extras->apart_arguments);
    return (struct cpu_choice){
        is_apart ? fastest_of(kernel) : kernel, is_apart ? module->kernels[number].contests : NULL,
        extras ? extras->tally_arguments : 0, &module->kernels[number].brevity};
}

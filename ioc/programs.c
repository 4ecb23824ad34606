#include "ioc/programs.h"

#include "builtins/link.h"
#include "codegen-gpu/vendors.h"
#include "frontend/limits.h"
#include "ioc/link_options.h"
#include "ioc/oddities.h"
#include "ioc/size_limits.h"
#include "ir/check.h"
#include "ir/debug_files.h"
#include "ir/link.h"
#include "ir/own_names.h"
#include "ir/serialise.h"
#include "ir/unreached.h"
#include "support/budget.h"

#include <llvm-c/Core.h>
#include <string.h>

/* Stored in objects: the names of the slices that are not for a GPU. */
#define CPU_SLICE "spir64"
#define PORTABLE_SLICE "portable"

static const char *slice_name(const struct request *request, const struct target_device *device)
{
    for (unsigned i = 0; i < request->targets.list.count; i++) {
        const struct target *target = &request->targets.list.items[i];
        if (target->kind == TARGET_GPU && target->device == device)
            return target->name;
    }
    return device->is_portable ? PORTABLE_SLICE : CPU_SLICE;
}

/* The best is for this very device, and the next for another of its vendor's. */
static unsigned fit_of(const struct container_slice *slice, const struct target_device *device)
{
    const struct gpu_arch *arch = gpu_find_arch(slice->target, NULL);
    if (arch)
        return (arch->device == device) + (arch->device->dialect == device->dialect);
    return device->is_portable ? strcmp(slice->target, PORTABLE_SLICE) == 0
                               : device == &target_cpu && strcmp(slice->target, CPU_SLICE) == 0;
}

/* Any slice is portable IR, but the device's own saw the right macros. */
static const struct container_slice *choose_slice(const struct container *object,
                                                  const struct target_device *device)
{
    const struct container_slice *chosen = NULL;
    for (uint32_t i = 0; i < object->slice_count; i++) {
        const struct container_slice *slice = &object->slices[i];
        if (slice->kind == CONTAINER_SLICE_LLVM &&
            (!chosen || fit_of(slice, device) > fit_of(chosen, device)))
            chosen = slice;
    }
    return chosen;
}

static LLVMModuleRef compile(struct programs *programs, const struct input *input,
                             const struct build_options *options,
                             const struct target_device *device, struct diag *diag)
{
    unsigned count = diag->records.count, errors = diag->errors;
    struct budget budget = budget_begin(LIMIT_FRONT_END_MIB, LIMIT_FRONT_END_SECONDS);
    LLVMModuleRef module = frontend_compile(&input->source, options, device, programs->context,
                                            programs->arena, programs->read, diag);
    budget_end(&budget);
    if (module || !device->with_emulated_doubles)
        return module;

    diag->records.count = count;
    diag->errors = errors;
    module = compile(programs, input, options, device->with_emulated_doubles, diag);
    if (module)
        diag_remark(diag, NOWHERE, "'%s' needs double, which %s emulates slowly", input->name,
                    slice_name(programs->request, device));
    return module;
}

/* Headers can bring in a hundred times the code that the kernels use. A debugger may want it. */
static bool needs_only_kernels(const struct programs *programs, const struct program *program)
{
    return programs->completeness != MAY_HAVE_IMPORTS && !programs->are_objects &&
           !program->device->is_portable && !program->options->debug_info;
}

static LLVMModuleRef load(struct programs *programs, const struct input *input,
                          const struct program *program, struct diag *diag)
{
    const struct target_device *device = program->device;
    diag->stage = input->kind == INPUT_SOURCE ? DIAG_IN_SOURCE : DIAG_IN_MODULE;
    if (input->kind == INPUT_SOURCE)
        return compile(programs, input, program->options, device, diag);

    struct ir_input module = {.name = input->name,
                              .bytes = input->file.bytes,
                              .size = input->file.length,
                              .pointer_bits = strncmp(device->triple, "spir-", 5) == 0 ? 32 : 64};
    if (ir_recognise(module.bytes, module.size) == IR_FORMAT_SPIRV) {
        module.constants = programs->request->constants.items;
        module.constant_count = programs->request->constants.count;
    }
    if (input->kind == INPUT_OBJECT) {
        const struct container_slice *slice = choose_slice(input->container, device);
        if (!slice) {
            diag_error(diag, NOWHERE, "'%s' holds no code that can be linked", input->name);
            return NULL;
        }
        module.bytes = slice->code;
        module.size = slice->code_size;
        module.skips_unused =
            programs->request->inputs.count == 1 && needs_only_kernels(programs, program);
    }
    LLVMModuleRef result = ir_read_input(&module, programs->context, diag);
    if (result)
        link_options_apply(result, program->options);
    return result;
}

static LLVMModuleRef load_and_link(struct programs *programs, const struct program *program,
                                   struct diag *diag)
{
    unsigned count = programs->request->inputs.count;
    struct ir_unit *units = ARENA_NEW(programs->arena, struct ir_unit, count);
    for (unsigned i = 0; i < count; i++) {
        const struct input *input = &programs->inputs[i];
        units[i] = (struct ir_unit){input->name, load(programs, input, program, diag)};
        if (units[i].module)
            continue;
        while (i--)
            LLVMDisposeModule(units[i].module);
        return NULL;
    }
    diag->stage = DIAG_IN_LINK;
    return ir_link(units, count, diag);
}

static bool check_builtins(LLVMModuleRef module, struct diag *diag)
{
    LLVMModuleRef copy = LLVMCloneModule(module);
    ir_hide_reserved_names(copy);
    bool ok = ir_link_builtins(copy, diag) && ir_check_undefined_overloads(copy, diag);
    LLVMDisposeModule(copy);
    return ok;
}

static bool check(const struct programs *programs, const struct program *program, struct diag *diag)
{
    enum completeness completeness = programs->completeness;
    bool is_object = programs->are_objects;
    const struct target_device *device = program->device;
    struct ir_features features = {device->name, device->has_images, device->extensions};
    if (!ir_check_features(program->module, &features, diag) ||
        !oddities_check(program->module, diag))
        return false;
    bool ok = ir_check_recursion(program->module, diag) && size_limits_check(program->module, diag);
    if (ok && completeness != MAY_HAVE_IMPORTS && !is_object)
        ir_define_unreached(program->module, ir_must_be_defined);
    if (completeness != MAY_HAVE_IMPORTS)
        ok &= ir_check_undefined(program->module, diag);
    if (ok && needs_only_kernels(programs, program))
        ir_drop_unused_functions(program->module);
    /* Other devices have built-ins that the library lacks. */
    if (ok && completeness == COMPLETE_UNCHECKED && device == &target_cpu)
        ok = check_builtins(program->module, diag);
    return ok;
}

static bool read_own_options(const struct programs *programs, struct program *program,
                             struct diag *diag)
{
    const char *common = programs->request->build_options;
    program->options = programs->options;
    if (strcmp(program->option_text, common) == 0)
        return true;
    struct build_options added;
    diag->stage = DIAG_IN_BUILD_OPTIONS;
    if (frontend_parse_options(program->option_text + strlen(common), programs->arena, &added,
                               diag))
        frontend_check_dialects(&added, 1U << program->device->dialect, programs->arena, diag);
    program->options = ARENA_NEW(programs->arena, struct build_options, 1);
    if (diag->errors ||
        !frontend_parse_options(program->option_text, programs->arena, program->options, diag))
        return false;
    program->options->is_for_runtime = programs->options->is_for_runtime;
    return true;
}

static bool make_program(struct programs *programs, struct program *program, struct diag *diag)
{
    if (!read_own_options(programs, program, diag))
        return false;
    program->module = load_and_link(programs, program, diag);
    if (!program->module)
        return false;
    /* Other tools may optimise an object or the listing of one. */
    ir_disown_c_library(program->module);
    diag->stage = DIAG_IN_CHECK;
    if (!check(programs, program, diag))
        return false;
    link_options_load(program->module, program->options);
    return true;
}

static struct program *get(struct programs *programs, const struct target_device *device,
                           const char *options)
{
    for (unsigned i = 0; i < programs->list.count; i++)
        if (programs->list.items[i]->device == device &&
            strcmp(programs->list.items[i]->option_text, options) == 0)
            return programs->list.items[i];

    struct program *program = ARENA_NEW(programs->arena, struct program, 1);
    *program = (struct program){
        .device = device, .name = slice_name(programs->request, device), .option_text = options};
    LIST_PUSH(programs->arena, programs->list, program);

    struct diag own = diag_branch(programs->diag);
    bool ok = make_program(programs, program, &own);
    if (!ok && programs->list.count > 1)
        diag_note(&own, NOWHERE, "this was while compiling for %s",
                  gpu_find_arch(program->name, NULL) ? program->name : device->name);
    /* Warnings are mostly the same for every device, and are worth reading once. */
    diag_merge(programs->diag, &own, diag_equal(&own, &programs->said));
    diag_free(&programs->said);
    programs->said = own;
    return ok ? program : NULL;
}

struct program *programs_get(struct programs *programs, const struct target_device *device)
{
    return get(programs, device, programs->request->build_options);
}

struct program *programs_for_target(struct programs *programs, const struct target *target)
{
    return get(programs, target->device,
               request_options_for(programs->request, target, programs->arena));
}

void program_make_object(struct program *program)
{
    const struct build_options *options = program->options;
    link_options_store(program->module, options);
    if (!options->debug_info)
        ir_drop_debug_folders(program->module);
    text_free(&program->bitcode);
    ir_write_bitcode(program->module, &program->bitcode);
}

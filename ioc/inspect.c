#include "ioc/inspect.h"

#include "codegen-cpu/emit/disassemble.h"
#include "codegen-gpu/vendors.h"
#include "ioc/arg_names.h"
#include "ioc/pack/contents.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <string.h>

static const char *const slice_kinds[] = {
    [CONTAINER_SLICE_CPU] = "CPU code",         [CONTAINER_SLICE_LLVM] = "LLVM IR",
    [CONTAINER_SLICE_INTEL] = "Intel GPU code", [CONTAINER_SLICE_PTX] = "PTX",
    [CONTAINER_SLICE_CUBIN] = "cubin",          [CONTAINER_SLICE_AMD] = "AMD code object",
    [CONTAINER_SLICE_SPIRV] = "SPIR-V",         [CONTAINER_SLICE_SPIR] = "SPIR 1.2",
    [CONTAINER_SLICE_FORMS] = "forms",
};

static const char *const binary_types[] = {
    [CONTAINER_EXECUTABLE] = "executable",
    [CONTAINER_OBJECT] = "object",
    [CONTAINER_LIBRARY] = "library",
};

struct inspection {
    const struct request *request;
    const struct input *input;
    struct result *result;
    struct arena *arena;
    struct diag *diag;
    struct text *out; /* the description */
};

static void describe_arg(const struct inspection *at, unsigned index,
                         const struct container_arg *arg)
{
    struct text *out = at->out;
    text_format(out, "    argument %u:%s%s%s%s (%s", index, *arg->type_name ? " " : "",
                arg->type_name, *arg->name ? " " : "", arg->name, arg_kind_name(arg));
    if (arg->kind == CONTAINER_ARG_VALUE)
        text_format(out, ", %u bytes", arg->size);
    if (arg_access_name(arg))
        text_format(out, ", %s", arg_access_name(arg));
    const char *qualifiers = arg_qualifier_names(arg, ", ", at->arena);
    if (qualifiers)
        text_format(out, ", %s", qualifiers);
    text_format(out, ")\n");
}

static void describe_kernel(const struct inspection *at, const struct container_kernel *kernel)
{
    struct text *out = at->out;
    text_format(out, "  Kernel %s%s%s\n", kernel->name, *kernel->attributes ? " " : "",
                kernel->attributes);
    /* Portable code has none of these yet. */
    if (kernel->simd_width)
        text_format(out,
                    "    SIMD width %u, largest group %u, local %" PRIu64 " bytes, private %" PRIu64
                    " bytes, spills %" PRIu64 " bytes\n",
                    kernel->simd_width, kernel->max_group_size, kernel->local_size,
                    kernel->private_size, kernel->spill_size);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        describe_arg(at, i, &kernel->args[i]);
}

static void describe_forms(const struct inspection *at, const struct container_slice *slice)
{
    struct container *inner = NULL;
    if (slice->abi_version == CONTAINER_FORMS_VERSION)
        (void)container_read(slice->code, slice->code_size, &inner);
    for (uint32_t i = 0; inner && inner->slice_count && i < inner->slices->kernel_count; i++) {
        const struct container_kernel *kernel = &inner->slices->kernels[i];
        const struct container_form *form = &kernel->form;
        if (!form->origin)
            continue;
        text_format(at->out, "  Form %ux%u of %s", form->factors[0], form->factors[1],
                    form->origin);
        for (unsigned a = 0; a < CONTAINER_MOST_KNOWN; a++)
            if (form->values[a])
                text_format(at->out, ", with argument %u = %u", a, form->values[a]);
        if (kernel->simd_width)
            text_format(at->out,
                        ": largest group %u, local %" PRIu64 " bytes, spills %" PRIu64 " bytes",
                        kernel->max_group_size, kernel->local_size, kernel->spill_size);
        text_format(at->out, "\n");
    }
    container_destroy(inner);
}

static void describe_slice(const struct inspection *at, const struct container_slice *slice)
{
    struct text *out = at->out;
    enum cpu_isa isa;
    bool is_known_cpu =
        slice->kind == CONTAINER_SLICE_CPU && cpu_isa_from_name(slice->target, &isa);
    text_format(out, "Slice %s: %s%s, %zu bytes\n", slice->target,
                is_known_cpu ? cpu_isa_processor(isa) : NAME_IN(slice_kinds, slice->kind),
                is_known_cpu ? " code" : "", slice->code_size);
    for (uint32_t i = 0; i < slice->kernel_count; i++)
        describe_kernel(at, &slice->kernels[i]);
    if (slice->kind == CONTAINER_SLICE_FORMS)
        describe_forms(at, slice);
}

/* Fills in the slice's target and kernels from its code, and lists it if that is wanted. */
static bool read_gpu_code(struct inspection *at, struct container_slice *slice)
{
    enum container_slice_kind kind;
    const struct gpu_vendor *vendor = gpu_recognise(slice->code, slice->code_size, &kind);
    if (!vendor) {
        diag_error(at->diag, NOWHERE, "the %s slice of '%s' is damaged", slice->target,
                   at->input->name);
        return false;
    }
    struct gpu_job job = {.wants_listing = at->request->paths[PRODUCT_ASM] != NULL,
                          .arena = at->arena,
                          .diag = at->diag};
    struct gpu_result code = {0};
    bool ok = vendor->inspect(slice->code, slice->code_size, &job, &slice->target, &code);
    if (ok) {
        ir_kernels kernels = {0};
        for (unsigned i = 0; i < code.kernels.count; i++) {
            const struct gpu_kernel_report *report = &code.kernels.items[i];
            struct container_kernel kernel = {.name = report->name,
                                              .attributes = "",
                                              .args = report->args,
                                              .arg_count = report->arg_count};
            slice_take_resources(&kernel, report);
            LIST_PUSH(at->arena, kernels, kernel);
        }
        slice->kernels = kernels.items;
        slice->kernel_count = kernels.count;
        log_tool_notes(at->diag, &code.notes, false);
        result_add_gpu_listings(at->result, at->request, slice->target, &code);
    }
    gpu_result_free(&code);
    return ok;
}

static bool list_slice(struct inspection *at, struct container_slice slice)
{
    if (slice.kind >= CONTAINER_SLICE_INTEL && slice.kind <= CONTAINER_SLICE_AMD)
        return read_gpu_code(at, &slice);
    if (slice.kind != CONTAINER_SLICE_CPU)
        return true;
    struct text listing = {0};
    bool ok = cpu_disassemble(slice.code, slice.code_size, &listing, at->diag);
    result_add_cpu_listing(at->result, at->request, slice.target, &listing);
    text_free(&listing);
    return ok;
}

/* Lists the first of a target's forms that the installed tools can read, such as a cubin or else
 * its PTX. Only if there is none are the reasons errors. */
static bool list_target(const struct inspection *at, const struct container_slice *first,
                        const struct container_slice *end)
{
    struct diag own = diag_branch(at->diag);
    struct inspection attempt = *at;
    attempt.diag = &own;
    const struct container_slice *slice = first;
    for (; slice < end; slice++) {
        diag_free(&own);
        if (list_slice(&attempt, *slice))
            break;
    }
    if (slice != first && slice != end)
        diag_warning(at->diag, NOWHERE, "the %s for %s cannot be listed here, so its %s is",
                     NAME_IN(slice_kinds, first->kind), first->target,
                     NAME_IN(slice_kinds, slice->kind));
    diag_merge(at->diag, &own, false);
    diag_free(&own);
    return slice != end;
}

static bool inspect_container(struct inspection *at)
{
    const struct container *container = at->input->container;
    const struct container_slice *slices = container->slices;
    text_format(at->out, "%s: ioc %s\n", at->input->name,
                NAME_IN(binary_types, container->binary_type));
    for (uint32_t first = 0, end = 0; first < container->slice_count; first = end) {
        while (end < container->slice_count &&
               strcmp(slices[end].target, slices[first].target) == 0)
            describe_slice(at, &slices[end++]);
        uint32_t listed = end - (end > first + 1 && slices[end - 1].kind == CONTAINER_SLICE_FORMS);
        if (at->request->paths[PRODUCT_ASM] && !list_target(at, slices + first, slices + listed))
            return false;
    }
    return true;
}

static bool inspect_gpu_code(struct inspection *at)
{
    struct container_slice slice = {.kind = at->input->code_kind,
                                    .target = "",
                                    .code = at->input->file.bytes,
                                    .code_size = at->input->file.length};
    if (!read_gpu_code(at, &slice))
        return false;
    text_format(at->out, "%s: a GPU driver's binary\n", at->input->name);
    describe_slice(at, &slice);
    return true;
}

static bool inspect_module(struct inspection *at)
{
    const struct text *file = &at->input->file;
    struct ir_input input = {.name = at->input->name, .bytes = file->bytes, .size = file->length};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = ir_read_input(&input, context, at->diag);
    if (module) {
        bool is_spirv = ir_recognise(file->bytes, file->length) == IR_FORMAT_SPIRV;
        ir_kernels kernels = ir_describe_kernels(module, at->arena);
        struct container_slice slice = {.kind =
                                            is_spirv ? CONTAINER_SLICE_SPIRV : CONTAINER_SLICE_LLVM,
                                        .target = LLVMGetTarget(module),
                                        .kernels = kernels.items,
                                        .kernel_count = kernels.count,
                                        .code_size = file->length};
        text_format(at->out, "%s: a portable module\n", at->input->name);
        describe_slice(at, &slice);
        LLVMDisposeModule(module);
    }
    LLVMContextDispose(context);
    return module != NULL;
}

static bool inspect_pack(struct inspection *at)
{
    packed_programs programs = {0};
    const char *problem = packed_read(&at->input->file, at->arena, &programs);
    if (problem) {
        diag_error(at->diag, NOWHERE, "cannot read '%s': %s", at->input->name, problem);
        return false;
    }
    text_format(at->out, "%s: ioc pack of %u program%s\n", at->input->name, programs.count,
                programs.count == 1 ? "" : "s");
    packed_describe(programs, at->out);
    return true;
}

static bool inspect_input(struct inspection *at)
{
    if (at->input->kind == INPUT_PACK)
        return inspect_pack(at);
    if (at->input->container)
        return inspect_container(at);
    return at->input->kind == INPUT_GPU_CODE ? inspect_gpu_code(at) : inspect_module(at);
}

bool inspect_run(const struct request *request, const struct input *inputs, struct log *log,
                 struct result *result)
{
    struct text description = {0};
    struct inspection at = {request, NULL, result, result->arena, &log->diag, &description};
    bool ok = true;
    for (at.input = inputs; ok && at.input < inputs + request->inputs.count; at.input++)
        ok = inspect_input(&at);
    if (ok && request->paths[PRODUCT_ASM] && !result->files.count) {
        diag_error(&log->diag, NOWHERE, "'%s' holds no machine code to list", inputs->name);
        ok = false;
    }
    if (request->command == COMMAND_INFO)
        diag_prose(&log->diag, description.bytes, description.length);
    text_free(&description);
    return ok;
}

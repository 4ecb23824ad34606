/* The named metadata that SPIR 1.2 requires. */
#include "ir/metadata.h"
#include "ir/signature.h"
#include "portable/spir/convert/converter.h"

#include <string.h>

/* Clang attaches these to a kernel. SPIR lists them after it, each starting with its name. */
static const char *const kernel_properties[] = {
    "kernel_arg_addr_space",     "kernel_arg_access_qual", "kernel_arg_type",
    "kernel_arg_type_qual",      "kernel_arg_base_type",   "kernel_arg_name",
    "work_group_size_hint",      "reqd_work_group_size",   "vec_type_hint",
    "intel_reqd_sub_group_size",
};

/* The build options that still matter once the source is compiled. */
static const char *const recorded_options[] = {
    "-cl-single-precision-constant",
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-opt-disable",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-kernel-arg-info",
};

static struct spir_metadata *add(struct spir_converter *c, struct spir_metadata model)
{
    struct spir_metadata *item = ARENA_NEW(c->arena, struct spir_metadata, 1);
    *item = model;
    if (!model.value) {
        item->id = c->module->metadata.count;
        LIST_PUSH(c->arena, c->module->metadata, item);
    }
    return item;
}

static struct spir_metadata *node_of(struct spir_converter *c, spir_metadata_list operands)
{
    return add(c, (struct spir_metadata){.operands = operands});
}

static void push(struct spir_converter *c, spir_metadata_list *list, struct spir_metadata *item)
{
    LIST_PUSH(c->arena, *list, item);
}

static void push_value(struct spir_converter *c, spir_metadata_list *list, struct spir_value *value)
{
    push(c, list, add(c, (struct spir_metadata){.value = value}));
}

static void push_string(struct spir_converter *c, spir_metadata_list *list, const char *text)
{
    for (unsigned i = 0; i < c->module->metadata.count; i++) {
        struct spir_metadata *known = c->module->metadata.items[i];
        if (known->string && strcmp(known->string, text) == 0) {
            push(c, list, known);
            return;
        }
    }
    push(c, list, add(c, (struct spir_metadata){.string = text}));
}

static void push_new_string(struct spir_converter *c, spir_metadata_list *list, const char *text)
{
    for (unsigned i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->string, text) == 0)
            return;
    push_string(c, list, text);
}

static void add_named(struct spir_converter *c, const char *name, spir_metadata_list nodes)
{
    LIST_PUSH(c->arena, c->module->named_metadata, (struct spir_named_metadata){name, nodes});
}

static void add_named_node(struct spir_converter *c, const char *name, spir_metadata_list operands)
{
    spir_metadata_list nodes = {0};
    push(c, &nodes, node_of(c, operands));
    add_named(c, name, nodes);
}

/* Turns "float __attribute__((ext_vector_type(4)))*" into "float4*". */
static const char *short_type_name(struct arena *arena, const char *name)
{
    struct ir_parameter type;
    if (!strstr(name, "ext_vector_type") || !ir_parse_type_name(name, &type))
        return name;
    return arena_format(arena, "%s%s", ir_type_name(arena, &type), strchr(name, '*') ? "*" : "");
}

static struct spir_metadata *convert_property(struct spir_converter *c, const char *name,
                                              LLVMValueRef node)
{
    spir_metadata_list operands = {0};
    push_string(c, &operands, name);
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(node); i++) {
        LLVMValueRef operand = ir_metadata_operand(node, i);
        if (LLVMIsAConstant(operand))
            push_value(c, &operands, spir_convert_value(c, operand));
        else
            push_string(c, &operands,
                        short_type_name(c->arena, ir_metadata_text(c->arena, node, i)));
    }
    return node_of(c, operands);
}

static struct spir_metadata *describe_kernel(struct spir_converter *c, LLVMValueRef kernel,
                                             bool arg_names)
{
    spir_metadata_list operands = {0};
    push_value(c, &operands, spir_convert_value(c, kernel));
    for (size_t i = 0; i < COUNT_OF(kernel_properties); i++) {
        LLVMValueRef node = ir_function_metadata(kernel, kernel_properties[i]);
        if (node && (arg_names || strcmp(kernel_properties[i], "kernel_arg_name") != 0))
            push(c, &operands, convert_property(c, kernel_properties[i], node));
    }
    return node_of(c, operands);
}

static const char *atomic_extension(struct arena *arena, const struct ir_signature *signature)
{
    static const char *const base[] = {"add", "sub", "xchg", "inc", "dec", "cmpxchg"};
    const char *group = "extended";
    for (size_t i = 0; i < COUNT_OF(base); i++)
        if (strcmp(signature->name + strlen("atom_"), base[i]) == 0)
            group = "base";
    const struct ir_parameter *pointer = &signature->parameters.items[0];
    if (pointer->code && strchr("lm", *pointer->code))
        return arena_format(arena, "cl_khr_int64_%s_atomics", group);
    return arena_format(arena, "cl_khr_%s_int32_%s_atomics",
                        pointer->space == IR_LOCAL ? "local" : "global", group);
}

/* The extension that has the built-in called `name`, or NULL. */
static const char *extension_of(struct arena *arena, const char *name)
{
    struct ir_signature signature;
    if (!ir_parse_signature(arena, name, IR_MANGLING_SPIR, &signature) ||
        !signature.parameters.count)
        return NULL;
    if (strncmp(signature.name, "atom_", strlen("atom_")) == 0)
        return atomic_extension(arena, &signature);
    if (strstr(name, "write_image") && strstr(name, "ocl_image3d"))
        return "cl_khr_3d_image_writes";
    return strstr(name, "ocl_image") && strstr(name, "depth") && !strstr(signature.name, "depth")
               ? "cl_khr_depth_images"
               : NULL;
}

/* A pointer to half needs no extension, and a value of it does. */
static bool computes_with_half(const struct spir_global *function)
{
    for (unsigned i = 0; i < function->blocks.count; i++) {
        const spir_values *instructions = &function->blocks.items[i]->operands;
        for (unsigned k = 0; k < instructions->count; k++) {
            const struct spir_type *type = instructions->items[k]->type;
            if ((type->kind == SPIR_VECTOR ? type->parts.items[0] : type)->kind == SPIR_HALF)
                return true;
        }
    }
    return false;
}

static spir_metadata_list used_extensions(struct spir_converter *c)
{
    spir_metadata_list names = {0};
    for (unsigned i = 0; i < c->module->functions.count; i++) {
        const struct spir_global *function = c->module->functions.items[i];
        const char *name =
            function->blocks.count ? NULL : extension_of(c->arena, function->value.name);
        if (name || computes_with_half(function))
            push_new_string(c, &names, name ? name : "cl_khr_fp16");
    }
    return names;
}

static spir_metadata_list used_core_features(struct spir_converter *c)
{
    spir_metadata_list names = {0};
    for (unsigned i = 0; i < c->module->types.count; i++) {
        const struct spir_type *type = c->module->types.items[i];
        if (type->kind == SPIR_DOUBLE)
            push_new_string(c, &names, "cl_doubles");
        else if (type->kind == SPIR_OPAQUE && strstr(type->name, "opencl.image"))
            push_new_string(c, &names, "cl_images");
    }
    return names;
}

static spir_metadata_list compiler_options(struct spir_converter *c, const char *options)
{
    spir_metadata_list names = {0};
    char *rest = arena_strdup(c->arena, options ? options : "");
    for (const char *word = strsep(&rest, " \t\n\""); word; word = strsep(&rest, " \t\n\""))
        for (size_t i = 0; i < COUNT_OF(recorded_options); i++)
            if (strcmp(word, recorded_options[i]) == 0)
                push_new_string(c, &names, word);
    return names;
}

void spir_convert_metadata(struct spir_converter *c, const struct spir_options *options,
                           bool may_contract)
{
    spir_metadata_list kernels = {0}, version = {0};
    IR_EACH_FUNCTION (function, c->source)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            push(c, &kernels, describe_kernel(c, function, options->arg_names));
    add_named(c, "opencl.kernels", kernels);
    if (may_contract)
        add_named(c, "opencl.enable.FP_CONTRACT", (spir_metadata_list){0});

    push_value(c, &version, spir_int32(c, 1));
    push_value(c, &version, spir_int32(c, 2));
    add_named_node(c, "opencl.spir.version", version);
    add_named_node(c, "opencl.ocl.version", version);
    add_named_node(c, "opencl.used.extensions", used_extensions(c));
    add_named_node(c, "opencl.used.optional.core.features", used_core_features(c));
    add_named_node(c, "opencl.compiler.options", compiler_options(c, options->build_options));
}

#include "ir/describe.h"

#include "ir/analysis/buffer_use.h"
#include "ir/metadata.h"

#include <llvm-c/Target.h>
#include <string.h>

static LLVMValueRef metadata_operand(LLVMValueRef kernel, const char *kind, unsigned index)
{
    return ir_metadata_operand(ir_function_metadata(kernel, kind), index);
}

static const char *metadata_text(LLVMValueRef kernel, const char *kind, unsigned index,
                                 struct arena *arena)
{
    return ir_metadata_text(arena, ir_function_metadata(kernel, kind), index);
}

static uint32_t metadata_number(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMValueRef operand = metadata_operand(kernel, kind, index);
    return LLVMIsAConstantInt(operand) ? (uint32_t)LLVMConstIntGetZExtValue(operand) : 0;
}

static uint32_t access_of(const char *qualifier)
{
    static const char *const names[] = {[CONTAINER_ACCESS_READ] = "read_only",
                                        [CONTAINER_ACCESS_WRITE] = "write_only",
                                        [CONTAINER_ACCESS_READ_WRITE] = "read_write"};
    for (uint32_t access = CONTAINER_ACCESS_READ; access < COUNT_OF(names); access++)
        if (strcmp(qualifier, names[access]) == 0)
            return access;
    return CONTAINER_ACCESS_NONE;
}

static uint32_t qualifiers_of(const char *words)
{
    return (strstr(words, "const") ? CONTAINER_QUALIFIER_CONST : 0) |
           (strstr(words, "restrict") ? CONTAINER_QUALIFIER_RESTRICT : 0) |
           (strstr(words, "volatile") ? CONTAINER_QUALIFIER_VOLATILE : 0);
}

static uint32_t kind_of(uint32_t address_space, uint32_t access, const char *base_type)
{
    if (access != CONTAINER_ACCESS_NONE)
        return CONTAINER_ARG_IMAGE;
    if (strcmp(base_type, "sampler_t") == 0)
        return CONTAINER_ARG_SAMPLER;
    if (strcmp(base_type, "queue_t") == 0 || strcmp(base_type, "opencl.queue_t") == 0)
        return CONTAINER_ARG_QUEUE;
    switch (address_space) {
    case IR_GLOBAL:
        return CONTAINER_ARG_GLOBAL;
    case IR_CONSTANT:
        return CONTAINER_ARG_CONSTANT;
    case IR_LOCAL:
        return CONTAINER_ARG_LOCAL;
    default:
        return CONTAINER_ARG_VALUE;
    }
}

static uint32_t value_size(LLVMValueRef kernel, unsigned index)
{
    LLVMAttributeRef by_value = ir_get_attribute(kernel, index + 1, "byval");
    LLVMTypeRef type =
        by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, index));
    return (uint32_t)LLVMABISizeOfType(ir_layout(kernel), type);
}

bool ir_is_block(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && strstr(ir_name(function), "_block_invoke");
}

bool ir_is_block_kernel(LLVMValueRef function)
{
    const unsigned generic = 4;
    return ir_is_kernel(function) && LLVMCountParams(function) &&
           LLVMTypeOf(LLVMGetParam(function, 0)) ==
               LLVMPointerTypeInContext(ir_context(function), generic) &&
           ir_is_block(function);
}

struct container_arg ir_describe_arg(LLVMValueRef kernel, unsigned index, struct arena *arena)
{
    if (ir_is_block_kernel(kernel))
        return (struct container_arg){"", "void*",
                                      index ? CONTAINER_ARG_LOCAL : CONTAINER_ARG_BLOCK,
                                      .size = sizeof(uint64_t)};
    struct container_arg arg = {
        .name = metadata_text(kernel, "kernel_arg_name", index, arena),
        .type_name = metadata_text(kernel, "kernel_arg_type", index, arena),
        .access = access_of(metadata_text(kernel, "kernel_arg_access_qual", index, arena)),
        .qualifiers = qualifiers_of(metadata_text(kernel, "kernel_arg_type_qual", index, arena)),
    };
    arg.kind = kind_of(metadata_number(kernel, "kernel_arg_addr_space", index), arg.access,
                       metadata_text(kernel, "kernel_arg_base_type", index, arena));
    if (strstr(metadata_text(kernel, "kernel_arg_type_qual", index, arena), "pipe"))
        arg.kind = CONTAINER_ARG_PIPE;
    arg.size = arg.kind == CONTAINER_ARG_VALUE ? value_size(kernel, index) : sizeof(uint64_t);
    return arg;
}

static const char *scalar_name(LLVMTypeRef type)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return "half";
    case LLVMFloatTypeKind:
        return "float";
    case LLVMDoubleTypeKind:
        return "double";
    case LLVMIntegerTypeKind:
        for (unsigned i = 0; i < COUNT_OF(integers); i++)
            if (LLVMGetIntTypeWidth(type) == 8U << i)
                return integers[i];
        return "int";
    default:
        return "int";
    }
}

static void add_type_hint(struct text *text, LLVMValueRef kernel)
{
    LLVMValueRef example = metadata_operand(kernel, "vec_type_hint", 0);
    if (!example)
        return;
    LLVMTypeRef type = LLVMTypeOf(example), scalar = ir_scalar_type(type);
    bool is_unsigned = LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind &&
                       !metadata_number(kernel, "vec_type_hint", 1);
    text_format(text, " vec_type_hint(%s%s", is_unsigned ? "u" : "", scalar_name(scalar));
    if (type != scalar)
        text_format(text, "%u", LLVMGetVectorSize(type));
    text_format(text, ")");
}

static const char *attributes_of(LLVMValueRef kernel, struct arena *arena)
{
    static const char *const sizes[] = {"reqd_work_group_size", "work_group_size_hint"};
    static const char sub_groups[] = "intel_reqd_sub_group_size";
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (metadata_operand(kernel, sizes[i], 0))
            text_format(&text, " %s(%u,%u,%u)", sizes[i], metadata_number(kernel, sizes[i], 0),
                        metadata_number(kernel, sizes[i], 1), metadata_number(kernel, sizes[i], 2));
    if (metadata_operand(kernel, sub_groups, 0))
        text_format(&text, " %s(%u)", sub_groups, metadata_number(kernel, sub_groups, 0));
    add_type_hint(&text, kernel);
    const char *attributes = text.length ? arena_strdup(arena, text.bytes + 1) : "";
    text_free(&text);
    return attributes;
}

static uint32_t use_of(LLVMValueRef parameter)
{
    struct ir_buffer_use use = ir_buffer_use(parameter);
    return CONTAINER_USE_KNOWN | (use.is_read ? CONTAINER_USE_READ : 0) |
           (use.is_written ? CONTAINER_USE_WRITE : 0) | (use.escapes ? CONTAINER_USE_ESCAPE : 0);
}

static struct container_kernel describe_kernel(LLVMValueRef function, struct arena *arena)
{
    unsigned count = LLVMCountParams(function);
    struct container_arg *args = ARENA_NEW(arena, struct container_arg, count);
    for (unsigned i = 0; i < count; i++) {
        args[i] = ir_describe_arg(function, i, arena);
        if (args[i].kind == CONTAINER_ARG_GLOBAL || args[i].kind == CONTAINER_ARG_CONSTANT)
            args[i].use = use_of(LLVMGetParam(function, i));
    }

    struct container_kernel kernel = {.name = arena_strdup(arena, ir_name(function)),
                                      .attributes = attributes_of(function, arena),
                                      .args = args,
                                      .arg_count = count};
    for (unsigned i = 0; i < 3; i++)
        kernel.required_group_size[i] = metadata_number(function, "reqd_work_group_size", i);
    return kernel;
}

ir_kernels ir_describe_kernels(LLVMModuleRef module, struct arena *arena)
{
    ir_kernels kernels = {0};
    IR_EACH_FUNCTION (function, module)
        if (ir_is_kernel(function) && !LLVMIsDeclaration(function))
            LIST_PUSH(arena, kernels, describe_kernel(function, arena));
    return kernels;
}

uint64_t ir_variable_size(LLVMModuleRef module)
{
    uint64_t size = 0;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == IR_GLOBAL &&
            !LLVMIsDeclaration(global))
            size +=
                LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
    return size;
}

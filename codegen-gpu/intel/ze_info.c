/* The kernels' resources and arguments, from the YAML that a zebin carries. */
#include "codegen-gpu/intel/zebin.h"
#include "targets/intel.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Not a kernel: Intel's compiler adds it to hold the symbols of program-scope variables. */
#define SYMBOL_HOLDER "Intel_Symbol_Table_Void_Program"

/* Lookups in what is absent or of another kind give an absent node, "" or 0. */
struct node {
    yaml_document_t *document;
    const yaml_node_t *node;
};

static bool is(struct node node, yaml_node_type_t type)
{
    return node.node && node.node->type == type;
}

static struct node child(struct node parent, int index)
{
    return (struct node){parent.document, yaml_document_get_node(parent.document, index)};
}

static const char *text_of(struct node node)
{
    return is(node, YAML_SCALAR_NODE) ? (const char *)node.node->data.scalar.value : "";
}

static struct node field(struct node map, const char *key)
{
    if (is(map, YAML_MAPPING_NODE))
        for (const yaml_node_pair_t *pair = map.node->data.mapping.pairs.start;
             pair < map.node->data.mapping.pairs.top; pair++)
            if (strcmp(text_of(child(map, pair->key)), key) == 0)
                return child(map, pair->value);
    return (struct node){0};
}

static bool field_is(struct node map, const char *key, const char *value)
{
    return strcmp(text_of(field(map, key)), value) == 0;
}

static unsigned number_of(struct node node)
{
    return (unsigned)strtoul(text_of(node), NULL, 10);
}

static unsigned length_of(struct node list)
{
    if (!is(list, YAML_SEQUENCE_NODE))
        return 0;
    return (unsigned)(list.node->data.sequence.items.top - list.node->data.sequence.items.start);
}

static struct node item(struct node list, unsigned index)
{
    return index < length_of(list) ? child(list, list.node->data.sequence.items.start[index])
                                   : (struct node){0};
}

static void read_memory(struct node buffer, struct intel_kernel *kernel)
{
    struct gpu_kernel_report *report = &kernel->report;
    uint64_t size = number_of(field(buffer, "size"));
    if (field_is(buffer, "usage", "private_space"))
        report->private_size +=
            field_is(buffer, "is_simt_thread", "true") ? size : size / report->simd_width;
    else
        report->spill_size += size;
    if (field_is(buffer, "usage", "single_space"))
        kernel->has_mixed_scratch = true;
}

static struct container_arg read_arg(struct node info, struct arena *arena)
{
    /* Such as 'float4*;8': the type, then the size. */
    const char *type = text_of(field(info, "type_name"));
    size_t length = strcspn(type, ";");
    struct container_arg arg = {.name = arena_strdup(arena, text_of(field(info, "name"))),
                                .type_name = arena_strndup(arena, type, length),
                                .kind = CONTAINER_ARG_VALUE,
                                .size = type[length] ? strtoul(type + length + 1, NULL, 10) : 0};
    if (field_is(info, "access_qualifier", "__read_only"))
        arg.access = CONTAINER_ACCESS_READ;
    if (field_is(info, "access_qualifier", "__write_only"))
        arg.access = CONTAINER_ACCESS_WRITE;
    if (field_is(info, "access_qualifier", "__read_write"))
        arg.access = CONTAINER_ACCESS_READ_WRITE;

    if (arg.access)
        arg.kind = CONTAINER_ARG_IMAGE;
    else if (field_is(info, "address_qualifier", "__global"))
        arg.kind = CONTAINER_ARG_GLOBAL;
    else if (field_is(info, "address_qualifier", "__constant"))
        arg.kind = CONTAINER_ARG_CONSTANT;
    else if (field_is(info, "address_qualifier", "__local"))
        arg.kind = CONTAINER_ARG_LOCAL;
    else if (strcmp(arg.type_name, "sampler_t") == 0)
        arg.kind = CONTAINER_ARG_SAMPLER;

    const char *qualifiers = text_of(field(info, "type_qualifiers"));
    arg.qualifiers = (strstr(qualifiers, "const") ? CONTAINER_QUALIFIER_CONST : 0) |
                     (strstr(qualifiers, "restrict") ? CONTAINER_QUALIFIER_RESTRICT : 0) |
                     (strstr(qualifiers, "volatile") ? CONTAINER_QUALIFIER_VOLATILE : 0);
    return arg;
}

static void read_args(struct node kernels, struct arena *arena, struct gpu_kernel_report *report)
{
    for (unsigned i = 0; i < length_of(kernels); i++) {
        if (!field_is(item(kernels, i), "name", report->name))
            continue;
        struct node list = field(item(kernels, i), "args_info");
        struct container_arg *args = ARENA_NEW(arena, struct container_arg, length_of(list));
        for (unsigned k = 0; k < length_of(list); k++)
            args[k] = read_arg(item(list, k), arena);
        report->args = args;
        report->arg_count = length_of(list);
        return;
    }
}

static bool read_kernel(struct node root, struct node info, struct arena *arena,
                        struct intel_program *program)
{
    struct node execution = field(info, "execution_env");
    struct node required = field(execution, "required_work_group_size");
    unsigned group_size = 1;
    for (unsigned i = 0; i < 3; i++)
        group_size *= number_of(item(required, i));
    struct intel_kernel kernel = {
        .report = {
            .name = arena_strdup(arena, text_of(field(info, "name"))),
            .measured = true,
            .registers = number_of(field(execution, "grf_count")),
            .are_allotted = true,
            .simd_width = number_of(field(execution, "simd_size")),
            .max_group_size =
                group_size ? group_size : intel_product_of(program->arch)->max_group_size,
            .local_size = number_of(field(execution, "slm_size")),
        }};
    if (!kernel.report.simd_width)
        return false;
    struct node buffers = field(info, "per_thread_memory_buffers");
    for (unsigned i = 0; i < length_of(buffers); i++)
        read_memory(item(buffers, i), &kernel);
    read_args(field(root, "kernels_misc_info"), arena, &kernel.report);
    LIST_PUSH(arena, program->kernels, kernel);
    return true;
}

bool intel_read_ze_info(struct intel_bytes yaml, struct arena *arena, struct intel_program *program)
{
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser))
        return false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)yaml.start,
                                 strnlen(yaml.start, yaml.size));
    bool loaded = yaml_parser_load(&parser, &document);
    yaml_parser_delete(&parser);
    if (!loaded)
        return false;
    struct node root = {&document, yaml_document_get_root_node(&document)};
    struct node kernels = field(root, "kernels");
    bool ok = is(root, YAML_MAPPING_NODE);
    for (unsigned i = 0; ok && i < length_of(kernels); i++)
        if (!field_is(item(kernels, i), "name", SYMBOL_HOLDER))
            ok = read_kernel(root, item(kernels, i), arena, program);
    yaml_document_delete(&document);
    return ok;
}
